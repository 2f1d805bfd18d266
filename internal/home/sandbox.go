package home

import (
	"errors"
	"fmt"
	"syscall"
)

// ErrSandboxed means that this process is kept from the home by something
// other than its files' permissions. It says nothing of the coordinator.
var ErrSandboxed = errors.New("a sandbox is in the way")

const sandboxRemedy = "run muster outside the agent's sandbox"

// refusedSocket explains an error of a dial. Sandboxes refuse the system call
// itself, whereas a socket that is not one's own gives EACCES.
func refusedSocket(err error) error {
	if errors.Is(err, syscall.EPERM) {
		return fmt.Errorf("%w: this process may not connect to muster's socket; %s", ErrSandboxed, sandboxRemedy)
	}
	return err
}

// refusedWrite explains an error of a write to the home.
func (h Home) refusedWrite(err error) error {
	if errors.Is(err, syscall.EROFS) {
		return fmt.Errorf("%w, or the disk is read-only: this process may not write to %s; %s", ErrSandboxed, h.Dir, sandboxRemedy)
	}
	return err
}

// CheckSandbox returns [ErrSandboxed] if that is what would keep this process from
// a coordinator. It changes nothing.
func (h Home) CheckSandbox() error {
	probe, err := h.Dial(h.Socket())
	if err == nil {
		return probe.Close()
	}
	const mayWrite = 2
	for _, err := range []error{err, h.refusedWrite(syscall.Access(h.Dir, mayWrite))} {
		if errors.Is(err, ErrSandboxed) {
			return err
		}
	}
	return nil
}
