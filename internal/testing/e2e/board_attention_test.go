package e2e

import (
	"strings"
	"testing"

	"muster/board"
	"muster/coordinator/api"
	"muster/host/vt"
	"muster/internal/testing/rig"
	"muster/internal/testing/rig/script"
)

func TestBoardHopsToTheSessionsThatNeedThePerson(t *testing.T) {
	r := parallelRig(t)
	r.Script(script.Turn{Match: "one", Permission: "make one"}, script.Turn{Match: "two", Permission: "make two"})
	calm := r.Idle(rig.Claude, "--name", "calm")
	b := openBoard(r, 80, 24, "▸○ calm")
	first, second := r.Must("new", "--agent", rig.Claude, "one"), r.Must("new", "--agent", rig.Claude, "two")
	b.AwaitText("2 need you")
	step(b, "\r", "stand-in 80x24")
	step(b, "\x1d", "run make one?")
	b.AwaitGone("Sessions")
	b.Press("Enter")
	r.AwaitState(first, board.StateIdle)
	step(b, "\x1b[93;5u", "run make two?") // ctrl+] as the kitty protocol has it
	b.AwaitGone("Sessions")
	step(b, "\x1d", "? help", "nothing else needs you")
	expectNo(r, second, script.Approved)
	expect(r, "the key reached a session", strings.Contains(r.Received(calm), "\x1d"), false)
}

func TestBoardReportsItsStateAndRings(t *testing.T) {
	r := parallelRig(t)
	r.Set("notify.terminal", "osc")
	view := heldInTurn(r, "job")
	b := r.TerminalFor(r.Command(), 60, 15, func(screen *vt.Terminal) { _, _ = screen.Write([]byte("\x1b]2;mine\a")) })
	says := func(title string, sequences ...string) {
		b.Await("the title "+title, func(screen *vt.Terminal) bool { return screen.Title() == title })
		for _, sequence := range sequences {
			r.Await("the sequence "+sequence, func() bool { return strings.Contains(b.Output(), "\x1b]"+sequence) })
		}
	}
	says("muster: 1 working", "7501;state=working")
	r.Release("go")
	says("muster", "7501;state=idle", "9;muster: job: "+script.DefaultReply)
	b.AwaitText("•")
	b.Type("z")
	r.AwaitView(view, "read", func(v api.View) bool { return !v.Unread })
	r.Must("send", view, "risky")
	says("muster: 1 needs you", "7501;state=blocked:msg=MSBuZWVkcyB5b3U")
	b.Type("q")
	says("mine", "7501;state=clear")
}

func TestAnAttachedPersonHearsOfAnotherRow(t *testing.T) {
	r := parallelRig(t)
	r.Set("notify.terminal", "osc")
	r.Script(script.Turn{Match: "risky", Permission: "npm test"})
	calm, other := r.Idle(rig.Claude, "--name", "calm"), r.Idle(rig.Claude, "--name", "other")
	b := openBoard(r, 80, 24, "▸○ calm")
	b.Press("Enter")
	b.AwaitGone("IDLE")
	terminals := []*rig.Terminal{b, r.Terminal(80, 24, "attach", calm)}
	terminals[1].AwaitText("stand-in 80x24")
	step(b, "half a line", "half a line")
	terminals[1].AwaitText("half a line")
	before := b.Text()
	titled := func(title string) {
		for _, terminal := range terminals {
			terminal.Await("the title "+title, func(screen *vt.Terminal) bool { return screen.Title() == title })
			rig.Expect(t, "the screen", terminal.Text(), before)
		}
	}

	r.Must("send", other, "risky")
	titled("[other needs you] ✳ Claude Code")
	r.Must("answer", other, "deny")
	titled("✳ Claude Code")
	for _, terminal := range terminals {
		rig.Expect(t, "notifications", strings.Count(terminal.Output(), "\x1b]9;muster: other: approve Bash: npm test"), 1)
	}
}
