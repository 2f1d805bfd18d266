package work

import (
	"strings"
	"testing"

	"muster/board"
	"muster/coordinator/api"
	"muster/host/vt"
	"muster/internal/testing/rig"
	"muster/internal/testing/rig/script"
)

func asks(role board.Role, question string) script.Turn {
	return reports(role, encode(board.Report{Outcome: board.OutcomeBlocked, Question: question}))
}

func TestAQuestionHoldsOnlyWhatDependsOnIt(t *testing.T) {
	w := inRepository(t, rig.Generic)
	w.Set("work.max_runs", 1)
	w.Script(
		once(asks(board.RolePlan, "Two parts?")), plans(part("api"), part("cli"), part("docs", "api")),
		once(asks(board.RoleImplement, "Which port?")), as("cli", held("cli", implements("touch cli"))), implements("touch $MUSTER_VIEW"), reviews(),
	)
	item := w.AddItem("Write", "--workflow", "planned")
	w.expectIn("the planner's question", w.AwaitPhase(item, board.PhaseEscalated).Reason, "Two parts?")
	w.Must("work", "retry", item, "plan", "Three")

	w.AwaitHeld(item, "cli", 1)
	it := w.Item(item)
	expect(w, "meanwhile", []any{it.Phase, it.Standing, it.Cause}, []any{board.PhaseImplementing, board.StandingNeedsYou, board.CauseActionAsks})
	expect(w, "its question", w.action(it, "api").Question, "api asks: Which port?")
	w.expectRefusal(board.Busy, "work", "note", item, "cli", "Too late")
	w.Must("work", "note", item, "docs", "Write it in French")
	w.Release("cli")
	it = w.AwaitPhase(item, board.PhaseEscalated)
	w.ExpectRuns(it, "plan blocked", "plan succeeded", "api blocked", "cli succeeded")

	w.Must("work", "retry", item, "api", "8080")
	it = w.AwaitPhase(item, board.PhaseAccepted)
	w.expectIn("the brief", w.Brief(rig.RunsOf(it, "docs")[0]), "Write it in French")
}

func TestTheLeadsQuestionStandsWhileItExplains(t *testing.T) {
	w := inRepository(t, rig.Generic)
	erases := board.Decision{Kind: board.DecideReplan, Actions: []board.Proposal{part("other")}, Contract: board.Amendment{Criteria: []string{}}}
	w.Script(
		told("Is it wise?", decides("Perhaps not.", board.Decision{Kind: board.DecideAsk, Question: "Keep the old flag?"})),
		told("What do you mean?", answers("The flag -x.")), told("Keep it", decides("Good.", board.Decision{Kind: board.DecideProceed})),
		decides("Nothing is asked now.", erases), held("write", implements("touch file")), reviews(),
	)
	item := w.AddItem("Write", "--merge", "--criterion", "It is there")
	w.AwaitHeld(item, "implement", 1)
	w.say(item, "Is it wise?")
	w.Release("write")
	w.AwaitItem(item, "the writer to end", func(it api.Item) bool { return it.Runs[0].Status == board.RunSucceeded })
	w.say(item, "What do you mean?")
	it := w.Item(item)
	expect(w, "the question", []any{it.Phase, it.Reason}, []any{board.PhaseEscalated, "Keep the old flag?"})

	w.Must("work", "say", item, "Drop the criteria")
	it = w.awaitAnswers(item)
	expect(w, "criteria", it.Criteria, []string{"It is there"})
	w.expectIn("the refusal", it.Conversation[len(it.Conversation)-1].Text, "may not erase")

	w.say(item, "Keep it")
	w.AwaitPhase(item, board.PhaseDone)
}

func TestAOneshotThatTheLeadRecoversIsReviewed(t *testing.T) {
	w := inRepository(t, rig.Generic)
	report := func(outcome board.ReportOutcome, evidence string) script.Turn {
		return once(reports(board.RoleImplement, encode(board.Report{Outcome: outcome, Summary: "It will not build.", Evidence: []string{evidence}})))
	}
	w.Script(report(board.OutcomeFailure, "ld: no libfoo"), report(board.OutcomeReplan, "libbar has it"), replans(part("bar")), implements("touch file"), reviews())
	it := w.AwaitPhase(w.AddOneshot("Write", "--merge"), board.PhaseDone)
	w.ExpectRuns(it, "implement failed", "implement failed", "lead succeeded", "bar succeeded", "review succeeded")
	w.expectIn("the next attempt's brief", w.Brief(it.Runs[1]), "ld: no libfoo")
	w.expectIn("the lead's brief", w.Brief(it.Runs[2]), "ld: no libfoo", "libbar has it", "proposes another plan")
}

func TestTheReviewerHearsWhatThePersonToldTheWriter(t *testing.T) {
	w := inRepository(t, rig.Claude)
	w.Script(reviews(), when("Use tabs", implements("touch tabs")), when("No globals", held("typed", implements("touch locals"))), held(never, implements("touch file")))
	item := w.AddItem("Write")
	view := w.AwaitHeld(item, "implement", 1).View.String()
	w.Must("interrupt", view)
	w.AwaitView(view, "the interrupt", func(v api.View) bool { return v.State == board.StateIdle })

	terminal := w.Terminal(100, 30, "attach", view)
	terminal.Await("the session", func(screen *vt.Terminal) bool { return strings.TrimSpace(strings.Join(screen.Text(), "")) != "" })
	terminal.Type("No globals")
	terminal.AwaitText("No globals")
	terminal.Type("\r")
	w.AwaitLog(view, script.Held, 2)
	w.Must("send", view, "Use tabs")
	w.Release("typed")

	it := w.AwaitPhase(item, board.PhaseAccepted)
	w.expectIn("the reviewer's brief", w.Brief(rig.RunsOf(it, "review")[0]), "- Use tabs\n", "No globals\n")
}
