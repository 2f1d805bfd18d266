package rawio

import (
	"io"
	"syscall"
	"unsafe"
)

type stream struct {
	plain              io.ReadWriter
	read, write, offer func([]byte) (int, error)
	// flooded is set by a large read, and sends the next the ordinary way. A
	// reader that never waits needs the monitor, or no other would be heard.
	flooded bool
}

func wrap(plain io.ReadWriter, conn syscall.RawConn) io.ReadWriter {
	return &stream{
		plain: plain,
		read:  transfer(syscall.SYS_READ, conn.Read, true),
		write: transfer(syscall.SYS_WRITE, conn.Write, true),
		offer: transfer(syscall.SYS_WRITE, conn.Write, false),
	}
}

func offer(w io.Writer, p []byte) (n int) {
	if s, ok := w.(*stream); ok && len(p) > 0 && len(p) <= Small {
		n, _ = s.offer(p) // a write of the rest meets any error again
	}
	return n
}

func (s *stream) Read(p []byte) (n int, err error) {
	if s.flooded || len(p) == 0 {
		n, err = s.plain.Read(p)
	} else if n, err = s.read(p); n == 0 && err == nil {
		err = io.EOF
	}
	s.flooded = n > Small
	return n, err
}

func (s *stream) Write(p []byte) (n int, err error) {
	if len(p) > 0 && len(p) <= Small {
		if n, err = s.write(p); n == len(p) || err != nil {
			return n, err
		}
	}
	rest, err := s.plain.Write(p[n:])
	return n + rest, err
}

// transfer returns a function that makes one system call, if patient once the descriptor
// is ready for it. Its variables are shared between calls, so that none allocates.
func transfer(call uintptr, whenReady func(try func(fd uintptr) (done bool)) error, patient bool) func([]byte) (int, error) {
	var (
		bytes []byte
		count uintptr
		errno syscall.Errno
	)
	try := func(fd uintptr) bool {
		for errno = syscall.EINTR; errno == syscall.EINTR; {
			count, _, errno = syscall.RawSyscall(call, fd, uintptr(unsafe.Pointer(&bytes[0])), uintptr(len(bytes)))
		}
		return errno != syscall.EAGAIN || !patient
	}
	return func(p []byte) (int, error) {
		bytes = p
		err := whenReady(try)
		bytes = nil
		switch {
		case err != nil:
			return 0, err
		case errno != 0:
			return 0, errno
		}
		return int(count), nil
	}
}

func yield() { _, _, _ = syscall.RawSyscall(syscall.SYS_SCHED_YIELD, 0, 0, 0) } // it never fails
