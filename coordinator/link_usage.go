package coordinator

import (
	"context"
	"errors"
	"slices"
	"time"

	"muster/board"
	"muster/host/agent"
)

// Tokens are counted here, from the transcripts, so that a host pays nothing for
// it. They are looked at after the agent has said that it did something, and
// now and then in a turn, since an agent without hooks tells of no steps.

// countAgainAfter are the pauses after that, since an agent writes its transcript a little late.
var countAgainAfter = [...]time.Duration{150 * time.Millisecond, 450 * time.Millisecond, 1500 * time.Millisecond}

// countInTurnEvery is the pause after those, for as long as the agent works.
const countInTurnEvery = 3 * time.Second

// maxRereadBytes is how much without tokens may be read again before the meter is moved past it.
const maxRereadBytes = 64 << 10

// noteWork has the session's tokens counted, if some records show that there may be more.
func (l *link) noteWork(records []board.Record) {
	if slices.ContainsFunc(records, func(r board.Record) bool {
		return r.Kind == board.RecordProgress || r.Kind == board.RecordTurnEnded || r.Kind == board.RecordConversation ||
			r.Kind == board.RecordStatus && (r.Status.Activity == board.ActivityBlocked || r.Status.Activity == board.ActivityWorking)
	}) {
		select {
		case l.worked <- struct{}{}:
		default:
		}
	}
}

// countOnWork begins with a count, for what was done while there was no coordinator.
func (l *link) countOnWork(ctx context.Context) {
	counter, ok := agent.New(l.view.Program.Agent).(agent.Counter)
	for looks := len(countAgainAfter); ok; {
		l.c.count(l.view.ID, counter)
		var again <-chan time.Time
		if looks < len(countAgainAfter) {
			again = time.After(countAgainAfter[looks])
		} else if l.isWorking() {
			again = time.After(countInTurnEvery)
		}
		select {
		case <-l.worked:
			looks = 0
		case <-again:
			looks++
		case <-ctx.Done():
			return
		}
	}
}

func (l *link) isWorking() (working bool) {
	err := l.c.read(func() error {
		v, err := l.c.state.FindView(l.view.ID)
		working = err == nil && v.Session.Status.Activity == board.ActivityWorking
		return err
	})
	return err == nil && working
}

// count brings a view's usage up to date. What it cannot store is left for the next count.
func (c *coordinator) count(id board.ViewID, counter agent.Counter) {
	for {
		var v *board.View
		if c.read(func() (err error) { v, err = c.state.FindView(id); return err }) != nil {
			return
		}
		meter := v.MeterToRead()
		reading := counter.Count(meter, v.Conversation)
		if reading.Added == (board.Usage{}) && len(reading.Windows) == 0 && bytesRead(reading.Meter)-bytesRead(meter) < maxRereadBytes {
			return
		}
		result, _ := c.do(own(board.Count{View: id, Reading: reading}))
		if refusal, ok := errors.AsType[*board.Refusal](result.Err()); !ok || refusal.Code != board.VersionConflict {
			return
		}
	}
}

func bytesRead(m board.Meter) (n int64) {
	for _, mark := range m.Marks {
		n += mark.Offset
	}
	return n
}
