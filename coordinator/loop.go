package coordinator

import (
	"cmp"
	"context"
	"errors"
	"sync"
	"sync/atomic"
	"time"

	"muster/board"
	"muster/coordinator/github"
	"muster/internal/home"
	"muster/internal/notify"
	"muster/store"
)

// maxBatch bounds the commands that share one commit.
const maxBatch = 512

var errStopping = errors.New("the coordinator is stopping")

// coordinator owns the state. Other goroutines reach it through [coordinator.do]
// and [coordinator.read].
type coordinator struct {
	home  home.Home
	store *store.Store

	// life ends when the coordinator is to stop; its cause says why.
	life context.Context
	stop context.CancelCauseFunc

	calls   chan call
	reads   chan func()
	workers sync.WaitGroup
	// busy counts the clients and workers that keep the coordinator running.
	busy   atomic.Int32
	counts counts
	// copying is shared by the requests whose files no stored message has yet.
	copying sync.RWMutex
	// contains is set for good once a contained Run may have a host. Until then nobody is asked who they are.
	contains atomic.Bool

	// The rest belongs to the loop's goroutine.
	state       *board.State
	settings    settings
	schedule    schedule
	subscribers map[*subscriber]bool
	links       map[board.SessionID]*link
	jobs        jobs
	watchers    map[github.Repo]*watcher
	// notices has a slot for each notification that is on its way.
	notices chan struct{}
	// logged is closed, and replaced, by each commit that adds events.
	logged chan struct{}
}

// call is a command on its way to the loop.
type call struct {
	request board.Request
	// answer has room for its one value. It is nil if nobody waits.
	answer chan answer
}

type answer struct {
	result board.Result
	err    error
}

func newCoordinator(ctx context.Context, h home.Home, db *store.Store) (*coordinator, error) {
	state, err := db.Load()
	if err != nil {
		return nil, err
	}
	c := &coordinator{
		home: h, store: db, state: state,
		calls: make(chan call, maxBatch), reads: make(chan func()),
		settings: newSettings(h.Config), schedule: newSchedule(),
		subscribers: map[*subscriber]bool{}, links: map[board.SessionID]*link{}, logged: make(chan struct{}),
		jobs: newJobs(h), counts: counts{of: map[owner]count{}}, notices: make(chan struct{}, notify.MaxPending),
		watchers: map[github.Repo]*watcher{},
	}
	c.life, c.stop = context.WithCancelCause(ctx)
	for _, v := range state.Views() {
		c.noteContained(v)
	}
	return c, nil
}

// do has a command decided, and returns once its outcome is durable. An error
// means that it was not stored; a refusal is part of the result.
func (c *coordinator) do(request board.Request) (board.Result, error) {
	answers := make(chan answer, 1)
	select {
	case c.calls <- call{request, answers}:
	case <-c.life.Done():
		return board.Result{}, errStopping
	}
	select {
	case a := <-answers:
		return a.result, a.err
	case <-c.life.Done():
		return board.Result{}, errStopping
	}
}

// read runs look on the loop's goroutine, between commits. A look that finds an archived
// row or a finished message is run more than once, so it must change nothing before that.
func (c *coordinator) read(look func() error) error {
	done := make(chan error, 1)
	select {
	case c.reads <- func() {
		var err error
		panicked := contain(func() { err = c.withPast(look) })
		done <- cmp.Or(panicked, err)
	}:
		return <-done
	case <-c.life.Done():
		return errStopping
	}
}

// run is the loop. It sleeps until there is a command, a reader or a deadline.
func (c *coordinator) run() {
	c.settings.refresh()
	c.takeUp()
	alarm := time.NewTimer(idleExit)
	defer alarm.Stop()
	defer c.jobs.inhibitor.hold(false)
	for {
		c.setAlarm(alarm)
		var batch []call
		select {
		case first := <-c.calls:
			batch = c.gather(first)
		case look := <-c.reads:
			look()
			c.state.Shed()
		case <-alarm.C:
			if c.idle() {
				c.goodbye()
			}
		case <-c.life.Done():
			return
		}
		if c.settings.refresh() {
			c.reconsider()
		}
		for _, command := range c.schedule.take(time.Now()) {
			batch = append(batch, call{request: own(command)})
		}
		c.decide(batch)
		c.state.Shed()
	}
}

// own is a request that muster itself makes.
func own(command board.Command) board.Request {
	return board.Request{Source: board.SourceSystem, Command: command}
}

// gather adds the commands that arrived while the last commit was under way.
func (c *coordinator) gather(first call) []call {
	batch := []call{first}
	for len(c.calls) > 0 && len(batch) < maxBatch {
		batch = append(batch, <-c.calls)
	}
	return batch
}
