package proc

import (
	"bytes"
	"encoding/binary"
	"os"
	"slices"
	"strings"

	"golang.org/x/sys/unix"

	"muster/board"
)

// macOS hides the environment of Apple's own programs, such as sh, zsh and sleep, and with it any
// marker. Those are found by their kin instead. This file has the reasoning, which runs anywhere.

// lineage is how a process is related to others.
type lineage struct {
	board.Process
	parent, session int
}

// withHidden adds to a family those of its processes whose marker cannot be read.
func withHidden(family []board.Process, leader board.Process) []board.Process {
	if !HidesEnvironments {
		return family
	}
	if !thisBoot(leader) {
		leader = board.Process{}
	}
	own, _ := unix.Getsid(0) // it cannot fail for this process
	all := slices.DeleteFunc(lineages(), func(l lineage) bool { return l.PID == os.Getpid() })
	return adopt(family, leader, all, own, isHidden)
}

// adopt adds each hidden process that is a member's child, or is in a terminal session of the
// family's: the leader's, or a member's that nobody outside the family leads or has started.
func adopt(family []board.Process, leader board.Process, all []lineage, ownSession int, hidden func(pid int) bool) []board.Process {
	const launchd = 1
	byPID := map[int]lineage{}
	for _, l := range all {
		byPID[l.PID] = l
	}
	members, sessions := map[int]bool{}, map[int]bool{}
	if now, taken := byPID[leader.PID]; leader.PID != 0 && (!taken || now.Process == leader) {
		sessions[leader.PID] = true
	}
	for next := 0; ; {
		for _, p := range family[next:] {
			l := byPID[p.PID]
			head, led := byPID[l.session]
			members[p.PID] = true
			if l.session > launchd && l.session != ownSession && (!led || head.parent == launchd || l.session == p.PID) {
				sessions[l.session] = true
			}
		}
		next = len(family)
		for _, l := range all {
			if !members[l.PID] && (members[l.parent] || sessions[l.session]) && hidden(l.PID) {
				family = append(family, l.Process)
			}
		}
		if next == len(family) {
			return family
		}
	}
}

// environmentIn reads kern.procargs2: a count, the program's path, padding, so many arguments, and the environment.
func environmentIn(block []byte) []string {
	const countSize = 4
	if len(block) < countSize {
		return nil
	}
	_, rest, _ := bytes.Cut(block[countSize:], []byte{0})
	entries := strings.Split(string(bytes.TrimLeft(rest, "\x00")), "\x00")
	entries = entries[min(int(binary.NativeEndian.Uint32(block)), len(entries)):]
	if end := slices.Index(entries, ""); end >= 0 {
		entries = entries[:end]
	}
	return entries
}
