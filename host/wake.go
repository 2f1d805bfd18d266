package host

import "time"

// wake is a channel that holds at most one reminder.
type wake chan struct{}

func newWake() wake { return make(wake, 1) }

func (w wake) up() {
	select {
	case w <- struct{}{}:
	default:
	}
}

// alarm is a timer that is only ever brought forward. Ringing early does no
// harm, and is cheaper than moving it at every read.
type alarm struct {
	timer *time.Timer
	at    time.Time
}

func (a *alarm) set(at time.Time, ring func()) {
	if at.IsZero() || !a.at.IsZero() && !at.Before(a.at) {
		return
	}
	a.at = at
	if a.timer == nil {
		a.timer = time.AfterFunc(time.Until(at), ring)
	} else {
		a.timer.Reset(time.Until(at))
	}
}
