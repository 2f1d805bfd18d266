// Package rawio carries keys and their echoes with less delay.
//
// An ordinary system call from a Go process that has been idle first wakes the
// runtime's monitor thread, which takes longer than a key's whole way through
// muster. A small read or write that cannot block has no need of the monitor,
// so on Linux this package makes it without telling the runtime.
package rawio

import (
	"io"
	"syscall"
)

// Small is the most bytes that count as a key or its echo.
const Small = 512

// Wrap returns a stream with a quicker way for small reads and writes, or the
// stream itself if there is none. Its descriptor must be non-blocking. One
// goroutine may read from the result while one other writes.
func Wrap(stream io.ReadWriter) io.ReadWriter {
	if file, ok := stream.(syscall.Conn); ok {
		if conn, err := file.SyscallConn(); err == nil {
			return wrap(stream, conn)
		}
	}
	return stream
}

// StopAfter returns a reader of a terminal that, on Linux, ends each read at the
// first of the stop bytes, and so leaves the keys after it for whoever reads
// next. More than a person could have typed is still read at once.
func StopAfter(terminal io.Reader, fd uintptr, stops string) io.Reader {
	return stopAfter(terminal, fd, stops)
}

// Offer writes as much of a key or its echo as a result of [Wrap] takes without waiting, which may be nothing.
// It counts as a write, of which there may be only one at a time.
func Offer(w io.Writer, p []byte) (n int) { return offer(w, p) }

// Yield lets a process that waits for this core go first. Linux would leave it waiting for milliseconds.
func Yield() { yield() }
