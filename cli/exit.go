package cli

import (
	"context"
	"errors"
	"fmt"
	"os"

	"muster/board"
)

// The exit codes.
const (
	exitDone = iota
	exitFailed
	exitUsage
	exitRefused
	exitTimeout
)

// The codes of the errors that are not refusals.
const (
	codeFailed  board.Code = "failed"
	codeUsage   board.Code = "usage"
	codeTimeout board.Code = "timeout"
)

// errReported fails a command whose output has already said why.
var errReported = errors.New("failed")

// runError came from a command that ran. Any other error came from cobra's
// checks of the command line.
type runError struct{ error }

func (e runError) Unwrap() error { return e.error }

func ran(err error) error {
	if err == nil {
		return nil
	}
	return runError{err}
}

func isUsage(err error) bool { return !errors.As(err, new(runError)) }

type usageError struct {
	error
	command string
}

func (e usageError) Error() string { return fmt.Sprintf("%s (see %s --help)", e.error, e.command) }

// failures are the errors of a command that went on to its other arguments.
type failures []error

func (f failures) Error() string { return errors.Join(f...).Error() }

func classify(err error) (exit int, code board.Code) {
	switch code := board.CodeOf(err); {
	case errors.As(err, new(usageError)):
		return exitUsage, codeUsage
	case code == board.Unreachable:
		return exitFailed, code
	case code != "":
		return exitRefused, code
	case errors.Is(err, context.DeadlineExceeded), errors.Is(err, os.ErrDeadlineExceeded):
		return exitTimeout, codeTimeout
	}
	return exitFailed, codeFailed
}

// exit gives each error one line, and returns the exit code of the first.
func (o *output) exit(err error) int {
	if err == nil {
		return exitDone
	}
	if errors.Is(err, errReported) {
		return exitFailed
	}
	all, several := errors.AsType[failures](err)
	if !several {
		all = failures{err}
	}
	for _, err := range all {
		line := board.Plain(err.Error())
		if code := board.CodeOf(err); code != "" {
			line += " (" + board.Plain(string(code)) + ")"
		}
		fmt.Fprintln(os.Stderr, "muster:", line)
	}
	exit, code := classify(all[0])
	_ = o.emit(struct { // the line above has said it, wherever the output went
		Error board.Refusal `json:"error"`
	}{board.Refusal{Code: code, Message: all[0].Error()}}, func() {})
	return exit
}
