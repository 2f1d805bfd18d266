package host

import "golang.org/x/sys/unix"

const (
	getTermios = unix.TIOCGETA
	// maxCanonicalLine is where the kernel silently cuts a line.
	maxCanonicalLine = 1023
)
