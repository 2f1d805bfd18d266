package coordinator

import (
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"time"

	"muster/board"
	"muster/internal/crash"
	"muster/store"
)

// decide applies a batch of commands and commits them together. Only then does
// anyone hear of them. A batch that meets a fault is halved until the command
// at fault stands alone, so that it takes no other with it.
func (c *coordinator) decide(batch []call) {
	if len(batch) == 0 {
		return
	}
	outcomes, err := c.applyAndCommit(batch)
	switch {
	case err == nil:
		c.announce(batch, outcomes)
	case errors.Is(err, errFault) && len(batch) > 1:
		c.decide(batch[:len(batch)/2])
		c.decide(batch[len(batch)/2:])
	default:
		c.fail(batch, err)
	}
}

// applyAndCommit leaves memory equal to what is stored, whether it fails or not.
func (c *coordinator) applyAndCommit(batch []call) (outcomes []board.Outcome, err error) {
	outcomes = make([]board.Outcome, 0, len(batch))
	panicked := contain(func() {
		var stored board.Changes
		var events []board.Event
		for i, call := range batch {
			// Stored times are wall-clock times, so rules compare only those.
			call.request.Now, call.request.Policy = time.Now().Round(0), c.settings.policy
			var outcome board.Outcome
			if outcome, err = c.apply(call.request); err != nil {
				return
			}
			outcomes = append(outcomes, outcome)
			crash.PanicAt(crash.InRule(string(call.request.Command.Kind())))
			if !outcomes[i].Unstored {
				stored.Add(outcomes[i].Changes)
			}
			events = append(events, outcomes[i].Events...)
		}
		err = c.commit(stored, events)
	})
	if err = errors.Join(panicked, err); err != nil {
		for _, outcome := range slices.Backward(outcomes) {
			outcome.Undo()
		}
		c.state.Shed()
	}
	return outcomes, err
}

func (c *coordinator) commit(changes board.Changes, events []board.Event) error {
	if changes.Empty() && len(changes.Answers)+len(events) == 0 {
		return nil
	}
	crashOn(events, crash.BeforeStoreCommit, crash.BeforeAckCommit, crash.BeforeReceiptCommit)
	if err := c.store.Commit(changes, events); errors.Is(err, store.ErrRejected) {
		return fmt.Errorf("%w: %w", errFault, err)
	} else if err != nil {
		return err
	}
	crashOn(events, crash.AfterStoreCommit, crash.AfterAckCommit, crash.AfterReceiptCommit)
	return nil
}

// announce answers the callers, and starts what follows from a stored batch.
func (c *coordinator) announce(batch []call, outcomes []board.Outcome) {
	var shown board.Changes
	var logged bool
	for i, call := range batch {
		for _, effect := range outcomes[i].Effects {
			survive(func() { c.carryOut(effect) })
		}
		for _, notice := range outcomes[i].Notices {
			survive(func() { c.notify(notice) })
		}
		if call.answer != nil {
			result := outcomes[i].Result
			result.Repeated = outcomes[i].Repeated
			call.answer <- answer{result: result}
		} else {
			delete(c.schedule.faults, call.request.Command)
		}
		shown.Add(outcomes[i].Changes)
		logged = logged || len(outcomes[i].Events) > 0
	}
	c.publish(shown, logged)
	c.schedule.update(c.state, c.settings.policy, shown)
	c.reconcileJobs(shown)
}

// fail gives every caller the error: even a refusal may have rested on an
// earlier command of the batch.
func (c *coordinator) fail(batch []call, err error) {
	slog.Error("not stored", "command", batch[0].request.Command.Kind(), "others", len(batch)-1, "error", err)
	for _, call := range batch {
		if call.answer != nil {
			call.answer <- answer{err: err}
		} else {
			c.schedule.retry(call.request.Command, err)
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
