package rig

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"syscall"

	"muster/board"
	"muster/internal/crash"
	"muster/internal/home"
	"muster/internal/proc"
)

// Processes lists what runs in the rig's world, by the environment that all of it has.
func (r *Rig) Processes() []board.Process {
	found := proc.Family("HOME="+r.UserHome, board.Process{})
	for _, p := range proc.Family(home.EnvHome+"="+r.Home.Dir, board.Process{}) {
		if !slices.Contains(found, p) {
			found = append(found, p)
		}
	}
	return found
}

// NeedOrphans skips a test in which sh or sleep must be found after all their kin have gone.
func (r *Rig) NeedOrphans() {
	r.T.Helper()
	if proc.HidesEnvironments {
		r.T.Skip("this system hides the environment of its own programs")
	}
}

// Alive reports whether a pid is running.
func Alive(pid int) bool {
	_, alive := proc.Identify(pid)
	return alive
}

// Kill is kill -9 of one of the rig's processes, and waits for its end.
func (r *Rig) Kill(pid int) {
	r.T.Helper()
	r.signal(pid, syscall.SIGKILL)
	r.AwaitExit(pid)
}

// Freeze makes one of the rig's processes hang. The test must go on to kill it.
func (r *Rig) Freeze(pid int) {
	r.T.Helper()
	r.signal(pid, syscall.SIGSTOP)
}

func (r *Rig) signal(pid int, signal syscall.Signal) {
	r.T.Helper()
	p, _ := proc.Identify(pid)
	if !slices.Contains(r.Processes(), p) {
		r.T.Fatalf("pid %d is not running in this test", pid)
	}
	proc.Signal(p, signal)
}

// AwaitExit waits until the processes have ended.
func (r *Rig) AwaitExit(pids ...int) {
	r.T.Helper()
	for _, pid := range pids {
		r.Await("the end of pid "+strconv.Itoa(pid), func() bool { return !Alive(pid) })
	}
}

// Reboot kills every process with no chance to react, and removes the sockets.
func (r *Rig) Reboot() {
	r.T.Helper()
	r.Await("every process to die", r.killAll)
	r.Check(os.RemoveAll(r.Home.Run))
}

// killAll freezes the processes first, so that none sees another die. It
// reports whether there were none.
func (r *Rig) killAll() bool {
	processes := r.Processes()
	for _, signal := range []syscall.Signal{syscall.SIGSTOP, syscall.SIGKILL} {
		for _, p := range processes {
			proc.Signal(p, signal)
		}
	}
	return proc.AwaitExit(Patience, processes...) && len(processes) == 0
}

// Arm makes the next process that reaches a crash point die there.
func (r *Rig) Arm(point crash.Point) {
	r.T.Helper()
	r.Check(os.WriteFile(point.Trigger(r.Home.Dir), nil, home.FileMode))
}

// AwaitCrash waits until an armed crash point has been reached.
func (r *Rig) AwaitCrash(point crash.Point) {
	r.T.Helper()
	r.Await("a crash "+string(point), func() bool { _, err := os.Stat(point.Trigger(r.Home.Dir)); return err != nil })
}

// attempt runs muster after the test has ended, and returns whatever it said.
func (r *Rig) attempt(args ...string) string {
	ctx, cancel := context.WithTimeout(context.Background(), Patience)
	defer cancel()
	cmd := exec.CommandContext(ctx, r.Home.Binary(), args...) // the newest that has run here
	cmd.Env = r.Env
	output, err := cmd.CombinedOutput()
	if err != nil {
		return string(output) + err.Error()
	}
	return string(output)
}

func (r *Rig) cleanUp() {
	if r.T.Failed() {
		r.T.Log(r.dump())
	}
	if len(r.Processes()) > 0 {
		said := r.attempt("shutdown", "--sessions")
		if !within(Patience, func() bool { return len(r.Processes()) == 0 }) {
			r.T.Errorf("processes were left behind: %v\nshutdown said: %s", r.Processes(), said)
			within(Patience, r.killAll)
		}
	}
	os.RemoveAll(r.Home.Run) // which is elsewhere if the home's path is long
	if races := readAll(filepath.Join(r.Root, "race.*")); races != "" {
		r.T.Error(races)
	}
}
