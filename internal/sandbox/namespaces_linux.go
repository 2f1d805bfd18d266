package sandbox

import (
	"fmt"
	"os"
	"os/exec"
	"syscall"
)

// Namespaces says why a program that brings its own bubblewrap could not use it, if it could not.
func Namespaces() error {
	cmd := exec.Command("/bin/sh", "-c", ":")
	cmd.SysProcAttr = &syscall.SysProcAttr{
		Cloneflags:   syscall.CLONE_NEWUSER,
		Unshareflags: syscall.CLONE_NEWNS, // which also tries a mount
		UidMappings:  []syscall.SysProcIDMap{{HostID: os.Getuid(), Size: 1}},
	}
	if err := cmd.Run(); err != nil {
		return fmt.Errorf("user namespaces are not allowed (%w)", err)
	}
	return nil
}
