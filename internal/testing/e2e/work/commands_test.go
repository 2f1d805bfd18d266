package work

import (
	"encoding/json"
	"os"
	"slices"
	"strings"
	"testing"

	"muster/board"
	"muster/coordinator/api"
	"muster/internal/testing/rig"
)

func TestWrongUsageAndUnknownIDs(t *testing.T) {
	w := outsideGit(t, rig.Generic)
	item := w.Must("work", "add", "Write")
	for _, line := range []string{
		"work dance", "work add", "work add a b", "work add a --risk huge", "work add a --workflow agile", "work edit w1",
		"work wait w1", "work wait w1 --phase soon", "work say w1", "work retry w1", "work merge", "new --base main", "report now",
	} {
		w.expectExit(2, strings.Fields(line)...)
	}
	for _, line := range []string{"work show w9", "work show v1", "work diff w9", "work approve w9", "work wait w9 --phase done", "work brief r1", "events w9"} {
		w.expectRefusal(board.NotFound, strings.Fields(line)...)
	}
	w.expectRefusal(board.Invalid, "work", "add", " ")
	w.expectRefusal(board.Invalid, "work", "edit", item, "--goal", "\xff")
	w.expectRefusal(board.Invalid, "work", "merge", item)
	w.expectRefusal(board.TooLarge, "work", "add", strings.Repeat("long ", board.MaxTitleLength))
	expect(w, "items", len(rig.JSON[[]struct{}](w.Rig, "work", "ls")[0]), 1)
}

func TestAnItemAsScriptsAndShellsSeeIt(t *testing.T) {
	w := inRepository(t, rig.Generic)
	expect(w, "no items", w.Must("work", "ls", "--json"), "[]")
	added := w.Pipe("From\nstdin", "work", "add", "Paint \x1b[31mit", "--goal", "-", "--criterion", "red, not blue", "--workflow", "oneshot", "--json")
	var fields map[string]json.RawMessage
	w.Check(json.Unmarshal([]byte(added.Stdout), &fields))
	for name, want := range map[string]string{
		"id": `"w1"`, "goal": `"From\nstdin"`, "criteria": `["red, not blue"]`, "phase": `"draft"`, "reason": `""`,
		"workflow": `"reviewed"`, "risk": `"medium"`, "actions": "[]", "runs": "[]", "findings": "[]", "conversation": "[]",
	} {
		expect(w, name, string(fields[name]), want)
	}
	w.expectNotIn("what a person is shown", w.Must("work", "show", "w1")+w.Must("work", "ls")+w.Must("events", "w1"), "\x1b")
	w.expectIn("events", w.Must("events", "w1"), "work_add")
	for _, line := range []string{"work show", "work cancel w1", "work add x --after", "events"} {
		w.expectIn("completion of "+line, w.Must(append(strings.Fields("__complete "+line), "")...), "w1\tPaint it, draft")
	}
}

func TestWaitDescribesARunsViewAsListsDo(t *testing.T) {
	w := inRepository(t, rig.Generic)
	w.Script(implements("touch file"))
	view := w.AwaitPhase(w.AddOneshot("Write"), board.PhaseAccepted).Runs[0].View.String()
	listed := rig.JSON[[]api.View](w.Rig, "ls")[0][0]
	expect(w, "listed as ended", listed.RunEnded, true)
	expect(w, "ended", rig.JSON[api.View](w.Rig, "wait", view, "--state", string(listed.State))[0].RunEnded, true)
}

func TestTheSettingsOfWorkInAWindowsFileAndMisspelt(t *testing.T) {
	w := inRepository(t, rig.Generic)
	settings := "\ufeff[work]\r\nmax_runs = 2\r\n[work.roles]\r\nimplement = []\r\n"
	w.Check(os.WriteFile(w.Home.Config, []byte(settings), 0o600))
	w.expectWaiting(w.AddOneshot("Write"), "no agent for the implement role")
	w.Check(os.WriteFile(w.Home.Config, []byte(strings.Replace(settings, "max_runs", "max_rusn", 1)), 0o600))
	w.expectIn("the mistake", w.Run("work", "ls").Stderr, "config.toml:2", "max_runs")
}

func TestWorkShowWrapsInANarrowTerminal(t *testing.T) {
	w := inRepository(t, rig.Generic)
	long := strings.Repeat("長い text ", 12)
	w.Script(implements("touch file"), reviews(board.Finding{Severity: board.Advisory, Note: long + "last-word"}))
	w.AwaitPhase(w.AddItem("Write", "--goal", long+"goal-end", "--criterion", long+"criterion-end", "--check", "true"), board.PhaseAccepted)
	terminal := w.Terminal(50, 60, "work", "show", "w1")
	terminal.AwaitText("ready to merge", "goal-end", "criterion-end", "last-word", "r2  review")
	_, sections, _ := strings.Cut(terminal.Text(), "\nGoal\n")
	for line := range strings.Lines(sections) {
		if title := strings.TrimSpace(line); !slices.Contains([]string{"", "Criteria", "Actions", "Checks", "Findings", "Runs"}, title) {
			expect(w, "the indent of "+line, strings.HasPrefix(line, "  "), true)
		}
	}
}

func TestWordsThatCouldPassForOthers(t *testing.T) {
	w := outsideGit(t, rig.Generic)
	view := w.Must("new", "--", "cat")
	w.expectRefusal(board.NotFound, "events", "") // an unset variable, and not a wish for all
	for _, line := range []string{"help dance", "help work dance", "fork " + view + " --accept", "work add a --priority 0x10"} {
		w.expectExit(2, strings.Fields(line)...)
	}
	w.expectIn("help", w.Must("help", "work", "add"), "muster work add [TITLE]")
	w.expectIn("no history", w.Must("peek", view, "--history", "--json"), `"history":[]`)
	w.expectNotIn("history unasked", w.Must("peek", view, "--json"), "history")
	for text, want := range map[string]int{"010": 10, "08": 8, "-3": -3} {
		expect(w, "priority "+text, rig.JSON[api.Item](w.Rig, "work", "add", "Write", "--priority", text)[0].Priority, want)
	}
}

func TestRemarksAndFindingsPastTheirLimitsAreRefused(t *testing.T) {
	w := inRepository(t, rig.Generic)
	w.Script(implements("touch file"))
	item := w.AddOneshot("Write")
	before := w.AwaitPhase(item, board.PhaseAccepted)
	w.expectRefusal(board.TooLarge, "work", "say", item, strings.Repeat("x", board.MaxRemarkBytes+1))
	comments := slices.Repeat([]string{"file:1", "No."}, board.MaxFindings+1)
	w.expectRefusal(board.TooLarge, append([]string{"comment", item}, comments...)...)
	after := w.Item(item)
	expect(w, "conversation", after.Conversation, before.Conversation)
	expect(w, "findings", after.Findings, before.Findings)
}
