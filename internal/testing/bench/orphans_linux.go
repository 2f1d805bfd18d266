package main

import "golang.org/x/sys/unix"

// adoptOrphans makes this process the parent of the daemons that it starts.
func adoptOrphans() (stop func()) {
	check(unix.Prctl(unix.PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0))
	return func() { check(unix.Prctl(unix.PR_SET_CHILD_SUBREAPER, 0, 0, 0, 0)) }
}
