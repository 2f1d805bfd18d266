package e2e

import (
	"fmt"
	"strings"
	"testing"

	"muster/board"
	"muster/coordinator/api"
	"muster/host/vt"
	"muster/internal/testing/rig"
	"muster/internal/testing/rig/script"
)

func TestBoardKeysOnARow(t *testing.T) {
	r := parallelRig(t)
	view := r.Idle(rig.Generic, "--name", "one")
	b := openBoard(r, 120, 30, "IDLE")
	for _, c := range []struct {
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
		step(b, c.keys, c.shows)
		if v := r.View(view); !c.holds(v) {
			t.Fatalf("after %q the view is %+v", c.keys, v)
		}
	}
}

func TestBoardMovingFilteringAndHelp(t *testing.T) {
	r := parallelRig(t)
	for _, name := range []string{"alpha", "beta", "gamma"} {
		r.Idle(rig.Generic, "--name", name)
	}
	b := openBoard(r, 60, 15, "▸○ alpha")
	for _, c := range [][2]string{
		{"j", "▸○ beta"}, {"G", "▸○ gamma"}, {"k", "▸○ beta"}, {"g", "▸○ alpha"},
		{"NPage", "▸○ gamma"}, {"Up", "▸○ beta"}, {"PPage", "▸○ alpha"},
		{"\x1b[<0;5;6M", "▸○ gamma"}, {"\x1b[<64;5;6M", "▸○ beta"}, // a click, and the wheel
		{"Tab", "nothing needs you"},
		{"/gam\r", "1 of 1"}, {"Escape", "3 of 3"},
		{"z", "stand-in"}, {"z", "▸○ gamma"},
		{"?", "write a follow-up"}, {"Space", "A archived"}, {"/pager\r", "in your git pager"}, {"Escape", "? help"},
		{":zoom\r", "stand-in"},
	} {
		b.Press(c[0])
		b.AwaitText(c[1])
	}
}

func TestBoardAnswersADialogWithoutAttaching(t *testing.T) {
	r := parallelRig(t)
	r.Script(script.Turn{Match: "risky", Permission: "npm test"})
	r.Idle(rig.Claude, "--name", "calm")
	b := openBoard(r, 120, 30, "▸○ calm")
	view := r.Must("new", "--agent", rig.Claude, "risky")
	b.AwaitText("1 needs you")
	step(b, "\t later", "waits: a dialog is open", "Do you want to run npm test?")
	b.Press("Enter")
	b.AwaitText("+1")
	if approved := r.Texts(view, script.Approved); len(approved) > 0 {
		t.Fatalf("the follow-up approved %q", approved)
	}

	step(b, "i", "answering")
	step(b, "\rdo x quickly", "Follow-up to", "do x quickly") // as keys: done, archive and quit
	b.Press("Enter")
	r.AwaitLog(view, script.Approved, 1)
	r.AwaitPrompts(view, "risky", "later", "do x quickly")
}

func TestBoardScrollsAndSearchesAHistory(t *testing.T) {
	r := parallelRig(t)
	r.Must("new", "--", "sh", "-c", `i=0; while [ $i -lt 500 ]; do echo "entry $i."; i=$((i+1)); done; read line`)
	b := openBoard(r, 120, 30, "entry 499.")
	step(b, "b", "of 500")
	step(b, "g", "entry 0.")
	b.Type("/77.\r")
	for match := 4; match >= 3; match-- {
		b.AwaitText(fmt.Sprintf("entry %d77.", match), fmt.Sprintf("match %d of 5", match+1))
		b.Type("n")
	}
	b.Press("Escape")
	b.AwaitText("entry 499.")
}

func TestBoardActsOnSeveralRows(t *testing.T) {
	r := parallelRig(t)
	one, two, three := r.Idle(rig.Generic, "--name", "one"), r.Idle(rig.Generic, "--name", "two"), r.Idle(rig.Generic, "--name", "three")
	b := openBoard(r, 80, 24, "IDLE 3")
	step(b, "vjv rebase", "Follow-up to 2 rows", "one, three")
	b.Press("Enter")
	drains(r, one, "rebase")
	drains(r, three, "rebase")
	expect(r, "prompts of the row left out", len(r.Prompts(two)), 0)

	b.AwaitText("IDLE 3")
	step(b, "Vd", "DONE 3")
	step(b, "Vx", "Archive 3 rows?", "two: The agent")
	step(b, "y", "No sessions yet")
	step(b, "A", "ARCHIVED 3")
	step(b, "vvx", "ARCHIVED 1")
	step(b, "A", "DONE 2")
	expect(r, "the third is archived", r.View(three).Archived, true)
}

func TestBoardTakesThePersonsKeysAndTheme(t *testing.T) {
	r := parallelRig(t)
	r.Idle(rig.Generic)
	r.Set("board.theme", "light")
	r.Set("keys.view.done", []string{"ctrl+x"})
	b := r.TerminalFor(r.Command(), 160, 24, func(screen *vt.Terminal) { screen.SetColors("rgb:ffff/ffff/ffff", "rgb:0000/0000/0000") })
	b.AwaitText("ctrl+x done")
	step(b, "dp", "★", "IDLE")
	step(b, "\x18", "DONE")
	b.Await("the light accent", func(screen *vt.Terminal) bool { return strings.Contains(screen.Styled()[0], "38;5;55") })

	for key, mistake := range map[string]string{"keys.view.pin": `"j" is also the key of keys.list.down`, "keys.view.pinn": `unknown action; did you mean "pin"?`} {
		r.Set(key, []string{"j"})
		b := r.Terminal(300, 24)
		expect(r, "it opened", b.Exit() == 0, false)
		expectIn(r, "the mistake", b.Output(), "config.toml:6: "+key+": "+mistake)
		r.Unset(key)
	}
}
