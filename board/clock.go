package board

import "time"

// Later reports whether a happened after b, where both have happened by now.
// Processes order their acts by the time of day, which can be set back. A time
// that lies ahead was taken before that, and so precedes any that does not.
func Later(a, b, now time.Time) bool {
	now = now.Round(0) // the time of day alone: a monotonic reading hides the jump
	if aheadA, aheadB := a.After(now), b.After(now); aheadA != aheadB && !a.IsZero() && !b.IsZero() {
		return aheadB
	}
	return a.After(b)
}

// never is the time of something that has not happened, or will not.
var never time.Time

func latest(a, b time.Time) time.Time {
	if a.After(b) {
		return a
	}
	return b
}

// endOfWait words a time, with its day if that is not the one on which the wait began.
func endOfWait(began, end time.Time) string {
	if end = end.Local(); end.Format(time.DateOnly) != began.Local().Format(time.DateOnly) {
		return end.Format("Mon 2 Jan 15:04")
	}
	return end.Format("15:04")
}
