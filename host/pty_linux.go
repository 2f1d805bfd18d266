package host

import "golang.org/x/sys/unix"

const (
	getTermios = unix.TCGETS
	// maxCanonicalLine is where the kernel silently cuts a line.
	maxCanonicalLine = 4095
)
