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

func timeOfDay(t time.Time) string { return t.Local().Format("15:04") }
