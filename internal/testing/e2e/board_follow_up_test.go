package e2e

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"muster/internal/crash"
	"muster/internal/testing/rig"
	"muster/internal/testing/rig/script"
)

func TestBoardTypesIntoThePreviewAndADraftHoldsTheQueue(t *testing.T) {
	r, view, b := boardOnIdle(t, rig.Claude, 120, 30)
	step(b, "ihalf a sentence", "typing into", "❯ half a sentence")
	step(b, "\x11 next", "waits: there may be a draft")
	b.Press("Enter")
	b.AwaitText("+1")
	b.Type("i\r")
	r.AwaitPrompts(view, "half a sentence", "next")
}

func TestBoardInterruptPausesTheQueueUntilItIsReleased(t *testing.T) {
	r, view, b := boardOnTurn(t, 120, 30)
	queueOnBoard(b, "commit and push")
	step(b, "d", "is in the middle of a turn")
	step(b, "!", "IDLE", "‖1")
	step(b, " ", "goes straight in")
	r.AwaitPrompts(view, "slow")
	b.Type("\x03u")
	r.AwaitPrompts(view, "slow", "commit and push")
}

func TestBoardSendsNow(t *testing.T) {
	r, view, b := boardOnTurn(t, 120, 30)
	queueOnBoard(b, "patient")
	b.Type(" urgent")
	b.Press("C-s")
	r.AwaitPrompts(view, "slow", "urgent", "patient")
}

func TestBoardComposer(t *testing.T) {
	r := parallelRig(t)
	r.Setenv("EDITOR", r.WriteProgram("editor", `echo "in the editor"; read line; echo "$1: $line" >> "$2"`)+" --wait")
	view := r.Idle(rig.Generic)
	b := openBoard(r, 120, 30, "IDLE")

	long := strings.Repeat("a\tpasted line\n", 300)
	b.Type(" one")
	b.Press("C-j", "t", "w", "o", "S-Enter")
	b.Paste(long)
	b.AwaitText("300 lines")
	b.Type("end\r")
	r.AwaitPrompts(view, "one\ntwo\n"+long+"end")

	b.Type(" begun ")
	b.Press("C-e")
	b.AwaitText("in the editor")
	step(b, "typed there\r", "Follow-up to", "begun --wait: typed there")

	b.Press("Escape")
	b.AwaitGone("Follow-up to")
	b.Type("q")
	b.Exit()
	b = openBoard(r, 120, 30, "✎")
	b.Type(" \r ")
	b.Press("Up", "Enter")
	r.AwaitPrompts(view, "one\ntwo\n"+long+"end", "begun --wait: typed there", "begun --wait: typed there")
}

func TestBoardDraftSurvivesAKill(t *testing.T) {
	r, _, b := boardOnIdle(t, rig.Generic, 80, 24)
	b.Type(" an open thought")
	r.Await("the draft on disk", func() bool {
		kept, _ := os.ReadFile(filepath.Join(r.Home.Dir, "board.json"))
		return strings.Contains(string(kept), "an open thought")
	})
	b.Kill()
	b = openBoard(r, 80, 24)
	b.Press("Space")
	b.AwaitText("an open thought")
}

func TestBoardLabelsACommand(t *testing.T) {
	r, view, b := boardOnIdle(t, rig.Claude, 120, 30)
	step(b, " !rm everything", "sent as text")
	step(b, "\r /clear", "runs as a command")
	b.Press("Enter")
	r.AwaitLog(view, script.Command, 1)
	if ran := r.Texts(view, script.Command); !slices.Equal(ran, []string{"/clear"}) {
		t.Errorf("the agent ran %q", ran)
	}
}

func TestBoardQueueTab(t *testing.T) {
	r := parallelRig(t)
	view := heldInTurn(r, "job")
	for _, text := range []string{"apple", "berry", "cherry"} {
		r.Must("send", view, text)
	}
	b := openBoard(r, 120, 30, "+3")
	for _, c := range [][2]string{
		{"]", "▸  1 apple"}, {"J", "▸  2 apple"}, {"J", "▸  3 apple"}, {"K", "▸  2 apple"},
		{"e pie\r", "▸  2 apple pie"}, {"kx", "dropped on request"},
	} {
		step(b, c[0], c[1])
	}
	r.Release("go")
	r.AwaitPrompts(view, "slow", "apple pie", "cherry")
	b.AwaitText("✓ apple pie", "✓ cherry")
}

func TestBoardResendsAnUnknownFollowUp(t *testing.T) {
	r, view, b := boardOnIdle(t, rig.Generic, 120, 30)
	r.Arm(crash.AfterAccept)
	queueOnBoard(b, "in doubt")
	b.AwaitText("NEEDS YOU", "may not have")
	step(b, "]r", "the agent gets it twice")
	b.Type("y")
	r.AwaitPrompts(view, "in doubt")
}

func TestBoardComposerKeepsItsTargetWhenRowsMove(t *testing.T) {
	r := parallelRig(t)
	first := heldInTurn(r, "first")
	second := r.Idle(rig.Claude, "--name", "second")

	b := openBoard(r, 120, 30, "▸● first")
	step(b, " meant for ", "Follow-up to first", "meant for")
	r.Must("send", second, "risky")
	r.Release("go")
	b.AwaitText("NEEDS YOU", "? second", "▸○ first", "goes straight in")
	b.Type("the first\r")
	r.AwaitPrompts(first, "slow", "meant for the first")
	r.AwaitPrompts(second, "risky")
}
