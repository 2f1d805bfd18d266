package e2e

import (
	"fmt"
	"strings"
	"syscall"
	"testing"

	"muster/board"
	"muster/host/vt"
	"muster/internal/testing/rig"
	"muster/internal/testing/rig/script"
)

func TestBoardKeysTypedBeforeTheHandoverReachTheSession(t *testing.T) {
	r, view, b := boardOnIdle(t, rig.Claude, 80, 24)

	// On the board these would mark it done, pin it, archive it and quit. One
	// key to a write spreads them over every moment of the handover.
	var want []string
	for round := range 5 {
		text := fmt.Sprintf("dpxyq %d %s", round, strings.Repeat("dpq.", 12)+"end")
		b.Type("\r" + text[:5])
		for _, key := range text[5:] {
			b.Type(string(key))
		}
		b.AwaitGone("Sessions")
		b.AwaitText(text)
		b.Press("Enter")
		want = append(want, text)
		r.AwaitPrompts(view, want...)
		b.Press("C-q")
		b.AwaitText("Sessions", "IDLE")
	}
	if v := r.View(view); v.State == board.StateDone || v.Pinned || v.Archived {
		t.Errorf("a key acted on the board: %+v", v)
	}

	// No reader is left behind to steal the next key.
	step(b, "p", "★")
}

func TestBoardDetachKeyBeforeTheHandover(t *testing.T) {
	r, view, b := boardOnIdle(t, rig.Claude, 80, 24)
	b.Type("\rhello\r\x11")
	r.AwaitPrompts(view, "hello")
	b.AwaitText("? help", "> hello")
	step(b, "p", "★")
}

func TestBoardLeavesTheTerminalAsItWas(t *testing.T) {
	t.Parallel()
	for name, leave := range map[string]func(*rig.Terminal) error{
		"q":       func(b *rig.Terminal) error { b.Type("q"); return nil },
		"SIGTERM": func(b *rig.Terminal) error { return b.Cmd.Process.Signal(syscall.SIGTERM) },
		"SIGTERM while attached": func(b *rig.Terminal) error {
			b.Press("Enter")
			b.Await("the session's modes", func(screen *vt.Terminal) bool { return screen.Modes().Focus })
			return b.Cmd.Process.Signal(syscall.SIGTERM)
		},
	} {
		t.Run(name, func(t *testing.T) {
			r, _, b := boardOnIdle(t, rig.Claude, 80, 24)
			var onBoard vt.Modes
			b.Await("the end of a frame", func(screen *vt.Terminal) bool {
				onBoard = screen.Modes()
				return !onBoard.Synchronized && onBoard.HideCursor
			})

			b.Press("Enter")
			b.Await("the session's modes", func(screen *vt.Terminal) bool { return screen.Modes().Focus })
			b.Resize(100, 30)
			b.AwaitText("stand-in 100x30")
			b.Press(`C-\`)
			b.Await("the board's modes, at the new size", func(screen *vt.Terminal) bool {
				modes := screen.Modes()
				modes.Graphemes = onBoard.Graphemes // agreed a moment after the first frame
				return modes == onBoard && strings.Contains(screen.Text()[29], "enter attach")
			})

			r.Check(leave(b))
			if code := b.Exit(); code != 0 || !b.Cooked() || b.Modes() != (vt.Modes{}) {
				t.Errorf("exit %d, cooked: %v, modes: %+v", code, b.Cooked(), b.Modes())
			}
		})
	}
}

func TestBoardComesBackWhenTheAttachedSessionEnds(t *testing.T) {
	r := parallelRig(t)
	r.Must("new", "--name", "once", "--", "sh", "-c", "echo waiting; read line")
	b := openBoard(r, 80, 24, "waiting")
	b.Press("Enter")
	b.AwaitGone("Sessions")
	b.Press("Enter")
	b.AwaitText("■ once", "last screen")
	b.Press("Enter")
	b.AwaitText("resume it to run its command again")
}

func TestBoardAttachResumesAStoppedAgent(t *testing.T) {
	r := parallelRig(t)
	view := r.Idle(rig.Generic)
	r.Must("stop", view)
	b := openBoard(r, 90, 24, "■")
	b.Press("Enter")
	b.AwaitText("stand-in 90x24")
	r.AwaitLog(view, script.Started, 2)
}

func TestBoardFindsTextThatWraps(t *testing.T) {
	r := parallelRig(t)
	view := r.Must("new", "--size", "20x5", "--", "sh", "-c", `printf '%017dneedle in hay\n%013dneedle in hay\n' 0 0; seq 100; read line`)
	r.AwaitScreen(view, "100")
	b := openBoard(r, 120, 24, "100")
	step(b, "fneedle in", "match 2 of 2: needle in", "000nee")
	step(b, "\rq", "enter attach")
	r.Must("stop", view)
	b.AwaitText("last screen")
	step(b, "fneedle in", "match 2 of 2: needle in")
}

func TestBoardOpensAShellInTheRowsDirectory(t *testing.T) {
	r := parallelRig(t)
	r.Idle(rig.Generic, "--dir", r.Mkdir("else where"))
	b := openBoard(r, 200, 24, "IDLE")
	b.Type("t")
	b.AwaitGone("IDLE")
	step(b, `echo "[${PWD##*/}]"`+"\r", "[else where]")
	step(b, "exit 3\r", "? help")
	step(b, "p", "★")
}

func TestBoardSuspends(t *testing.T) {
	r := parallelRig(t)
	r.Idle(rig.Generic)
	b := r.TerminalFor(r.Program("sh", "-i"), 80, 24)
	step(b, `printf '\033]2;my shell\007'; muster`+"\r", "IDLE")
	step(b, "\x1a", "Stopped")
	b.Look(func(screen *vt.Terminal) { expect(r, "title", screen.Title(), "my shell") })
	expect(r, "modes", b.Modes(), vt.Modes{})
	step(b, "echo $((6*7))x\r", "42x")
	step(b, "fg; echo \"status $?\"\r", "IDLE")
	step(b, "p", "★")
	step(b, "q", "status 0")
	b.Look(func(screen *vt.Terminal) { expect(r, "title", screen.Title(), "my shell") })
	b.Type("exit\r")
	expect(r, "exit code", b.Exit(), 0)
}
