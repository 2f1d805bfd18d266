package proc

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strconv"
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
	p, err := unix.SysctlKinfoProc("kern.proc.pid", pid)
	if err != nil || pid <= 0 || int(p.Proc.P_pid) != pid {
		return board.Process{}, false
	}
	return identity(p)
}

func identity(p *unix.KinfoProc) (board.Process, bool) {
	const zombie = 5
	if p.Proc.P_stat == zombie {
		return board.Process{}, false
	}
	return board.Process{PID: int(p.Proc.P_pid), Start: fmt.Sprintf("%d.%06d", p.Proc.P_starttime.Sec, p.Proc.P_starttime.Usec)}, true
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

func environment(pid int) []string {
	data, _ := unix.SysctlRaw("kern.procargs2", pid) // another user's is not ours to end
	return environmentIn(data)
}

// HidesEnvironments is set where some of the user's own processes cannot be found by a marker.
const HidesEnvironments = true

// isHidden is never true of a coordinator or a host, which outlive the session that started them.
func isHidden(pid int) bool {
	p, err := unix.SysctlKinfoProc("kern.proc.pid", pid)
	return err == nil && unix.ByteSliceToString(p.Proc.P_comm[:]) != "muster" && len(environment(pid)) == 0
}

func lineages() (all []lineage) {
	processes, _ := unix.SysctlKinfoProcSlice("kern.proc.uid", os.Getuid()) // what could be read is all there is to go by
	for i := range processes {
		if p, ok := identity(&processes[i]); ok {
			session, _ := unix.Getsid(p.PID) // one that has gone is in none
			all = append(all, lineage{p, int(processes[i].Eproc.Ppid), session})
		}
	}
	return all
}

func thisBoot(p board.Process) bool {
	boot, err := unix.SysctlTimeval("kern.boottime")
	start, _ := strconv.ParseFloat(p.Start, 64) // with none, it is of no boot
	return err == nil && start >= float64(boot.Sec)
}

func waitForExit(_ int, limit time.Duration) { time.Sleep(min(limit, exitRecheck)) }

func reap(cmd *exec.Cmd) {
	go func() { _ = cmd.Wait() }() // a daemon reports through its own channels
}

// limitOf fails, because macOS does not tell another process's limits.
func limitOf(int, int) (unix.Rlimit, error) { return unix.Rlimit{}, errors.ErrUnsupported }
