package proc

import (
	"encoding/binary"
	"slices"
	"strings"
	"testing"

	"muster/board"
)

func TestHiddenProcessesAreFoundByTheirKin(t *testing.T) {
	const ownSession = 70
	var all []lineage
	var family []board.Process
	var hidden, want []int
	for _, p := range []struct {
		pid, parent, session int
		is                   string
	}{
		{11, 1, 10, "hidden ours"}, // left in the dead leader's session
		{20, 1, 20, "marked ours"}, {21, 20, 21, "hidden ours"}, {22, 21, 21, "hidden ours"}, {23, 1, 21, "hidden ours"},
		{24, 20, 24, "readable"}, {25, 24, 25, "hidden"}, // a coordinator that a session has started, and its check
		{30, 1, 30, "hidden ours"}, {31, 30, 30, "marked ours"}, // a check whose coordinator has died
		{40, 1, 1, "marked ours"}, {41, 1, 1, "hidden"}, // an application that a session has opened, and a stranger
		{50, 49, 50, "hidden"}, {51, 50, 50, "marked ours"}, // the shell of somebody's terminal
		{71, 1, ownSession, "marked ours"}, {72, 1, ownSession, "hidden"},
	} {
		all = append(all, lineage{board.Process{PID: p.pid}, p.parent, p.session})
		if strings.HasPrefix(p.is, "marked") {
			family = append(family, board.Process{PID: p.pid})
		} else if strings.HasPrefix(p.is, "hidden") {
			hidden = append(hidden, p.pid)
		}
		if strings.HasSuffix(p.is, "ours") {
			want = append(want, p.pid)
		}
	}
	found := func(family []board.Process, leader board.Process) (pids []int) {
		for _, p := range adopt(family, leader, all, ownSession, func(pid int) bool { return slices.Contains(hidden, pid) }) {
			pids = append(pids, p.PID)
		}
		return slices.Sorted(slices.Values(pids))
	}
	if got := found(family, board.Process{PID: 10}); !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
	if got := found(nil, board.Process{PID: 50, Start: "earlier"}); got != nil {
		t.Errorf("a leader whose pid has been reused leads %v", got)
	}
}

func TestArgumentsAreNotTakenForTheEnvironment(t *testing.T) {
	const start = "/bin/grep\x00\x00\x00grep\x00\x00MARK=1\x00"
	for rest, want := range map[string][]string{"": nil, "A=b\x00C=\x00\x00\x00stack_guard=1\x00": {"A=b", "C="}} {
		if got := environmentIn(append(binary.NativeEndian.AppendUint32(nil, 3), start+rest...)); !slices.Equal(got, want) {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestOnlyATerminalOnTheScreenHasTheKeychain(t *testing.T) {
	for env, want := range map[string]bool{
		"TERM_PROGRAM=Apple_Terminal": true, "__CFBundleIdentifier=net.kovidgoyal.kitty": true,
		"TERM_PROGRAM=tmux SSH_CONNECTION=a": false, "TERM=xterm-256color": false,
	} {
		if onScreen(strings.Fields(env)) != want {
			t.Errorf("%s: want %v", env, want)
		}
	}
}
