package proc

import (
	"strings"

	"golang.org/x/sys/unix"
)

func peerOf(fd int) int {
	pid, _ := unix.GetsockoptInt(fd, unix.SOL_LOCAL, unix.LOCAL_PEERPID) // zero is no process
	return pid
}

// Parent returns the parent of a process, if that process can be seen.
func Parent(pid int) (int, bool) {
	p, err := unix.SysctlKinfoProc("kern.proc.pid", pid)
	if err != nil || int(p.Proc.P_pid) != pid {
		return 0, false
	}
	return int(p.Eproc.Ppid), true
}

// Args returns the argv of a process, with its environment behind it.
func Args(pid int) []string {
	const count = 4                                  // bytes, before the program's path and the arguments
	data, _ := unix.SysctlRaw("kern.procargs2", pid) // one that has gone has none
	words := strings.FieldsFunc(string(data[min(count, len(data)):]), func(r rune) bool { return r == 0 })
	return words[min(1, len(words)):]
}
