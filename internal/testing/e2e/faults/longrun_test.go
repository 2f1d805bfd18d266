package faults

import (
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"muster/board"
	"muster/host/protocol"
	"muster/internal/home"
	"muster/internal/testing/rig"
	"muster/internal/testing/rig/script"
)

func descriptors(r *rig.Rig, pid int) int {
	r.T.Helper()
	if _, err := os.Stat("/proc/self/fd"); err != nil {
		r.T.Skip("descriptors are counted in /proc")
	}
	return len(namesIn(r, filepath.Join("/proc", strconv.Itoa(pid), "fd")))
}

// expectNoLeak does something again and again, and wants no descriptor left
// open for each time. A few come and go, such as the database's readers.
func expectNoLeak(r *rig.Rig, again func(), pids ...int) {
	r.T.Helper()
	const times, slack = 8, 4
	again()
	var before []int
	for _, pid := range pids {
		before = append(before, descriptors(r, pid))
	}
	for range times {
		again()
	}
	for i, pid := range pids {
		r.Await("pid "+strconv.Itoa(pid)+" to close its descriptors", func() bool { return descriptors(r, pid) <= before[i]+slack })
	}
}

func TestSessionsThatComeAndGoLeaveOneFolder(t *testing.T) {
	r := parallelRig(t)
	view := r.Idle(rig.Claude)
	expectNoLeak(r, func() {
		r.Must("stop", view)
		r.Must("resume", view)
		r.AwaitState(view, board.StateIdle)
	}, r.Status().CoordinatorPID)

	session := r.View(view).SessionID().String()
	expect(t, "sessions", namesIn(r, r.Home.Sessions()), []string{session})
	expect(t, "environments", len(namesIn(r, r.Home.Environments())), 1)
	others := slices.DeleteFunc(namesIn(r, r.Home.Run), func(name string) bool { return strings.HasPrefix(name, session) })
	expect(t, "other sockets", others, []string{filepath.Base(r.Home.Socket())})

	r.Must("stop", view)
	r.Must("archive", view)
	expect(t, "environments after archiving", namesIn(r, r.Home.Environments()), nil)
}

func TestLongConversationKeepsItsJournalShort(t *testing.T) {
	r := parallelRig(t)
	r.Script(script.Turn{Reply: strings.Repeat("words ", board.MaxReplyBytes/6)})
	view := r.Idle(rig.Claude)
	v := r.View(view)
	expectNoLeak(r, func() {
		r.Must("send", view, "more")
		converse(r, view, "and more")
		r.Must("peek", view)
		r.Must("events", view)
	}, v.HostPID, r.Status().CoordinatorPID)

	// The replies alone have come to more than this.
	session := r.Home.Session(v.SessionID())
	r.Await("a short journal", func() bool { return len(contents(r, session.Journal())) < 1<<20 })
	records := journalOf(r, session)
	expect(t, "the first record", records[0].Kind, board.RecordStarted)
	expect(t, "records were shed", len(records) == 1 || records[1].Seq > 2, true)

	r.Reboot()
	converse(r, view, "after a reboot")
}

// The coordinator's own tests look for its goroutines.
func TestClientsThatLeaveAHostLeaveNoGoroutines(t *testing.T) {
	r := parallelRig(t)
	v := r.View(r.Idle(rig.Claude))
	_, host := servers(r, v.ID.String())
	const clients, slack = 40, 4
	before := descriptors(r, v.HostPID)
	for range clients {
		for _, op := range []protocol.Op{protocol.OpPeek, protocol.OpWatch, protocol.OpAttach} {
			socket, conn := host.greet()
			r.Check(conn.Send(protocol.FrameRequest, protocol.Request{Op: op, Size: board.DefaultSize}))
			r.Check(conn.Receive(protocol.FrameReply, new(protocol.Reply)))
			socket.Close()
		}
	}
	r.Await("the host to hang up", func() bool { return descriptors(r, v.HostPID) <= before+slack })

	// A Go program lists its goroutines as it quits.
	r.Check(syscall.Kill(v.HostPID, syscall.SIGQUIT))
	r.AwaitExit(v.HostPID)
	log := string(contents(r, r.Home.Session(v.SessionID()).Log()))
	if left := strings.Count(log, "\ncreated by muster/"); left == 0 || left >= clients {
		t.Errorf("the host has %d goroutines after %d clients of each kind:\n%s", left, clients, log)
	}
}

func TestFullLogIsSetAside(t *testing.T) {
	r := parallelRig(t)
	for _, filler := range []string{"a", "b"} {
		full := strings.Repeat(filler, home.MaxLogBytes)
		r.Check(os.WriteFile(r.Home.Log(), []byte(full), home.FileMode))
		r.Status()
		r.Must("shutdown")
		logs, _ := filepath.Glob(r.Home.Log() + "*") // the pattern is well formed
		expect(t, "logs", len(logs), 2)
		expect(t, "set aside", string(contents(r, logs[1])) == full, true)
		expect(t, "begun afresh", strings.HasPrefix(string(contents(r, logs[0])), "time="), true)
	}
}
