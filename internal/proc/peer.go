package proc

import (
	"errors"
	"net"
	"syscall"
)

// Peer returns the process that made a connection to a Unix socket, unless that is
// in a pid namespace which this one cannot see into.
func Peer(conn net.Conn) (pid int, ok bool) {
	socket, ok := conn.(syscall.Conn)
	if !ok {
		return 0, false
	}
	if raw, err := socket.SyscallConn(); err == nil {
		_ = raw.Control(func(fd uintptr) { pid = peerOf(int(fd)) }) // a closed connection has no peer
	}
	return pid, pid > 0
}

// Hidden reports whether there is such a process, which belongs to another user.
func Hidden(pid int) bool { return errors.Is(syscall.Kill(pid, 0), syscall.EPERM) }
