package work

import (
	"slices"
	"strconv"
	"strings"
	"testing"

	"muster/board"
	"muster/coordinator/api"
	"muster/internal/home"
	"muster/internal/testing/rig"
	"muster/internal/testing/rig/script"
)

const correction = "could not accept your report"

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
	expect(w, "revision", w.Item(item).RowVersion, before.RowVersion)
	expect(w, "an event", slices.ContainsFunc(w.events(item, "report"), func(e board.Event) bool { return e.Refused == board.StaleRun }), true)
}

func TestABadReportEarnsACorrectionThatSaysWhy(t *testing.T) {
	inBothDialects(t, func(w world) {
		oversized := encode(board.Report{Outcome: board.OutcomeSuccess, Summary: strings.Repeat("長", board.MaxReportBytes/2)})
		w.Script(
			once(reports(board.RoleImplement, `{"outcome": "great"}`)),
			once(reports(board.RoleImplement, oversized)),
			implements("touch file"),
		)
		it := w.AwaitPhase(w.AddOneshot("Write"), board.PhaseAccepted)
		w.ExpectRuns(it, "implement succeeded")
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
	it := w.AwaitPhase(w.AddOneshot("Write"), board.PhaseEscalated)
	w.ExpectRuns(it, "implement failed", "implement failed")
	expect(w, "prompts", len(w.Prompts(it.Runs[0].View.String())), 1+board.MaxCorrections)
	w.expectIn("reason", it.Reason, "there was no report", "no lead")
}

func TestAnUnreadableReviewIsNeverAPass(t *testing.T) {
	w := inRepository(t, rig.Claude)
	w.Script(implements("touch file"), reports(board.RoleReview, `{"summary": "LGTM", "findings": [`))
	it := w.AwaitPhase(w.AddItem("Write"), board.PhaseEscalated)
	w.ExpectRuns(it, "implement succeeded", "review failed", "review failed", "review failed")
	w.expectIn("reason", it.Reason, "review could not be done", "not the JSON object")
}

func TestACyclicPlanEscalates(t *testing.T) {
	w := inRepository(t, rig.Generic)
	w.Script(plans(part("hen", "egg"), part("egg", "hen")))
	it := w.AwaitPhase(w.AddItem("Write", "--workflow", "planned"), board.PhaseEscalated)
	w.ExpectRuns(it, "plan failed")
	w.expectIn("reason", it.Reason, "cycle")
}

func TestAReplacedRunsReportChangesNothing(t *testing.T) {
	w := inRepository(t, rig.Generic)
	w.Script(when("New goal", held("second", implements("touch new"))), held(never, implements("touch old")), reviews())
	item := w.AddItem("Write")
	first := w.AwaitHeld(item, "implement", 1)
	stale := w.Item(item).RowVersion
	w.Must("work", "edit", item, "--goal", "New goal")
	w.AwaitHeld(item, "implement", 2)
	w.expectStale(item, first)
	w.expectRefusal(board.VersionConflict, "work", "edit", item, "--goal", "Lost", "--revision", strconv.FormatInt(stale, 10))
	w.expectRefusal(board.StaleRun, "send", first.View.String(), "hello")
	expect(w, "the first agent", w.View(first.View.String()).AgentPID, 0)

	w.Release("second")
	it := w.AwaitPhase(item, board.PhaseAccepted)
	w.ExpectRuns(it, "implement replaced", "implement succeeded", "review succeeded")
	expect(w, "generation", w.action(it, "implement").Generation, 2)
}

func TestNoResultCountsAfterACancel(t *testing.T) {
	w := inRepository(t, rig.Generic)
	w.Script(when("Checked", implements("touch file")), held(never, implements("echo '"+success+"' | muster report; echo half >file")))
	writing, checking := w.AddOneshot("Written", "--merge"), w.AddOneshot("Checked", "--merge", "--check", w.Pausing("check"))
	run, check, base := w.AwaitHeld(writing, "implement", 1), w.AwaitPausing("check", 1), w.Git("rev-parse", "main")
	agent := w.View(run.View.String()).AgentPID

	expect(w, "work cancel", w.Must("work", "cancel", writing, checking), "w1 is cancelled\nw2 is cancelled")
	expect(w, "the agent lives", rig.Alive(agent), false)
	w.Let("check")
	w.AwaitExit(check)
	w.expectStale(writing, run)
	w.ExpectRuns(w.Item(writing), "implement cancelled")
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
	item := w.AddItem("Store it")
	w.expectIn("reason", w.AwaitPhase(item, board.PhaseEscalated).Reason, "Which database?")
	w.expectRefusal(board.NotFound, "work", "retry", item, "nothing")
	w.Must("work", "retry", item, "implement", "Use SQLite")
	it := w.AwaitPhase(item, board.PhaseAccepted)
	w.ExpectRuns(it, "implement blocked", "implement succeeded", "review succeeded")
	w.expectIn("brief", w.Brief(it.Runs[1]), "You asked: Which database?")
	w.expectIn("the review's brief", w.Brief(it.Runs[2]), "The answer: Use SQLite")
}
