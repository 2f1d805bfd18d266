package coordinator

import (
	"context"
	"errors"
	"log/slog"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"muster/board"
	"muster/internal/crash"
	"muster/internal/home"
	"muster/store"
)

const (
	// maxBatch bounds the commands that share one commit.
	maxBatch = 512
	// commitRetry is the wait before muster's own commands are tried again
	// after the store failed.
	commitRetry = time.Second
)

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
	busy atomic.Int32

	// The rest belongs to the loop's goroutine.
	state       *board.State
	settings    settings
	schedule    schedule
	subscribers map[*subscriber]bool
	links       map[board.SessionID]*link
	jobs        jobs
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
	stored, err := db.Load()
	if err != nil {
		return nil, err
	}
	c := &coordinator{
		home: h, store: db, state: board.NewState(stored),
		calls: make(chan call, maxBatch), reads: make(chan func()),
		settings: newSettings(h.Config), schedule: schedule{due: map[board.Command]time.Time{}},
		subscribers: map[*subscriber]bool{}, links: map[board.SessionID]*link{}, logged: make(chan struct{}),
		jobs: newJobs(h), notices: make(chan struct{}, maxNotices),
	}
	c.life, c.stop = context.WithCancelCause(ctx)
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

// read runs look on the loop's goroutine, between commits.
func (c *coordinator) read(look func() error) error {
	done := make(chan error, 1)
	select {
	case c.reads <- func() { done <- look() }:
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

// decide applies a batch of commands and commits them together. Only then does
// anyone hear of them.
func (c *coordinator) decide(batch []call) {
	if len(batch) == 0 {
		return
	}
	var shown, stored board.Changes
	var events []board.Event
	outcomes := make([]board.Outcome, len(batch))
	for i, call := range batch {
		// Stored times are wall-clock times, so rules compare only those.
		call.request.Now, call.request.Policy = time.Now().Round(0), c.settings.policy
		outcomes[i] = c.state.Apply(call.request)
		shown.Add(outcomes[i].Changes)
		if !outcomes[i].Passing {
			stored.Add(outcomes[i].Changes)
		}
		events = append(events, outcomes[i].Events...)
	}
	if err := c.commit(stored, events); err != nil {
		c.fail(batch, outcomes, err)
		return
	}
	for i, call := range batch {
		for _, effect := range outcomes[i].Effects {
			c.carryOut(effect)
		}
		for _, notice := range outcomes[i].Notices {
			c.notify(notice)
		}
		if call.answer != nil {
			call.answer <- answer{result: outcomes[i].Result}
		}
	}
	c.publish(shown, len(events) > 0)
	c.schedule.plan(c.state, c.settings.policy, shown)
	c.reconcileJobs(shown)
}

func (c *coordinator) commit(changes board.Changes, events []board.Event) error {
	if changes.Empty() && len(changes.Answers)+len(events) == 0 {
		return nil
	}
	crashOn(events, crash.BeforeStoreCommit, crash.BeforeAckCommit, crash.BeforeReceiptCommit)
	if err := c.store.Commit(changes, events); err != nil {
		return err
	}
	crashOn(events, crash.AfterStoreCommit, crash.AfterAckCommit, crash.AfterReceiptCommit)
	return nil
}

// fail puts memory back to what is stored. Even a refusal may have rested on
// an earlier command of the batch, so every caller gets the error.
func (c *coordinator) fail(batch []call, outcomes []board.Outcome, err error) {
	slog.Error("commit failed", "error", err)
	for i, call := range slices.Backward(batch) {
		outcomes[i].Undo()
		if call.answer != nil {
			call.answer <- answer{err: err}
		} else {
			c.schedule.due[call.request.Command] = time.Now().Add(commitRetry)
		}
	}
}

// crashOn passes the crash points of the input path that a commit touches.
func crashOn(events []board.Event, sent, applied, confirmed crash.Point) {
	if !crash.Enabled {
		return
	}
	for _, event := range events {
		switch event.Kind {
		case board.Send{}.Kind():
			crash.At(sent)
		case board.Kind(board.RecordApplied):
			crash.At(applied)
		case board.Kind(board.RecordConfirmed):
			crash.At(confirmed)
		}
	}
}
