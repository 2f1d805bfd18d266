package proc

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"strings"
	"syscall"
	"time"

	"muster/board"
	"muster/internal/textutil"
)

const (
	// MaxComplaintBytes is how much of a standard error is kept.
	MaxComplaintBytes = 8 << 10
	// Linger is the wait for a program that was told to stop, and for whatever one has left holding its output.
	Linger = 2 * time.Second
)

// Command is an outside program that runs to a deadline, with no terminal to ask anything on.
type Command struct {
	// Name is what errors call it.
	Name      string
	Path, Dir string
	Args, Env []string
	Stdin     string
	Stdout    io.Writer
	Timeout   time.Duration
	// Progress, if set, gets its standard error as that comes.
	Progress io.Writer
}

// Failure is a command that ran to its end, and did not succeed.
type Failure struct {
	Name string
	Exit int
	// Complaint is the start and the end of its standard error.
	Complaint string
}

func (f *Failure) Error() string {
	if f.Complaint == "" {
		return fmt.Sprintf("%s failed with exit status %d", f.Name, f.Exit)
	}
	return f.Name + ": " + f.Complaint
}

// Redacted is the error for a program that holds a token, and may print it.
func (f *Failure) Redacted() error {
	if f.Complaint == "" {
		return f
	}
	return fmt.Errorf("%s failed: %s", f.Name, board.Redact(f.Complaint))
}

// Run returns a [*Failure] if the program itself fails. At the deadline, or when the context ends,
// its children are ended with it. Those that a success leaves behind, such as a server, stay.
func (c Command) Run(ctx context.Context) error {
	timed, cancel := context.WithTimeout(ctx, c.Timeout)
	defer cancel()
	stderr := textutil.ClipEnds(MaxComplaintBytes)
	cmd := exec.CommandContext(timed, c.Path, c.Args...)
	cmd.Dir, cmd.Env = c.Dir, c.Env
	cmd.Stdin, cmd.Stdout, cmd.Stderr = strings.NewReader(c.Stdin), c.Stdout, stderr
	if c.Progress != nil {
		cmd.Stderr = io.MultiWriter(stderr, c.Progress)
	}
	cmd.SysProcAttr, cmd.WaitDelay = &syscall.SysProcAttr{Setsid: true}, Linger
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGTERM) } // git then drops its locks

	err := cmd.Run()
	complaint := strings.TrimSpace(stderr.String())
	switch {
	case cmd.ProcessState == nil:
		return fmt.Errorf("cannot run %s: %w", c.Name, err)
	case cmd.ProcessState.Success():
		return nil
	case timed.Err() == nil:
		return &Failure{Name: c.Name, Exit: cmd.ProcessState.ExitCode(), Complaint: complaint}
	}
	_ = syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) // there may be no child left
	if ctx.Err() != nil {
		return fmt.Errorf("%s was ended: %w", c.Name, context.Cause(ctx))
	}
	return errors.New(strings.TrimSpace(fmt.Sprintf("%s did not finish in %s\n%s", c.Name, c.Timeout, complaint)))
}
