package coordinator

import (
	"context"
	"log/slog"
	"syscall"
	"time"

	"muster/board"
	"muster/host/journal"
	"muster/host/protocol"
	"muster/internal/proc"
)

// No host is polled. It is asked whether it still answers only after it has been
// given an order, or somebody has looked at its view.

const (
	// probeDelay gathers a burst of orders and looks into one probe.
	probeDelay = time.Second
	// answerTimeout is how long a host may take to answer a probe.
	answerTimeout = 5 * time.Second
)

// doubt asks for a probe, and never waits.
func (l *link) doubt() {
	select {
	case l.doubts <- struct{}{}:
	default:
	}
}

// look is [coordinator.read] for a client's look at views, whose hosts it checks.
// A host that the system has suspended is known at once, and the look is then
// taken again, so that it already shows that.
func (c *coordinator) look(at func() (interest, error)) error {
	var suspended []*link
	var rows []drifting
	err := c.read(func() error {
		in, err := at()
		if err == nil {
			suspended, rows = c.checkHosts(in), c.drifting(in)
		}
		return err
	})
	if recounted := c.recount(rows); len(suspended) == 0 && !recounted {
		return err
	}
	for _, l := range suspended {
		_, _ = c.do(own(board.Probed{Session: l.session})) // or else the probe says so
		l.doubt()
	}
	return c.read(func() error { _, err := at(); return err })
}

// checkHosts returns the links whose hosts are newly found to be suspended.
func (c *coordinator) checkHosts(in interest) (suspended []*link) {
	check := func(l *link, v *board.View) {
		if in.view != 0 || v.Session.Unresponsive { // whose last probe may not have connected
			l.doubt()
		}
		if !v.Session.Unresponsive && l.host.Suspended(v.Session.HostPID) {
			suspended = append(suspended, l)
		}
	}
	if v := c.state.View(in.view); v != nil {
		if l := c.links[v.SessionID()]; l != nil {
			check(l, v)
		}
		return suspended
	}
	for session, l := range c.links {
		if v := c.state.View(session.View); in.inView(v) {
			check(l, v)
		}
	}
	return suspended
}

// probeOnDoubt runs for as long as the link does.
func (l *link) probeOnDoubt(ctx context.Context) {
	for {
		select {
		case <-l.doubts:
		case <-ctx.Done():
			return
		}
		if !l.suspended() {
			select {
			case <-time.After(probeDelay):
			case <-ctx.Done():
				return
			}
		}
		l.probe(ctx)
	}
}

// probe returns when the host answers or ends, however long that takes. One that
// does not answer and is to stop is killed, and the sweep ends its program.
func (l *link) probe(ctx context.Context) {
	patience := answerTimeout
	if l.suspended() {
		patience = 0
	}
	answered := make(chan error, 1)
	go func() { answered <- l.ping(ctx) }()
	overdue := time.After(patience)
	var stopping <-chan struct{}
	for {
		select {
		case <-overdue:
			_ = l.c.tell(board.Probed{Session: l.session}) // refused if the session is over
			stopping = l.stopping
		case <-stopping:
			stopping = nil
			l.kill()
		case err := <-answered:
			switch {
			case err == nil:
				l.markAnswering()
			case l.suspended() && l.isStopping(): // its socket has gone, or takes no more connections
				l.kill()
			}
			return
		}
	}
}

func (l *link) ping(ctx context.Context) error {
	socket, err := l.c.home.Dial(l.c.home.Session(l.session).Socket)
	if err != nil {
		return err
	}
	defer socket.Close()
	defer context.AfterFunc(ctx, func() { socket.Close() })()
	return protocol.Ping(socket)
}

func (l *link) markAnswering() {
	if l.current().Unresponsive {
		_ = l.c.tell(board.Probed{Session: l.session, Answers: true}) // refused if the session is over
	}
}

func (l *link) suspended() bool { return proc.Suspended(l.current().HostPID) }

// current returns the session as it stands, or nothing once another has followed it.
func (l *link) current() (s board.Session) {
	_ = l.c.read(func() error { // a coordinator that is stopping has no sessions
		if v := l.c.state.View(l.session.View); v != nil && v.SessionID() == l.session {
			s = v.Session
		}
		return nil
	})
	return s
}

func (l *link) isStopping() bool {
	select {
	case <-l.stopping:
		return true
	default:
		return false
	}
}

func (l *link) kill() {
	if started, ok := journal.Started(l.c.home.Session(l.session)); ok && proc.Signal(started.Host, syscall.SIGKILL) {
		slog.Warn("killed a host that was to stop and did not answer", "session", l.session)
	}
}
