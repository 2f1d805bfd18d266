package host

import (
	"strconv"
	"time"
)

// maxKeyDelay is how long a link may hold a key up. By then the person has seen that nothing
// happens, and the screen may not be the one that the key was meant for.
const maxKeyDelay = 3 * time.Second

// lateness finds the input that a stalled link has held up.
type lateness struct {
	// quickest is the least time that any input seems to have taken, which is mostly the difference of two clocks.
	quickest time.Duration
	// gap is set if nothing came for a while, since the last input that was in time.
	gap bool
}

// waited takes how long a frame of any kind took to come.
func (l *lateness) waited(d time.Duration) { l.gap = l.gap || d > maxKeyDelay }

// tooLate takes a [protocol.FrameTyped]. Input that comes without a gap, as the rest of
// a long paste does, is only slow.
func (l *lateness) tooLate(typed []byte, now time.Time) bool {
	milliseconds, err := strconv.ParseInt(string(typed), 10, 64)
	if err != nil {
		return false
	}
	took := now.Sub(time.UnixMilli(milliseconds))
	l.quickest = min(l.quickest, took)
	l.gap = l.gap && took-l.quickest > maxKeyDelay
	return l.gap
}
