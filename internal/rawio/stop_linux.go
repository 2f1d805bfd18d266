package rawio

import (
	"io"
	"strings"
	"syscall"
	"unsafe"
)

// stopper reads byte by byte, because a terminal cannot be given any back.
type stopper struct {
	terminal io.Reader
	fd       uintptr
	stops    string
}

func stopAfter(terminal io.Reader, fd uintptr, stops string) io.Reader {
	return stopper{terminal, fd, stops}
}

func (s stopper) Read(p []byte) (int, error) {
	n, err := s.terminal.Read(p[:min(1, len(p))])
	for err == nil && n > 0 && n < len(p) && strings.IndexByte(s.stops, p[n-1]) < 0 {
		waiting, size := s.waiting(), 1
		if waiting == 0 {
			break
		}
		if waiting > Small {
			size = len(p) - n
		}
		more, failed := s.terminal.Read(p[n : n+size])
		n += more
		if failed != nil { // the next read fails too
			break
		}
	}
	return n, err
}

// waiting counts the bytes that can be read at once. It is zero after a failure.
func (s stopper) waiting() int {
	var count int32
	_, _, _ = syscall.RawSyscall(syscall.SYS_IOCTL, s.fd, syscall.TIOCINQ, uintptr(unsafe.Pointer(&count)))
	return int(count)
}
