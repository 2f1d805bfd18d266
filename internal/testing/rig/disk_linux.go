package rig

import (
	"errors"
	"os"
	"os/exec"
	"syscall"

	"golang.org/x/sys/unix"
)

// envIsolated is set once the tests have started again in their namespace.
const envIsolated = "MUSTER_TEST_MOUNTS"

// Isolate runs the tests in a mount namespace of their own, and exits. It
// returns in that namespace, or if there can be none.
func Isolate() {
	if os.Getenv(envIsolated) != "" {
		return
	}
	attr := &syscall.SysProcAttr{Unshareflags: syscall.CLONE_NEWNS, Pdeathsig: syscall.SIGKILL}
	if uid, gid := os.Getuid(), os.Getgid(); uid != 0 {
		attr.Cloneflags, attr.AmbientCaps = syscall.CLONE_NEWUSER, []uintptr{unix.CAP_SYS_ADMIN}
		attr.UidMappings = []syscall.SysProcIDMap{{ContainerID: uid, HostID: uid, Size: 1}}
		attr.GidMappings = []syscall.SysProcIDMap{{ContainerID: gid, HostID: gid, Size: 1}}
	}
	cmd := exec.Command("/proc/self/exe", os.Args[1:]...)
	cmd.Env, cmd.SysProcAttr, cmd.Stdout, cmd.Stderr = append(os.Environ(), envIsolated+"=1"), attr, os.Stdout, os.Stderr
	if err := cmd.Run(); err == nil || errors.As(err, new(*exec.ExitError)) {
		os.Exit(cmd.ProcessState.ExitCode())
	}
}

// MountSmallDisk puts an empty file system, with room for muster's binary, on a directory.
func (r *Rig) MountSmallDisk(dir string) {
	r.T.Helper()
	if os.Getenv(envIsolated) == "" {
		r.T.Skip("a full disk needs a mount namespace, which is not permitted here")
	}
	r.Check(os.MkdirAll(dir, 0o700))
	if err := unix.Mount("tmpfs", dir, "tmpfs", 0, "size=96m,mode=700"); err != nil {
		r.T.Skip("cannot mount a small disk: ", err)
	}
	r.T.Cleanup(func() {
		r.Reboot()
		r.Check(unix.Unmount(dir, unix.MNT_DETACH))
	})
}
