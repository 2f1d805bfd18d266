package rawio

import (
	"io"
	"syscall"
	"unsafe"
)

// small is the most bytes that count as a key or its echo.
const small = 512

type stream struct {
	plain       io.ReadWriter
	read, write func([]byte) (int, error)
	// flooded is set by a large read, and sends the next the ordinary way. A
	// reader that never waits needs the monitor, or no other would be heard.
	flooded bool
}

func wrap(plain io.ReadWriter, conn syscall.RawConn) io.ReadWriter {
	return &stream{plain: plain, read: transfer(syscall.SYS_READ, conn.Read), write: transfer(syscall.SYS_WRITE, conn.Write)}
}

func (s *stream) Read(p []byte) (n int, err error) {
	if s.flooded || len(p) == 0 {
		n, err = s.plain.Read(p)
	} else if n, err = s.read(p); n == 0 && err == nil {
		err = io.EOF
	}
	s.flooded = n > small
	return n, err
}

func (s *stream) Write(p []byte) (n int, err error) {
	if len(p) > 0 && len(p) <= small {
		if n, err = s.write(p); n == len(p) || err != nil {
			return n, err
		}
	}
	rest, err := s.plain.Write(p[n:])
	return n + rest, err
}

// transfer returns a function that makes one system call once the descriptor is
// ready for it. Its variables are shared between calls, so that none allocates.
func transfer(call uintptr, whenReady func(try func(fd uintptr) (done bool)) error) func([]byte) (int, error) {
	var (
		bytes []byte
		count uintptr
		errno syscall.Errno
	)
	try := func(fd uintptr) bool {
		for errno = syscall.EINTR; errno == syscall.EINTR; {
			count, _, errno = syscall.RawSyscall(call, fd, uintptr(unsafe.Pointer(&bytes[0])), uintptr(len(bytes)))
		}
		return errno != syscall.EAGAIN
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
