package e2e

import (
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"muster/board"
	"muster/coordinator/api"
	"muster/internal/testing/rig"
	"muster/internal/testing/rig/script"
)

func TestMain(m *testing.M) {
	rig.RaiseParallelism()
	rig.Main(m)
}

// aWhile outlasts the rig's quiet, settle and back-off times several times over.
const aWhile = 800 * time.Millisecond

// Short names for what most tests use of the rig.
var (
	parallelRig   = rig.Parallel
	expectRefusal = (*rig.Rig).ExpectRefusal
	converse      = (*rig.Rig).Converse
	drains        = (*rig.Rig).AwaitDrained
	putFile       = (*rig.Rig).Write
	fileText      = (*rig.Rig).Read
)

func inBothDialects(t *testing.T, test func(r *rig.Rig, agent string)) {
	rig.InBothDialects(t, func(t *testing.T, agent string) { test(rig.Parallel(t), agent) })
}

func expect[T any](r *rig.Rig, what string, got, want T) {
	r.T.Helper()
	rig.Expect(r.T, what, got, want)
}

func expectIn(r *rig.Rig, what, got, part string) {
	r.T.Helper()
	rig.ExpectIn(r.T, what, got, part)
}

// expectNo fails if the stand-in has logged any of the kinds.
func expectNo(r *rig.Rig, view string, kinds ...script.Kind) {
	r.T.Helper()
	for _, e := range r.Log(view, kinds...) {
		r.T.Fatalf("the agent logged %s %q", e.Kind, e.Text)
	}
}

// longTask is a prompt whose turn lasts until the test releases [finish].
const (
	longTask                = "a long task"
	finish   script.Barrier = "finish"
)

// midTurn starts an agent on [longTask], and returns once muster has its receipt.
func midTurn(r *rig.Rig, agent string, more ...script.Turn) (view string) {
	r.T.Helper()
	r.Script(append(more, script.Turn{Match: longTask, Hold: finish})...)
	view = r.Must("new", "--agent", agent)
	r.Must("send", view, longTask, "--wait", "confirmed")
	r.AwaitLog(view, script.Held, 1)
	return view
}

// waitsBecause shows that a message stays queued, with the reason, and that
// nothing of it is typed.
func waitsBecause(r *rig.Rig, view, message, reason string) {
	r.T.Helper()
	m := r.AwaitMessage(view, message, "waits because "+reason, func(m api.Message) bool { return strings.Contains(m.Reason, reason) })
	r.Stays(aWhile, "nothing of "+message+" is typed", func() bool { return !strings.Contains(r.Received(view), m.Text) })
	expect(r, "stage", r.Message(view, message).Stage, board.Queued)
}

// attachTo returns a terminal once it shows the stand-in, ready for keys.
func attachTo(r *rig.Rig, view string) *rig.Terminal {
	r.T.Helper()
	terminal := r.Terminal(80, 24, "attach", view)
	terminal.AwaitText("The stand-in is ready.", "stand-in 80x24")
	return terminal
}

func detachFrom(r *rig.Rig, terminal *rig.Terminal) {
	r.T.Helper()
	terminal.Press("C-q")
	expect(r, "exit code after a detach", terminal.Exit(), 0)
}

func awaitEvent(r *rig.Rig, view string, kind board.Kind, refused board.Code) {
	r.T.Helper()
	r.Await("the event "+string(kind)+" "+string(refused), func() bool {
		return slices.ContainsFunc(r.Events(view), func(e board.Event) bool { return e.Kind == kind && e.Refused == refused })
	})
}

// trailOf is the kinds of a message's events.
func trailOf(r *rig.Rig, view, message string) string {
	var kinds []string
	for _, e := range r.Events(view) {
		if e.Message.String() == message {
			kinds = append(kinds, string(e.Kind))
		}
	}
	return strings.Join(kinds, " ")
}

// pidIn waits for a tool to write its pid.
func pidIn(r *rig.Rig, name string) (pid int) {
	r.T.Helper()
	r.Await("a pid in "+name, func() bool { pid, _ = strconv.Atoi(strings.TrimSpace(fileText(r, name))); return pid != 0 })
	return pid
}
