package far

import (
	"os"
	"slices"
	"strings"
	"testing"

	"muster/board"
	"muster/host/journal"
	"muster/internal/proc"
	"muster/internal/testing/rig"
)

// counter echoes a line, floods at the next, and ends with a word that only its last output has.
var counter = []string{"sh", "-c", `echo ready; read line; echo "got $line"; read line; seq 100000; echo "counted $line"`}

func (l *laptop) attachToCounter(box *machine) *rig.Terminal {
	box.Must(append([]string{"new", "--"}, counter...)...)
	terminal := l.terminal("attach", "box/v1")
	terminal.AwaitText("ready")
	return terminal
}

func expectCount(t *testing.T, terminal *rig.Terminal) {
	t.Helper()
	terminal.Type("all\r")
	terminal.Exit()
	rig.Expect(t, "the last output was drawn", strings.Contains(terminal.Output(), "counted all"), true)
}

func TestAnAttachedTerminalsKeysGoPastTheRelay(t *testing.T) {
	l := newLaptop(t)
	box := l.add("box")
	l.configureSSH("Host *\nLocalForward " + l.Scratch("forwarded") + " /nowhere\n")
	terminal := l.attachToCounter(box)
	rig.Expect(t, "the person's own forwarding was made", rig.Exists(l.Scratch("forwarded")), false)
	sockets, err := os.ReadDir(l.Home.Masters())
	l.Check(err)
	rig.Expect(t, "sockets, with that of the shared connection", len(sockets), 1)

	relays := slices.DeleteFunc(box.Processes(), func(p board.Process) bool { return !slices.Contains(proc.Args(p.PID), "stdio") })
	rig.Expect(t, "relays", len(relays), 1)
	box.Freeze(relays[0].PID)
	defer box.Kill(relays[0].PID)
	terminal.Type("this\r")
	terminal.AwaitText("got this")
	expectCount(t, terminal)
	rig.Expect(t, "connections", box.line.Connections(), 1)
}

func TestAttachingThroughAServerThatForwardsNothing(t *testing.T) {
	l := newLaptop(t)
	terminal := l.attachToCounter(l.add("box", "DisableForwarding yes"))
	terminal.Type("this\r")
	terminal.AwaitText("got this")
	expectCount(t, terminal)
}

// attached is what a view's host has last recorded.
func (m *machine) attached(view string) (attached bool) {
	records, err := journal.Read(m.Home.Session(m.View(view).SessionID()).Journal())
	m.Check(err)
	for _, r := range records {
		if r.Kind == board.RecordStatus {
			attached = r.Status.Attached
		}
	}
	return attached
}
