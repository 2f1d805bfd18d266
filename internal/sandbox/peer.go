package sandbox

import (
	"encoding/json"
	"net"
	"os"

	"muster/board"
	"muster/internal/home"
	"muster/internal/proc"
)

// maxAncestors bounds the search for a process's session. One that is deeper is taken for contained.
const maxAncestors = 256

// ContainedPeer reports whether a connection to one of the home's sockets comes from inside
// a contained Run, and if it can tell, from which session. It goes by the kernel's account of
// who started whom, since what a process says of itself, its environment included, is its own choice.
func ContainedPeer(h home.Home, conn net.Conn) (session board.SessionID, contained bool) {
	peer, ok := proc.Peer(conn)
	if !ok {
		return session, false // no Run's process is out of this one's sight
	}
	pid := peer
	for range maxAncestors {
		parent, ok := proc.Parent(pid)
		switch {
		case !ok:
			return session, !proc.Hidden(pid) // one that has just gone may have been anyone's
		case parent <= 1:
			return session, false
		}
		if id, ok := containedHost(h, parent); ok && !isMuster(h, proc.Args(pid)) { // a host may start a coordinator too
			return id, true
		}
		if _, ok := proc.Parent(parent); ok || proc.Hidden(parent) {
			pid = parent
		} // or else it has another parent by now
	}
	return session, true
}

// StartedByMuster reports whether this process descends from one of the home's hosts, as an agent's do, or from its coordinator, as checks do.
func StartedByMuster(h home.Home) bool {
	pid, ok := os.Getppid(), true
	for i := 0; i < maxAncestors && ok && pid > 1; i++ {
		if args := proc.Args(pid); isMuster(h, args) && len(args) > 1 && (args[1] == "host" || args[1] == "coordinator") {
			return true
		}
		pid, ok = proc.Parent(pid)
	}
	return false
}

func isMuster(h home.Home, args []string) bool { return len(args) > 0 && args[0] == h.Binary() }

// containedHost returns the session of a process that is the host of a contained Run.
func containedHost(h home.Home, pid int) (board.SessionID, bool) {
	args := proc.Args(pid)
	if !isMuster(h, args) || len(args) < 4 || args[1] != "host" {
		return board.SessionID{}, false
	}
	id, err := board.ParseSessionID(args[2] + "." + args[3])
	if err != nil {
		return id, false
	}
	var launch struct{ Program board.Program }
	data, err := os.ReadFile(h.Session(id).Launch())
	return id, err != nil || json.Unmarshal(data, &launch) != nil || launch.Program.Containment == board.Contained
}
