package machines

import (
	"context"
	"errors"
	"sync"
	"time"

	"muster/board"
	"muster/coordinator/api"
	"muster/internal/config"
	"muster/internal/home"
	"muster/internal/relay"
)

// Machine is one other machine, and the link to it. It is safe for concurrent use.
type Machine struct {
	Name string

	home   home.Home
	entry  config.Machine
	barred bool
	client *api.Client
	// turn is held by whoever is connecting.
	turn  chan struct{}
	retry chan struct{}

	mu     sync.Mutex
	link   *link
	status Status
	// kept is set while Keep runs, which then alone connects.
	kept   bool
	closed bool
	// gaveUp is when a try was last left waiting. A command with several rows there waits only once.
	gaveUp time.Time
	// patience, if set, is what [Set.Hurry] allows, and deadline is that long after the first try began.
	patience time.Duration
	deadline time.Time
	// answered are the files that Identify has removed.
	answered []string
}

var errBarred = board.Refuse(board.Forbidden, "a session cannot reach another machine")

// Client returns the client of its coordinator.
func (m *Machine) Client() *api.Client { return m.client }

// Reach connects if there is no link yet, and says how the machine stands.
func (m *Machine) Reach(ctx context.Context) (Status, error) {
	_, err := m.up(ctx)
	_, status, _ := m.current()
	return status, err
}

func (m *Machine) current() (_ *link, _ Status, mayConnect bool) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.link != nil {
		select {
		case <-m.link.Done():
			m.status = Status{State: Silent, Since: time.Now(), Version: m.status.Version, Platform: m.status.Platform}
			m.link = nil
		default:
		}
	}
	return m.link, m.status, !m.kept && !m.closed && time.Since(m.gaveUp) > minSkip
}

// up returns a link that was working when last seen.
func (m *Machine) up(ctx context.Context) (*link, error) {
	if m.barred {
		return nil, errBarred
	}
	l, status, mayConnect := m.current()
	if l == nil && mayConnect {
		l, status = m.reconnect(ctx)
	}
	if l == nil {
		return nil, board.Refuse(board.Unreachable, "%s", status.Describe(m.Name))
	}
	return l, nil
}

// reconnect makes one try, unless another caller's has just succeeded.
func (m *Machine) reconnect(ctx context.Context) (*link, Status) {
	select {
	case m.turn <- struct{}{}:
		defer func() { <-m.turn }()
	case <-ctx.Done():
		return nil, Status{State: Silent, Since: time.Now()}
	}
	l, before, _ := m.current()
	if l != nil {
		return l, before
	}
	began := time.Now()
	l, status, hurried := m.connectInTime(ctx)
	if status.Since = began; l == nil && before.State != "" {
		status.Since = before.Since
	}
	took, calledOff := time.Since(began), errors.Is(ctx.Err(), context.Canceled)
	if !calledOff && (!hurried || took >= ListPatience) { // or else a list might yet get an answer
		status = m.remember(status, took)
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	if !calledOff && leftWaiting(status, took) {
		m.gaveUp = time.Now()
	}
	if m.closed && l != nil {
		l.Close()
	}
	m.link, m.status = l, status
	return l, status
}

func (m *Machine) close() {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.closed = true; m.link != nil {
		m.link.Close()
	}
}

// over makes a call over the link, and words its failure.
func over[T any](ctx context.Context, m *Machine, call func(*relay.Link) (T, error)) (result T, err error) {
	l, err := m.up(ctx)
	if err != nil {
		return result, err
	}
	switch result, err = call(l.Link); {
	case errors.Is(err, relay.ErrBroken):
		err = board.Refuse(board.Unreachable, "the link to %s broke", m.Name)
	case errors.Is(err, relay.ErrUnknown):
		err = errors.New(Status{State: UpgradeThere, Version: words(l.Release)}.Describe(m.Name))
	}
	return result, err
}
