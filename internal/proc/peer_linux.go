package proc

import (
	"bytes"
	"os"
	"strconv"
	"strings"

	"golang.org/x/sys/unix"
)

func peerOf(fd int) int {
	peer, err := unix.GetsockoptUcred(fd, unix.SOL_SOCKET, unix.SO_PEERCRED)
	if err != nil {
		return 0
	}
	return int(peer.Pid)
}

// Parent returns the parent of a process, if that process can be seen.
func Parent(pid int) (int, bool) {
	// A host asks this of every client's ancestors, so it reads only as far as it must.
	file, _ := os.Open("/proc/" + strconv.Itoa(pid) + "/stat")
	defer file.Close()
	var start [128]byte
	n, _ := file.Read(start[:]) // one that has gone has no fields
	fields := strings.SplitN(string(start[bytes.LastIndexByte(start[:n], ')')+1:n]), " ", 4)
	if len(fields) < 4 {
		return 0, false
	}
	parent, err := strconv.Atoi(fields[2])
	return parent, err == nil
}

// Args returns the argv of a process.
func Args(pid int) []string {
	data, _ := os.ReadFile("/proc/" + strconv.Itoa(pid) + "/cmdline") // one that has gone has none
	return strings.Split(string(data), "\x00")
}
