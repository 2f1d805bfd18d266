package work

import (
	"slices"
	"strconv"
	"strings"
	"testing"

	"muster/board"
	"muster/coordinator/api"
	"muster/internal/home"
	"muster/internal/rig"
	"muster/internal/rig/script"
)

const correction = "could not accept your report"

func reports(role board.Role, text string) script.Turn { return script.Turn{Role: role, Report: text} }

// reportFrom hands in a report as a process that a Run has left behind would.
func (w world) reportFrom(run api.Run, text string) rig.Result {
	w.T.Helper()
	cmd := w.Command("report")
	cmd.Env, cmd.Stdin = append(cmd.Env, home.EnvView+"="+run.View.String()), strings.NewReader(text)
	return w.Start(cmd).Wait()
}

// expectStale shows that a Run's report is refused, leaves an event, and changes nothing.
func (w world) expectStale(item string, run api.Run) {
	w.T.Helper()
	before, result := w.Item(item), w.reportFrom(run, success)
	expect(w, "exit code", result.Code, 3)
	w.expectIn("the refusal", result.Stderr, "(stale_run)")
	expect(w, "revision", w.Item(item).Revision, before.Revision)
	expect(w, "an event", slices.ContainsFunc(w.events(item, "report"), func(e board.Event) bool { return e.Refused == board.StaleRun }), true)
}

func TestABadReportEarnsACorrectionThatSaysWhy(t *testing.T) {
	inBothDialects(t, func(w world) {
		oversized := encode(board.Report{Outcome: board.OutcomeSuccess, Summary: strings.Repeat("長", board.MaxReportBytes/2)})
		w.Script(
			once(reports(board.RoleImplement, `{"outcome": "great"}`)),
			once(reports(board.RoleImplement, oversized)),
			implements(""),
		)
		it := w.AwaitPhase(w.quick("Write"), board.PhaseAccepted)
		w.expectRuns(it, "implement succeeded")
		prompts := w.Prompts(it.Runs[0].View.String())
		expect(w, "prompts", len(prompts), 3)
		w.expectIn("the first correction", prompts[1], correction, `"outcome" must be`)
		w.expectIn("the second correction", prompts[2], correction, "64 KiB")
		// muster cannot read a custom agent's reply, and a built-in one would have to ask leave to run a command.
		for _, prompt := range prompts {
			expect(w, "it is told to run muster report", strings.Contains(prompt, "`muster report`"), it.Runs[0].Agent == rig.Generic)
			expect(w, "it is told to end its reply with one", strings.Contains(prompt, "End your last reply"), it.Runs[0].Agent == rig.Claude)
		}
	})
}

func TestAMissingReportIsNeverASuccess(t *testing.T) {
	w := inRepository(t, rig.Claude)
	w.Set("work.roles.lead", []string{})
	w.Set("work.promote", false)
	w.Script(script.Turn{Reply: "All done, and all tests pass."})
	it := w.AwaitPhase(w.quick("Write"), board.PhaseEscalated)
	w.expectRuns(it, "implement failed", "implement failed")
	expect(w, "prompts", len(w.Prompts(it.Runs[0].View.String())), 1+board.MaxCorrections)
	w.expectIn("reason", it.Reason, "there was no report", "no lead")
}

func TestAnUnreadableReviewIsNeverAPass(t *testing.T) {
	w := inRepository(t, rig.Claude)
	w.Script(implements("touch file"), reports(board.RoleReview, `{"summary": "LGTM", "findings": [`))
	it := w.AwaitPhase(w.start("Write"), board.PhaseEscalated)
	w.expectRuns(it, "implement succeeded", "review failed", "review failed", "review failed")
	w.expectIn("reason", it.Reason, "review could not be done", "not the JSON object")
}

func TestACyclicPlanEscalates(t *testing.T) {
	w := inRepository(t, rig.Generic)
	w.Script(plans(part("hen", "egg"), part("egg", "hen")))
	it := w.AwaitPhase(w.start("Write", "--workflow", "planned"), board.PhaseEscalated)
	w.expectRuns(it, "plan failed")
	w.expectIn("reason", it.Reason, "cycle")
}

func TestAnAgentMayReportAndExit(t *testing.T) {
	w := inRepository(t, rig.Generic)
	w.Unset("agents." + rig.Generic + ".resume")
	finishes := implements("touch file")
	finishes.Exit = true
	w.Script(once(script.Turn{Exit: true}), finishes)
	it := w.AwaitPhase(w.quick("Write", "--check", "test -e file"), board.PhaseAccepted)
	w.expectRuns(it, "implement failed", "implement succeeded")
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
	it := w.AwaitPhase(w.quick("Write", "--check", "grep -qx implement role"), board.PhaseAccepted)
	w.expectRuns(it, "implement succeeded")
}

func TestAReplacedRunsReportChangesNothing(t *testing.T) {
	w := inRepository(t, rig.Generic)
	w.Script(when("New goal", held("second", implements("touch new"))), held(never, implements("touch old")), reviews())
	item := w.start("Write")
	first := w.AwaitHeld(item, "implement", 1)
	stale := w.Item(item).Revision
	w.Must("work", "edit", item, "--goal", "New goal")
	w.AwaitHeld(item, "implement", 2)
	w.expectStale(item, first)
	w.expectRefusal(board.RevisionConflict, "work", "edit", item, "--goal", "Lost", "--revision", strconv.FormatInt(stale, 10))
	w.expectRefusal(board.StaleRun, "send", first.View.String(), "hello")
	expect(w, "the first agent", w.View(first.View.String()).AgentPID, 0)

	w.Release("second")
	it := w.AwaitPhase(item, board.PhaseAccepted)
	w.expectRuns(it, "implement replaced", "implement succeeded", "review succeeded")
	expect(w, "generation", w.action(it, "implement").Generation, 2)
}

func TestNoResultCountsAfterACancel(t *testing.T) {
	w := inRepository(t, rig.Generic)
	w.Script(when("Checked", implements("touch file")), held(never, implements("echo '"+success+"' | muster report; echo half >file")))
	writing, checking := w.quick("Written", "--merge"), w.quick("Checked", "--merge", "--check", w.pausing("check"))
	run, check, base := w.AwaitHeld(writing, "implement", 1), w.awaitPausing("check", 1), w.Git("rev-parse", "main")
	agent := w.View(run.View.String()).AgentPID

	expect(w, "work cancel", w.Must("work", "cancel", writing, checking), "w1 is cancelled\nw2 is cancelled")
	expect(w, "the agent lives", rig.Alive(agent), false)
	w.let("check")
	w.AwaitExit(check)
	w.expectStale(writing, run)
	w.expectRuns(w.Item(writing), "implement cancelled")
	expect(w, "what it had written", w.Git("show", w.Item(writing).Branch+":file"), "half")
	for _, verb := range []string{"approve", "merge", "done"} {
		w.expectRefusal(board.ManualFence, "work", verb, checking)
	}
	w.expectIn("work wait", w.expectExit(1, "work", "wait", checking, "--phase", "accepted,done"), "w2 is cancelled")
	expect(w, "the base", w.Git("rev-parse", "main"), base)
}

func TestABlockedActionIsAnsweredByRetry(t *testing.T) {
	w := inRepository(t, rig.Claude)
	w.Script(when("Use SQLite", implements("touch db")), reviews(),
		reports(board.RoleImplement, `{"outcome": "blocked", "question": "Which database?"}`))
	item := w.start("Store it")
	w.expectIn("reason", w.AwaitPhase(item, board.PhaseEscalated).Reason, "Which database?")
	w.expectRefusal(board.NotFound, "work", "retry", item, "nothing")
	w.Must("work", "retry", item, "implement", "Use SQLite")
	it := w.AwaitPhase(item, board.PhaseAccepted)
	w.expectRuns(it, "implement blocked", "implement succeeded", "review succeeded")
	w.expectIn("brief", w.brief(it.Runs[1]), "You asked: Which database?")
	w.expectIn("the review's brief", w.brief(it.Runs[2]), "The answer: Use SQLite")
}

func TestFollowUpsMoveToTheNextAttempt(t *testing.T) {
	w := inRepository(t, rig.Claude)
	w.Script(
		once(held("first", implements(""))),
		once(when("and tests", held(never, implements("")))),
		implements("touch file"),
	)
	item := w.quick("Write")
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
	w.expectRuns(it, "implement failed", "implement succeeded")
	prompts := w.Prompts(it.Runs[1].View.String())
	w.expectIn("the second brief", prompts[0], "- and tests")
	w.expectNotIn("the second brief", prompts[0], "and docs")
	expect(w, "follow-ups", prompts[1:], []string{"and docs"})
}

func TestAnAgentCannotDecideForThePerson(t *testing.T) {
	w := inRepository(t, rig.Generic)
	w.Script(implements("for verb in approve done cancel merge archive; do muster work $verb w1; done; muster work edit w1 --check true"))
	it := w.AwaitPhase(w.quick("Write"), board.PhaseAccepted)
	expect(w, "refusals", strings.Count(w.Texts(it.Runs[0].View.String(), script.Ran)[0], "(forbidden)"), 6)
	expect(w, "a report from outside a Run", w.Pipe(success, "report").Code, 3)
}

func TestThePersonCanInterruptARunAndTypeIntoIt(t *testing.T) {
	w := inRepository(t, rig.Claude)
	w.Script(when("Also the docs", implements("touch docs")), held(never, implements("touch file")))
	item := w.quick("Write")
	view := w.AwaitHeld(item, "implement", 1).View.String()
	w.Must("interrupt", view)
	w.AwaitItem(item, "a word about the interrupt", func(it api.Item) bool { return strings.Contains(it.Reason, "interrupted") })
	terminal := w.Terminal(80, 24, "attach", view)
	terminal.AwaitText("stand-in 80x24")
	terminal.Type("Also the docs\r")
	it := w.AwaitPhase(item, board.PhaseAccepted)
	w.expectRuns(it, "implement succeeded")
	expect(w, "files", w.Git("diff", "--name-only", "main", it.Branch), "docs\nfile")
}

func TestFolderTrustShowsOnTheItemAndIsNeverAnswered(t *testing.T) {
	w := inRepository(t, rig.Claude)
	w.Opening(script.Opening{Trust: true})
	w.Script(implements("touch file"))
	item := w.quick("Write")
	it := w.AwaitItem(item, "the dialog", func(it api.Item) bool { return it.Standing == board.StandingNeedsYou })
	w.expectIn("reason", it.Reason, "trust")
	view := it.Runs[0].View.String()
	expect(w, "what was typed", len(w.Log(view, script.Approved, script.Discarded)), 0)
	w.Must("keys", view, "Down", "Enter")
	w.expectRuns(w.AwaitPhase(item, board.PhaseAccepted), "implement succeeded")
}

func TestAnAgentThatCannotStartEndsInOneQuestion(t *testing.T) {
	w := inRepository(t, rig.Claude)
	w.Opening(script.Opening{Die: "please log in"})
	it := w.AwaitPhase(w.quick("Write"), board.PhaseEscalated)
	w.expectIn("reason", it.Reason, "exited with status 1", "muster peek v2")
	w.expectIn("that screen", w.Must("peek", "v2"), "please log in")
}
