package workspace

import (
	"context"
	"crypto/rand"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"syscall"
	"time"

	"muster/board"
	"muster/internal/proc"
	"muster/internal/sandbox"
	"muster/internal/textutil"
)

// drainLimit is the wait for the end of a command's output, which a process
// that could not be found may be holding open.
const drainLimit = 2 * time.Second

// shell runs setup and check commands.
type shell struct {
	env     []string
	timeout time.Duration
	// confiner, if there is one, keeps them to bounds.
	confiner *sandbox.Confiner
	bounds   sandbox.Bounds
}

// in returns the shell for a workspace. The link to its git directory stays
// read-only, since muster's own git follows that.
func (s shell) in(ws board.Workspace) shell {
	s.bounds = sandbox.Bounds{Writable: []string{ws.Path}}
	if ws.Place.Isolated() {
		s.bounds.Readable = []string{ws.Place.Git, filepath.Join(ws.Path, ".git")}
	}
	return s
}

// run runs a command, and leaves nothing of it running. An error means that
// there is no result: the shell could not be started, or ctx has ended.
func (s shell) run(ctx context.Context, dir, command string) (board.Check, error) {
	check := board.Check{Command: command}
	if err := ctx.Err(); err != nil {
		return check, err
	}
	reader, writer, err := os.Pipe()
	if err != nil {
		return check, err
	}
	defer reader.Close()
	family := envFamily + "=" + rand.Text()
	s.bounds.Dir = dir
	argv := s.confiner.Command(s.bounds, "/bin/sh", "-c", "--", command)
	cmd := exec.Command(argv[0], argv[1:]...)
	cmd.Dir, cmd.Env, cmd.Stdout, cmd.Stderr = dir, slices.Concat(s.env, []string{family}), writer, writer
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	start := time.Now()
	if err = proc.Limit(cmd); err == nil {
		err = cmd.Start()
	}
	writer.Close()
	if err != nil {
		return check, fmt.Errorf("cannot run %q in %s: %w", command, dir, err)
	}

	output, drained := textutil.ClipEnds(board.MaxCheckOutputBytes), make(chan struct{})
	go func() {
		defer close(drained)
		_, _ = io.Copy(output, reader) // an error is the deadline below
	}()
	check.TimedOut = s.await(ctx, cmd, family)
	check.Took, check.Exit = time.Since(start), exitStatus(cmd.ProcessState)
	_ = reader.SetReadDeadline(time.Now().Add(drainLimit)) // pipes have deadlines
	<-drained
	check.Output = output.String()
	return check, ctx.Err()
}

// await waits for a command, ends all that it started, and reports whether it
// ran out of time.
func (s shell) await(ctx context.Context, cmd *exec.Cmd, family string) (timedOut bool) {
	leader, _ := proc.Identify(cmd.Process.Pid) // it may have ended already
	exited := make(chan struct{})
	go func() {
		defer close(exited)
		_ = cmd.Wait() // its state says how it ended
	}()
	select {
	case <-exited:
	case <-ctx.Done():
	case <-time.After(s.timeout):
		timedOut = true
	}
	proc.End(family, leader, stopGrace)
	_ = syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) // for those, if any, that have dropped the marker
	<-exited
	return timedOut
}

// exitStatus is the status as a shell would give it.
func exitStatus(state *os.ProcessState) int {
	if status, ok := state.Sys().(syscall.WaitStatus); ok && status.Signaled() {
		return 128 + int(status.Signal())
	}
	return state.ExitCode()
}

// check runs commands in order until one fails.
func (s shell) check(ctx context.Context, dir string, commands []string) ([]board.Check, error) {
	var checks []board.Check
	for _, command := range commands {
		check, err := s.run(ctx, dir, command)
		checks = append(checks, check)
		if err != nil || !check.Passed() {
			return checks, err
		}
	}
	return checks, nil
}
