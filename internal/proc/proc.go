// Package proc finds and signals processes. A process is known by its pid and
// its start time together, so a reused pid is never signalled. It also runs
// outside programs to a deadline.
package proc

import (
	"os"
	"os/exec"
	"slices"
	"syscall"
	"time"

	"golang.org/x/sys/unix"

	"muster/board"
)

// Rebind is the signal that makes a coordinator or host bind its socket again.
const Rebind = syscall.SIGUSR1

// Self returns this process.
func Self() board.Process {
	self, _ := Identify(os.Getpid())
	return self
}

// Alive reports whether a process is still running.
func Alive(p board.Process) bool {
	now, ok := Identify(p.PID)
	return ok && now == p
}

// Signal signals a process, and reports whether it was there.
func Signal(p board.Process, signal syscall.Signal) bool {
	return Alive(p) && syscall.Kill(p.PID, signal) == nil
}

// Family lists a session's processes: those that have marker in their
// environment and, while the leader lives, those in its terminal session.
func Family(marker string, leader board.Process) []board.Process {
	family := led(leader)
	for _, p := range marked(marker) {
		if !slices.Contains(family, p) {
			family = append(family, p)
		}
	}
	return withHidden(family, leader)
}

// led lists the other processes in the terminal session of a leader that lives.
func led(leader board.Process) (members []board.Process) {
	if !Alive(leader) {
		return nil
	}
	inSession := func(pid int) bool {
		session, err := unix.Getsid(pid)
		return err == nil && session == leader.PID
	}
	for _, pid := range pids() {
		if !inSession(pid) || pid == os.Getpid() {
			continue
		}
		// Asked again, in case the pid has passed to another process meanwhile.
		if p, ok := Identify(pid); ok && inSession(pid) {
			members = append(members, p)
		}
	}
	return members
}

const (
	// killRounds bounds the chase after processes that keep forking.
	killRounds = 10
	killWait   = 500 * time.Millisecond
)

// End asks a session's processes to stop, and kills those that have not within grace.
func End(marker string, leader board.Process, grace time.Duration) {
	end(func() []board.Process { return Family(marker, leader) }, grace)
}

// EndLed is [End] for those in the leader's terminal session alone, which cost
// far less to find. It also takes their hidden children, who could not be told once they are orphans.
func EndLed(leader board.Process, grace time.Duration) {
	end(func() []board.Process { return withHidden(led(leader), leader) }, grace)
}

func end(find func() []board.Process, grace time.Duration) {
	family := find()
	for _, p := range family {
		// Interactive shells ignore TERM, and a stopped job hears nothing.
		for _, signal := range []syscall.Signal{syscall.SIGTERM, syscall.SIGHUP, syscall.SIGCONT} {
			Signal(p, signal)
		}
	}
	AwaitExit(grace, family...)
	for range killRounds {
		family = append(slices.DeleteFunc(family, isGone), find()...)
		if len(family) == 0 {
			return
		}
		for _, p := range family {
			Signal(p, syscall.SIGKILL)
		}
		AwaitExit(killWait, family...)
	}
}

func isGone(p board.Process) bool { return !Alive(p) }

// AwaitExit waits for processes to end, and reports whether they did in time.
func AwaitExit(limit time.Duration, processes ...board.Process) bool {
	deadline := time.Now().Add(limit)
	for _, p := range processes {
		for Alive(p) {
			left := time.Until(deadline)
			if left <= 0 {
				return false
			}
			waitForExit(p.PID, left)
		}
	}
	return true
}

// exitRecheck is the wait for an exit where the system will not announce it.
const exitRecheck = 10 * time.Millisecond

// Detach starts a command in a session of its own, and reaps it if it ends first.
func Detach(cmd *exec.Cmd) error {
	cmd.Dir = "/"
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	if err := cmd.Start(); err != nil {
		return err
	}
	reap(cmd)
	return nil
}

// Suspended reports whether a process has had a signal such as SIGSTOP, and no SIGCONT since.
func Suspended(pid int) bool {
	var w Watch
	defer w.Close()
	return w.Suspended(pid)
}
