package e2e

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"muster/board"
	"muster/host/vt"
	"muster/internal/testing/rig"
)

// mirrors waits until a terminal shows exactly the session's screen.
func mirrors(r *rig.Rig, terminal *rig.Terminal, view string) {
	r.T.Helper()
	r.Await("the terminal to show the session's screen", func() bool {
		return terminal.Text()+"\n" == r.Run("peek", view).Stdout
	})
}

func TestAttachRepaintsBashWithItsHistoryAndCursor(t *testing.T) {
	r := parallelRig(t)
	r.Setenv("PS1", "ready> ")
	first := r.Terminal(80, 24, "new", "--attach", "--", r.Need("bash"), "--norc")
	first.AwaitText("ready>")
	first.Type("seq 100; printf '\\033[1;32mgreen\\033[m 日本語\\n'\r")
	first.AwaitText("green 日本語\nready>")
	first.Type("echo half")
	first.Press("Left", "Left")
	detachFrom(r, first)
	first.AwaitText("[detached from v1]")

	second := r.Terminal(80, 24, "attach", "v1")
	second.Await("the screen, history and cursor", func(screen *vt.Terminal) bool {
		return screen.Line(23) == "ready> echo half" && screen.Cursor() == vt.Cursor{X: len("ready> echo ha"), Y: 23, Visible: true} &&
			screen.Cell(0, 22).Style.Bold() && slices.Contains(screen.History(false), "1")
	})
	mirrors(r, second, "v1")
	second.Type("--\r")
	second.AwaitText("\nha--lf\n")

	second.Type("exit\r")
	expect(r, "exit code", second.Exit(), 0)
	second.AwaitText("[v1 has ended]")
	r.AwaitState("v1", board.StateStopped)
}

func TestResizeReachesTheProgram(t *testing.T) {
	r := parallelRig(t)
	view := r.Idle(rig.Claude, "--size", "100x30")
	r.AwaitScreen(view, "stand-in 100x30")
	terminal := attachTo(r, view)
	for _, size := range []board.Size{{Cols: 200, Rows: 50}, {Cols: 40, Rows: 10}} {
		terminal.Resize(size.Cols, size.Rows)
		terminal.AwaitText(fmt.Sprintf("stand-in %dx%d", size.Cols, size.Rows))
		mirrors(r, terminal, view)
	}
	converse(r, view, "a resize is no draft")
}

func TestSeveralViewersShareASessionAndTheLastToTypeSetsItsSize(t *testing.T) {
	r := parallelRig(t)
	view := r.Idle(rig.Generic)
	small := attachTo(r, view)
	large := r.Terminal(120, 40, "attach", view)
	large.AwaitText("stand-in 120x40")

	small.Type("from one ")
	large.AwaitText("❯ from one", "stand-in 80x24")
	large.Type("and the other\r")
	small.AwaitText("> from one and the other")
	large.AwaitText("stand-in 120x40")

	detachFrom(r, large)
	small.AwaitText("stand-in 80x24")
	mirrors(r, small, view)
	drains(r, view, "from one and the other")
}

func TestKilledViewerLeavesTheSessionAlone(t *testing.T) {
	r := parallelRig(t)
	view := r.Idle(rig.Claude)
	before := r.View(view)
	attachTo(r, view).Kill()
	expect(r, "agent", converse(r, view, "hello").AgentPID, before.AgentPID)
}

func TestAttachNeedsNoCoordinatorOnceMade(t *testing.T) {
	r := parallelRig(t)
	view := r.Idle(rig.Claude)
	terminal := attachTo(r, view)
	r.Must("shutdown")
	terminal.Type("hello\r")
	r.AwaitPrompts(view, "hello")
	terminal.AwaitText("> hello")
	detachFrom(r, terminal)
}

func TestAttachDoesNotRunAnEndedCommandAgain(t *testing.T) {
	r := parallelRig(t)
	view := r.Must("new", "--", "true")
	r.AwaitState(view, board.StateStopped)
	terminal := r.Terminal(120, 24, "attach", view)
	expect(r, "exit code", terminal.Exit(), 3)
	terminal.AwaitText("has ended; resume it")
}

func TestVimSurvivesADetachAndAResize(t *testing.T) {
	r := parallelRig(t)
	view := r.Must("new", "--", r.Need("vim"), "-u", "NONE", "-i", "NONE", "-n", "-N", "notes.txt")
	first := r.Terminal(80, 24, "attach", view)
	first.AwaitText("\n~\n")
	first.Type("ifirst line\rsecond line")
	first.AwaitText("second line", "-- INSERT --")
	detachFrom(r, first)
	expect(r, "modes", first.Modes(), vt.Modes{})

	second := r.Terminal(100, 30, "attach", view)
	second.Await("vim, at the new size", func(screen *vt.Terminal) bool {
		return screen.Modes().AltScreen && screen.Line(1) == "second line" && strings.HasPrefix(screen.Line(29), "-- INSERT --")
	})
	mirrors(r, second, view)
	second.Press("Up", "!", "Escape")
	second.AwaitGone("-- INSERT --")
	second.Type(":wq\r")
	expect(r, "exit code", second.Exit(), 0)
	expect(r, "the file", fileText(r, "notes.txt"), "first line!\nsecond line\n")
}

func TestLessKeepsItsPlaceAcrossADetach(t *testing.T) {
	r := parallelRig(t)
	var text strings.Builder
	for n := 1; n <= 200; n++ {
		fmt.Fprintf(&text, "line %d\n", n)
	}
	topIs := func(terminal *rig.Terminal, line string) {
		terminal.Await(line+" at the top", func(screen *vt.Terminal) bool { return screen.Line(0) == line })
	}
	first := r.Terminal(80, 24, "new", "--attach", "--", r.Need("less"), putFile(r, "long.txt", text.String()))
	topIs(first, "line 1")
	first.Type("/line 120\r")
	topIs(first, "line 120")
	detachFrom(r, first)

	second := r.Terminal(80, 24, "attach", "v1")
	topIs(second, "line 120")
	mirrors(r, second, "v1")
	second.Press("Up")
	topIs(second, "line 119")
	second.Press("q")
	expect(r, "exit code", second.Exit(), 0)
}
