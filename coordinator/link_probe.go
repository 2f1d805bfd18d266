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

// checkHosts comes before a look at one view, at an item's, or at all. A host
// that the system has suspended is known at once, so the look already shows it.
func (c *coordinator) checkHosts(in interest) {
	hosts := map[*link]int{}
	_ = c.read(func() error { // the look itself fails if the coordinator is stopping
		if v := c.state.View(in.view); v != nil {
			if l := c.links[v.SessionID()]; l != nil {
				l.doubt()
				hosts[l] = v.Session.HostPID
			}
			return nil
		}
		for session, l := range c.links {
			if v := c.state.View(session.View); v.Session.Unresponsive {
				l.doubt() // in case the last probe could not connect
			} else if in.inView(v) {
				hosts[l] = v.Session.HostPID
			}
		}
		return nil
	})
	for l, pid := range hosts {
		if proc.Suspended(pid) {
			_, _ = c.do(own(board.Probed{Session: l.session})) // or else the probe says so
			l.doubt()
		}
	}
}

// checkHostOf is [coordinator.checkHosts] for a view's id or name.
func (c *coordinator) checkHostOf(ref string) {
	var v *board.View
	if c.read(func() (err error) { v, err = c.state.Find(ref); return err }) == nil {
		c.checkHosts(interest{view: v.ID})
	}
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
		if v := l.c.state.View(l.session.View); v.SessionID() == l.session {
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
