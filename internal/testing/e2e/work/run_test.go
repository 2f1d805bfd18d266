package work

import (
	"strings"
	"testing"

	"muster/board"
	"muster/coordinator/api"
	"muster/internal/testing/rig"
	"muster/internal/testing/rig/script"
)

func TestAnAgentMayReportAndExit(t *testing.T) {
	w := inRepository(t, rig.Generic)
	w.Unset("agents." + rig.Generic + ".resume")
	finishes := implements("touch file")
	finishes.Exit = true
	w.Script(once(script.Turn{Exit: true}), finishes)
	it := w.AwaitPhase(w.AddOneshot("Write", "--check", "test -e file"), board.PhaseAccepted)
	w.ExpectRuns(it, "implement failed", "implement succeeded")
	w.expectIn("the note of the Run that only exited", it.Runs[0].Note, "ended before its work did")
}

func TestAShellScriptCanBeTheAgent(t *testing.T) {
	w := inRepository(t, rig.Generic)
	w.Set("timing.start_grace", "200ms")
	// It takes its brief up to the closing line, so that none is left unread.
	w.Set("agents.mine.command", []string{w.WriteProgram("mine", `
		stty -icanon -echo; printf '\033[?2004hready> '
		sed '/your whole part is done/q' >/dev/null
		echo "$MUSTER_ROLE" >role
		echo '`+success+`' | muster report`)})
	w.Staff("mine")
	it := w.AwaitPhase(w.AddOneshot("Write", "--check", "grep -qx implement role"), board.PhaseAccepted)
	w.ExpectRuns(it, "implement succeeded")
}

func TestFollowUpsMoveToTheNextAttempt(t *testing.T) {
	w := inRepository(t, rig.Claude)
	w.Script(
		once(held("first", implements(""))),
		once(when("and tests", held(never, implements("")))),
		implements("touch file"),
	)
	item := w.AddOneshot("Write")
	view := w.AwaitHeld(item, "implement", 1).View.String()
	for _, verb := range []string{"done", "archive"} {
		w.expectRefusal(board.Busy, verb, view)
	}
	delivered := w.Must("send", view, "and tests")
	w.Must("send", view, "and docs")
	w.Release("first") // its report is void, because more was asked
	w.AwaitStage(view, delivered, board.Confirmed)
	w.Must("stop", view)

	it := w.AwaitPhase(item, board.PhaseAccepted)
	w.ExpectRuns(it, "implement failed", "implement succeeded")
	prompts := w.Prompts(it.Runs[1].View.String())
	w.expectIn("the second brief", prompts[0], "- and tests")
	w.expectNotIn("the second brief", prompts[0], "and docs")
	expect(w, "follow-ups", prompts[1:], []string{"and docs"})
}

func TestAnAgentCannotDecideForThePerson(t *testing.T) {
	w := inRepository(t, rig.Generic)
	w.Script(implements("touch file; for verb in approve done cancel merge archive; do muster work $verb w1; done; muster work edit w1 --check true"))
	it := w.AwaitPhase(w.AddOneshot("Write"), board.PhaseAccepted)
	expect(w, "refusals", strings.Count(w.Texts(it.Runs[0].View.String(), script.Ran)[0], "(forbidden)"), 6)
	expect(w, "a report from outside a Run", w.Pipe(success, "report").Code, 3)
}

func TestThePersonCanInterruptARunAndTypeIntoIt(t *testing.T) {
	w := inRepository(t, rig.Claude)
	w.Script(when("Also the docs", implements("touch docs")), held(never, implements("touch file")))
	item := w.AddOneshot("Write")
	view := w.AwaitHeld(item, "implement", 1).View.String()
	w.Must("interrupt", view)
	w.AwaitItem(item, "a word about the interrupt", func(it api.Item) bool { return strings.Contains(it.Reason, "interrupted") })
	terminal := w.Terminal(80, 24, "attach", view)
	terminal.AwaitText("stand-in 80x24")
	terminal.Type("Also the docs\r")
	it := w.AwaitPhase(item, board.PhaseAccepted)
	w.ExpectRuns(it, "implement succeeded")
	expect(w, "files", w.Git("diff", "--name-only", "main", it.Branch), "docs\nfile")
}

func TestFolderTrustShowsOnTheItemAndIsNeverAnswered(t *testing.T) {
	w := inRepository(t, rig.Claude)
	w.Opening(script.Opening{Trust: true})
	w.Script(implements("touch file"))
	item := w.AddOneshot("Write")
	it := w.AwaitItem(item, "the dialog", func(it api.Item) bool { return it.Standing == board.StandingNeedsYou })
	w.expectIn("reason", it.Reason, "trust")
	view := it.Runs[0].View.String()
	expect(w, "what was typed", len(w.Log(view, script.Approved, script.Discarded)), 0)
	w.Must("keys", view, "Down", "Enter")
	w.ExpectRuns(w.AwaitPhase(item, board.PhaseAccepted), "implement succeeded")
}

func TestAnAgentThatCannotStartEndsInOneQuestion(t *testing.T) {
	w := inRepository(t, rig.Claude)
	w.Opening(script.Opening{Die: "please log in"})
	it := w.AwaitPhase(w.AddOneshot("Write"), board.PhaseEscalated)
	w.expectIn("reason", it.Reason, "exited with status 1", "muster peek v2")
	w.expectIn("that screen", w.Must("peek", "v2"), "please log in")
}
