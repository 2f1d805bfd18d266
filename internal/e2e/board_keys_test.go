package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"muster/board"
	"muster/coordinator/api"
	"muster/internal/crash"
	"muster/internal/rig"
	"muster/internal/rig/script"
)

func TestBoardKeysOnARow(t *testing.T) {
	t.Parallel()
	r := rig.New(t)
	view := r.Idle(rig.Generic, "--name", "one")
	b := openBoard(r, 120, 30, "IDLE")
	for _, step := range []struct {
		keys, shows string
		holds       func(api.View) bool
	}{
		{"d", "DONE 1", func(v api.View) bool { return v.State == board.StateDone }},
		{"d", "IDLE 1", func(v api.View) bool { return v.State == board.StateIdle }},
		{"h", "HELD 1", func(v api.View) bool { return v.State == board.StateHeld }},
		{"h", "IDLE 1", func(v api.View) bool { return v.State == board.StateIdle }},
		{"p", "★", func(v api.View) bool { return v.Pinned }},
		{"r\x15日本語\r", "○ 日本語", func(v api.View) bool { return v.Name == "日本語" }},
		{"s", "Stop 日本語?", func(v api.View) bool { return v.AgentPID != 0 }},
		{"y", "■ 日本語", func(v api.View) bool { return v.State == board.StateStopped }},
		{"R", "○ 日本語", func(v api.View) bool { return v.AgentPID != 0 }},
		{"xy", "No sessions yet", func(v api.View) bool { return v.Archived }},
		{"A", "ARCHIVED 1", func(v api.View) bool { return v.Archived }},
		{"x", "IDLE 1", func(v api.View) bool { return !v.Archived }},
	} {
		b.Type(step.keys)
		b.AwaitText(step.shows)
		if v := r.View(view); !step.holds(v) {
			t.Fatalf("after %q the view is %+v", step.keys, v)
		}
	}
}

func TestBoardMovingFilteringAndHelp(t *testing.T) {
	t.Parallel()
	r := rig.New(t)
	for _, name := range []string{"alpha", "beta", "gamma"} {
		r.Idle(rig.Generic, "--name", name)
	}
	b := openBoard(r, 60, 15, "▸○ alpha")
	for _, step := range [][2]string{
		{"j", "▸○ beta"}, {"G", "▸○ gamma"}, {"k", "▸○ beta"}, {"g", "▸○ alpha"},
		{"NPage", "▸○ gamma"}, {"Up", "▸○ beta"}, {"PPage", "▸○ alpha"},
		{"\x1b[<0;5;6M", "▸○ gamma"}, {"\x1b[<64;5;6M", "▸○ beta"}, // a click, and the wheel
		{"Tab", "nothing needs you"},
		{"/gam\r", "1 of 1"}, {"Escape", "3 of 3"},
		{"z", "stand-in"}, {"z", "▸○ gamma"},
		{"?", "next row"}, {"Space", "write a follow-up"}, {"Escape", "? help"},
	} {
		b.Press(step[0])
		b.AwaitText(step[1])
	}
}

func TestBoardAnswersADialogWithoutAttaching(t *testing.T) {
	t.Parallel()
	r := rig.New(t)
	r.Script(script.Turn{Match: "risky", Permission: "npm test"})
	r.Idle(rig.Claude, "--name", "calm")
	b := openBoard(r, 120, 30, "▸○ calm")
	view := r.Must("new", "--agent", rig.Claude, "risky")
	b.AwaitText("1 needs you")
	b.Type("\t later")
	b.AwaitText("waits: a dialog is open", "Do you want to run npm test?")
	b.Press("Enter")
	b.AwaitText("+1")
	if approved := r.Texts(view, script.Approved); len(approved) > 0 {
		t.Fatalf("the follow-up approved %q", approved)
	}

	b.Type("i")
	b.AwaitText("answering")
	b.Press("Enter")
	b.AwaitText("? help")
	r.AwaitLog(view, script.Approved, 1)
	r.AwaitPrompts(view, "risky", "later")
}

func TestBoardTypesIntoThePreviewAndADraftHoldsTheQueue(t *testing.T) {
	t.Parallel()
	r := rig.New(t)
	view := r.Idle(rig.Claude)
	b := openBoard(r, 120, 30, "IDLE")
	b.Type("ihalf a sentence")
	b.AwaitText("typing into", "❯ half a sentence")
	b.Type("\x11 next")
	b.AwaitText("waits: there may be a draft")
	b.Press("Enter")
	b.AwaitText("+1")
	b.Type("i\r")
	r.AwaitPrompts(view, "half a sentence", "next")
}

func TestBoardInterruptPausesTheQueueUntilItIsReleased(t *testing.T) {
	t.Parallel()
	r := rig.New(t)
	view := heldInTurn(r, "job")
	b := openBoard(r, 120, 30, "WORKING")
	queueOnBoard(b, "commit and push")
	b.Type("d")
	b.AwaitText("is in the middle of a turn")
	b.Type("!")
	b.AwaitText("IDLE", "‖1")
	b.Type(" ")
	b.AwaitText("goes straight in")
	r.AwaitPrompts(view, "slow")
	b.Type("\x03u")
	r.AwaitPrompts(view, "slow", "commit and push")
}

func TestBoardSendsNow(t *testing.T) {
	t.Parallel()
	r := rig.New(t)
	view := heldInTurn(r, "job")
	b := openBoard(r, 120, 30, "WORKING")
	queueOnBoard(b, "patient")
	b.Type(" urgent")
	b.Press("C-s")
	r.AwaitPrompts(view, "slow", "urgent", "patient")
}

func TestBoardComposer(t *testing.T) {
	t.Parallel()
	r := rig.New(t)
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
	b.Type("typed there\r")
	b.AwaitText("Follow-up to", "begun --wait: typed there")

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
	t.Parallel()
	r := rig.New(t)
	r.Idle(rig.Generic)
	b := openBoard(r, 80, 24, "IDLE")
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
	t.Parallel()
	r := rig.New(t)
	view := r.Idle(rig.Claude)
	b := openBoard(r, 120, 30, "IDLE")
	b.Type(" !rm everything")
	b.AwaitText("sent as text")
	b.Type("\r /clear")
	b.AwaitText("runs as a command")
	b.Press("Enter")
	r.AwaitLog(view, script.Command, 1)
	if ran := r.Texts(view, script.Command); !slices.Equal(ran, []string{"/clear"}) {
		t.Errorf("the agent ran %q", ran)
	}
}

func TestBoardQueueTab(t *testing.T) {
	t.Parallel()
	r := rig.New(t)
	view := heldInTurn(r, "job")
	for _, text := range []string{"apple", "berry", "cherry"} {
		r.Must("send", view, text)
	}
	b := openBoard(r, 120, 30, "+3")
	for _, step := range [][2]string{
		{"]", "▸  1 apple"}, {"J", "▸  2 apple"}, {"J", "▸  3 apple"}, {"K", "▸  2 apple"},
		{"e pie\r", "▸  2 apple pie"}, {"kx", "dropped on request"},
	} {
		b.Type(step[0])
		b.AwaitText(step[1])
	}
	r.Release("go")
	r.AwaitPrompts(view, "slow", "apple pie", "cherry")
	b.AwaitText("✓ apple pie", "✓ cherry")
}

func TestBoardResendsAnUnknownFollowUp(t *testing.T) {
	t.Parallel()
	r := rig.New(t)
	view := r.Idle(rig.Generic)
	b := openBoard(r, 120, 30, "IDLE")
	r.Arm(crash.AfterAccept)
	queueOnBoard(b, "in doubt")
	b.AwaitText("NEEDS YOU", "may not have")
	b.Type("]r")
	b.AwaitText("the agent gets it twice")
	b.Type("y")
	r.AwaitPrompts(view, "in doubt")
}

func TestBoardScrollsAndSearchesAHistory(t *testing.T) {
	t.Parallel()
	r := rig.New(t)
	r.Must("new", "--", "sh", "-c", `i=0; while [ $i -lt 500 ]; do echo "entry $i."; i=$((i+1)); done; read line`)
	b := openBoard(r, 120, 30, "entry 499.")
	b.Type("b")
	b.AwaitText("of 500")
	b.Type("g")
	b.AwaitText("entry 0.")
	b.Type("/77.\r")
	for match := 4; match >= 3; match-- {
		b.AwaitText(fmt.Sprintf("entry %d77.", match), fmt.Sprintf("match %d of 5", match+1))
		b.Type("n")
	}
	b.Press("Escape")
	b.AwaitText("entry 499.")
}
