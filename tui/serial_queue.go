package tui

import (
	"sync"
	"sync/atomic"

	tea "charm.land/bubbletea/v2"
)

// serialQueue runs commands one at a time, in the order in which they were made.
// Bubble Tea would run them all at once.
type serialQueue struct {
	mu      sync.Mutex
	last    chan struct{}
	backlog atomic.Int64
}

// then returns cmd in its place in the queue. It must be run.
func (q *serialQueue) then(cmd tea.Cmd) tea.Cmd {
	q.mu.Lock()
	defer q.mu.Unlock()
	before, done := q.last, make(chan struct{})
	q.last = done
	q.backlog.Add(1)
	return func() tea.Msg {
		defer close(done)
		defer q.backlog.Add(-1)
		if before != nil {
			<-before
		}
		return cmd()
	}
}

// wait returns once everything that is in the queue now has run.
func (q *serialQueue) wait() { q.then(func() tea.Msg { return nil })() }

func (q *serialQueue) full() bool { return q.backlog.Load() >= maxBacklog }
