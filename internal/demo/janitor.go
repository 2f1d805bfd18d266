package demo

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"strings"
	"syscall"

	"muster/board"
	"muster/internal/proc"
)

// The janitor makes the sandbox, and clears it away when its standard input
// closes. That happens however the demo ends, kill -9 included.

// startJanitor returns a new sandbox, and the function that has it cleared away.
func startJanitor() (_ sandbox, clearAway func() error, err error) {
	self, err := os.Executable()
	if err != nil {
		return "", nil, err
	}
	janitor := exec.Command(self, janitorRole)
	janitor.Stderr, janitor.SysProcAttr = os.Stderr, &syscall.SysProcAttr{Setsid: true}
	stdin, inErr := janitor.StdinPipe()
	stdout, outErr := janitor.StdoutPipe()
	if err := errors.Join(inErr, outErr); err != nil {
		return "", nil, err
	}
	if err := janitor.Start(); err != nil {
		return "", nil, err
	}
	dir, err := bufio.NewReader(stdout).ReadString(0)
	if err != nil {
		return "", nil, fmt.Errorf("the demo has no directory: %w", errors.Join(janitor.Wait(), err))
	}
	s := sandbox(strings.TrimSuffix(dir, "\x00"))
	return s, func() error {
		stdin.Close()
		if janitor.Wait() != nil { // someone has killed it
			return s.clear()
		}
		return nil
	}, nil
}

func runJanitor() error {
	signal.Ignore(syscall.SIGHUP, syscall.SIGINT, syscall.SIGTERM, syscall.SIGPIPE)
	temp, err := filepath.Abs(os.TempDir())
	if err == nil {
		temp, err = filepath.EvalSymlinks(temp)
	}
	if err != nil {
		return err
	}
	dir, err := os.MkdirTemp(temp, "muster-demo-")
	if err != nil {
		return err
	}
	fmt.Print(dir, "\x00")
	_, _ = io.Copy(io.Discard, os.Stdin) // an error ends the demo too
	return sandbox(dir).clear()
}

// clear ends every process first, so that none writes a file afterwards.
func (s sandbox) clear() error {
	_ = os.Remove(s.home().Binary()) // from which they would start each other again
	proc.End(s.marker(), board.Process{}, 0)
	return errors.Join(os.RemoveAll(s.home().Run), os.RemoveAll(string(s)))
}
