package machines

import (
	"context"
	"time"
)

const (
	// minPatience leaves a command with a shorter timeout the time to connect, and to look once.
	minPatience = 3 * time.Second
	// lastPing is how long a link that seems up may take to answer, once the time is over.
	lastPing = time.Second
)

// Hurry is for a command with a timeout. A machine that is silent when that has passed since
// it was first tried is unreachable. It must come before any call.
func (s *Set) Hurry(timeout time.Duration) {
	for _, m := range s.machines {
		m.patience = max(timeout, minPatience)
	}
}

// connectInTime is [Machine.connect], and reports whether [Set.Hurry] cut that short. The caller has the turn.
func (m *Machine) connectInTime(ctx context.Context) (_ *link, _ Status, hurried bool) {
	if m.patience > 0 {
		if m.deadline.IsZero() {
			m.deadline = time.Now().Add(m.patience)
			time.AfterFunc(m.patience, m.dropIfSilent)
		}
		var cancel context.CancelFunc
		ctx, cancel = context.WithDeadline(ctx, m.deadline)
		defer cancel()
	}
	l, status := m.connect(ctx)
	if hurried = l == nil && m.patience > 0 && time.Now().After(m.deadline); hurried {
		status = Status{State: Silent, Words: "gave up after " + m.patience.String()}
	}
	return l, status, hurried
}

// dropIfSilent ends the calls that would otherwise wait for the keep-alives to notice.
func (m *Machine) dropIfSilent() {
	if l, _, _ := m.current(); l != nil {
		l.Answers(lastPing)
	}
}
