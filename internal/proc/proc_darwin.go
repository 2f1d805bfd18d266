package proc

import (
	"fmt"
	"os"
	"os/exec"
	"strings"
	"time"

	"golang.org/x/sys/unix"
)

func inspect(pid int) (Info, bool) {
	const zombie = 5
	p, err := unix.SysctlKinfoProc("kern.proc.pid", pid)
	if err != nil || pid <= 0 || int(p.Proc.P_pid) != pid || p.Proc.P_stat == zombie {
		return Info{}, false
	}
	var info Info
	info.PID, info.Start = pid, fmt.Sprintf("%d.%06d", p.Proc.P_starttime.Sec, p.Proc.P_starttime.Usec)
	info.Session, _ = unix.Getsid(pid) // no session then, and found by its marker alone
	return info, true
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
