//go:build !linux

package rawio

import (
	"io"
	"syscall"
)

func wrap(plain io.ReadWriter, _ syscall.RawConn) io.ReadWriter { return plain }

func stopAfter(terminal io.Reader, _ uintptr, _ string) io.Reader { return terminal }

func offer(io.Writer, []byte) int { return 0 }

func yield() {}
