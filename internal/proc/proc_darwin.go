package proc

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"time"

	"golang.org/x/sys/unix"

	"muster/board"
)

// resources are those that can be limited, by the names under which they are stored.
var resources = map[string]int{
	"as": unix.RLIMIT_AS, "core": unix.RLIMIT_CORE, "cpu": unix.RLIMIT_CPU, "data": unix.RLIMIT_DATA,
	"fsize": unix.RLIMIT_FSIZE, "memlock": unix.RLIMIT_MEMLOCK, "nofile": unix.RLIMIT_NOFILE, "nproc": unix.RLIMIT_NPROC,
	"stack": unix.RLIMIT_STACK,
}

// Identify returns the process that has a pid now. A zombie is no process.
func Identify(pid int) (board.Process, bool) {
	const zombie = 5
	p, err := unix.SysctlKinfoProc("kern.proc.pid", pid)
	if err != nil || pid <= 0 || int(p.Proc.P_pid) != pid || p.Proc.P_stat == zombie {
		return board.Process{}, false
	}
	return board.Process{PID: pid, Start: fmt.Sprintf("%d.%06d", p.Proc.P_starttime.Sec, p.Proc.P_starttime.Usec)}, true
}

// Watch is for asking often whether one process is suspended.
type Watch struct{}

// Close ends the watch.
func (*Watch) Close() {}

// Suspended is [Suspended].
func (*Watch) Suspended(pid int) bool {
	const stopped = 4
	p, err := unix.SysctlKinfoProc("kern.proc.pid", pid)
	return err == nil && p.Proc.P_stat == stopped
}

func pids() []int {
	processes, _ := unix.SysctlKinfoProcSlice("kern.proc.uid", os.Getuid()) // what could be read is all there is to go by
	pids := make([]int, len(processes))
	for i, p := range processes {
		pids[i] = int(p.Proc.P_pid)
	}
	return pids
}

// environment also returns the arguments, which come in the same block.
func environment(pid int) []string {
	data, _ := unix.SysctlRaw("kern.procargs2", pid) // another user's is not ours to end
	return strings.Split(string(data), "\x00")
}

func waitForExit(_ int, limit time.Duration) { time.Sleep(min(limit, exitRecheck)) }

func reap(cmd *exec.Cmd) {
	go func() { _ = cmd.Wait() }() // a daemon reports through its own channels
}

// limitOf fails, because macOS does not tell another process's limits.
func limitOf(int, int) (unix.Rlimit, error) { return unix.Rlimit{}, errors.ErrUnsupported }
