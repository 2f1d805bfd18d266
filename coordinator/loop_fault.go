package coordinator

import (
	"errors"
	"fmt"
	"log/slog"
	"runtime/debug"
	"time"

	"muster/board"
)

const (
	// commitRetry is the wait before muster's own commands are tried again
	// after they could not be stored.
	commitRetry = time.Second
	// maxFaultTries bounds the tries at a worker's command that meets a fault,
	// before the worker makes do with less.
	maxFaultTries = 3
	// maxFaultPause is what the wait doubles up to, for a step that cannot be left out.
	maxFaultPause = time.Minute
)

// errFault marks a mistake of muster's own: a panic, or a row that the store
// rejects. Unlike a full disk it concerns one command, and is likely to recur.
var errFault = errors.New("a fault in muster")

// contain turns a panic in step into an [errFault].
func contain(step func()) (err error) {
	defer func() {
		if problem := recover(); problem != nil {
			slog.Error("panic", "problem", problem, "stack", string(debug.Stack()))
			err = fmt.Errorf("%w: panic: %v", errFault, problem)
		}
	}()
	step()
	return nil
}

// survive is [contain] for a step whose failure only the log is told of.
func survive(step func()) { _ = contain(step) }

// faultPause is the wait after so many faults in a row.
func faultPause(faults int) time.Duration {
	const enoughDoublings = 10
	return min(commitRetry<<min(faults-1, enoughDoublings), maxFaultPause)
}

// persist repeats a step, ever more slowly, for as long as it meets a fault.
func (c *coordinator) persist(step func() error) {
	for faults := 1; ; faults++ {
		var err error
		panicked := contain(func() { err = step() })
		if panicked == nil && !errors.Is(err, errFault) || !c.pause(faultPause(faults)) {
			return
		}
	}
}

// tell gives the loop a worker's command, again and again while the disk
// fails. It returns a refusal, an [errFault] or [errStopping].
func (c *coordinator) tell(command board.Command) error {
	for faults := 0; ; {
		result, err := c.do(own(command))
		if err == nil {
			return result.Err()
		}
		if errors.Is(err, errFault) {
			if faults++; faults == maxFaultTries {
				return err
			}
		}
		if !c.pause(faultPause(max(faults, 1))) {
			return errStopping
		}
	}
}

// insist is [coordinator.tell] for a command that nothing can stand in for. It
// ends with a refusal too, and a coordinator that stops first leaves it to the next.
func (c *coordinator) insist(command board.Command) {
	c.persist(func() error { return c.tell(command) })
}
