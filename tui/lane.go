package tui

import (
	"sync"
	"sync/atomic"

	tea "charm.land/bubbletea/v2"
)

// maxBacklog bounds the keys that wait for a session, or for the board.
const maxBacklog = 8192

// lane runs commands one at a time, in the order in which they were made.
// Bubble Tea would run them all at once.
type lane struct {
	mu      sync.Mutex
	last    chan struct{}
	backlog atomic.Int64
}

// then returns cmd in its place in the lane. It must be run.
func (l *lane) then(cmd tea.Cmd) tea.Cmd {
	l.mu.Lock()
	defer l.mu.Unlock()
	before, done := l.last, make(chan struct{})
	l.last = done
	l.backlog.Add(1)
	return func() tea.Msg {
		defer close(done)
		defer l.backlog.Add(-1)
		if before != nil {
			<-before
		}
		return cmd()
	}
}

// wait returns once everything that is in the lane now has run.
func (l *lane) wait() { l.then(func() tea.Msg { return nil })() }

func (l *lane) full() bool { return l.backlog.Load() >= maxBacklog }
