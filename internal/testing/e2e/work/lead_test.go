package work

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"muster/board"
	"muster/coordinator/api"
	"muster/internal/testing/rig"
	"muster/internal/testing/rig/script"
)

func conversation(it api.Item) (lines []string) {
	for _, r := range it.Conversation {
		lines = append(lines, string(r.Author)+": "+r.Text)
	}
	return lines
}

func (w world) awaitAnswers(item string) api.Item {
	w.T.Helper()
	return w.AwaitItem(item, "every answer", func(it api.Item) bool {
		return !it.Thinking && !slices.ContainsFunc(it.Conversation, func(r board.Remark) bool { return r.Unanswered })
	})
}

// say returns the lead's reply.
func (w world) say(item, text string) string {
	w.T.Helper()
	return w.Must("work", "say", item, text, "--wait")
}

// told is a turn of the lead for one remark.
func told(remark string, turn script.Turn) script.Turn { return when("The person says\n"+remark, turn) }

// graph is all that a decision could change.
func graph(it api.Item) (facts []string) {
	for _, a := range it.Actions {
		facts = append(facts, fmt.Sprint(a.ID, a.Status, a.Generation, a.DependsOn, a.Objective, a.Guidance))
	}
	return append(facts, it.Title, it.Goal, fmt.Sprint(it.Criteria, it.Checks, len(it.PlanChanges)))
}

func TestTheLeadAnswersGuidesReplansAndAsks(t *testing.T) {
	inBothDialects(t, func(w world) {
		w.Set("work.max_runs", 2) // which the two Actions take
		libraryOnly := board.Decision{Kind: board.DecideReplan, Reason: "No CLI.", Actions: []board.Proposal{part("docs"), part("core")}, Contract: board.Amendment{Goal: "Only the library."}}
		w.Script(
			told("Why so slow?", answers("It has **two** parts.")),
			told("Use v2", guides("library", "Use the v2 API.")),
			told("Is that wise?", decides("Perhaps not.", board.Decision{Kind: board.DecideAsk, Question: "Drop the CLI?"})),
			told("Yes", decides("Dropped.", libraryOnly)),
			plans(part("library"), part("cli")),
			as("library", held(never, implements("touch library"))), as("cli", held(never, implements("touch cli"))),
			as("docs", implements("touch docs")), implements("touch core"), reviews(),
		)
		item := w.AddItem("Write", "--workflow", "planned")
		library, cli := w.AwaitHeld(item, "library", 1), w.AwaitHeld(item, "cli", 1)
		before := graph(w.Item(item))
		expect(w, "answer", w.say(item, "Why so slow?"), "It has **two** parts.")
		expect(w, "the graph after an answer", graph(w.Item(item)), before)

		w.Must("send", library.View.String(), "Mind the tests")
		expect(w, "guide", w.say(item, "Use v2"), "I have passed that on.\n→ stopped and guided library")
		guided := w.AwaitHeld(item, "library", 2)
		w.expectIn("the guided brief", w.Brief(guided), "Use the v2 API.")
		expect(w, "the follow-up that was carried over", w.Queue(guided.View.String())[1].Text, "Mind the tests")
		w.expectStale(item, library)

		w.expectIn("ask", w.say(item, "Is that wise?"), "Drop the CLI?")
		expect(w, "reason", w.AwaitPhase(item, board.PhaseEscalated).Reason, "Drop the CLI?")

		followUp := w.Must("send", cli.View.String(), "Add a flag")
		w.expectIn("replan", w.say(item, "Yes"), "changed the goal", "removed cli", "added docs")
		it := w.AwaitPhase(item, board.PhaseAccepted)
		dropped := w.Message(cli.View.String(), followUp)
		expect(w, "the follow-up of a replaced Action", []string{string(dropped.Stage), dropped.Text}, []string{"dropped", "Add a flag"})
		w.expectIn("its reason", dropped.Reason, "was replaced")
		expect(w, "files", w.Git("ls-tree", "--name-only", it.Branch), "README\ncore\ndocs")
		w.expectOneRunAtATime(it)
		w.expectIn("work show", w.Must("work", "show", item), "Only the library.", "you    Use v2", "No CLI.", "removed library")
	})
}

func TestTheLeadAnswersAndReplansWhileACheckRuns(t *testing.T) {
	t.Parallel()
	for name, place := range map[string]func(*testing.T, string) world{"in git": inRepository, "outside git": outsideGit} {
		t.Run(name, func(t *testing.T) {
			w := place(t, rig.Generic)
			w.Script(
				told("Why so slow?", answers("The check hangs.")), told("Mend it", replans(part("mend"))),
				as("mend", implements("touch mended")), implements("touch file"),
			)
			item := w.AddOneshot("Write", "--check", "test -e mended || { "+w.Pausing("check")+"; }")
			w.AwaitPausing("check", 1)
			expect(w, "answer", w.say(item, "Why so slow?"), "The check hangs.")
			w.expectIn("replan", w.say(item, "Mend it"), "added mend")
			w.AwaitPhase(item, board.PhaseAccepted)
		})
	}
}

func TestAStaleDecisionIsNotApplied(t *testing.T) {
	w := inRepository(t, rig.Generic)
	w.Script(once(held("decide", guides("implement", "Start over."))), answers("It is written already."), held("write", implements("touch file")))
	item := w.AddOneshot("Write")
	w.AwaitHeld(item, "implement", 1)
	said := w.Start(w.Command("work", "say", item, "Start over", "--wait"))
	w.AwaitHeld(item, "lead", 1)
	w.Release("write")
	it := w.AwaitItem(item, "the Run's end", func(it api.Item) bool { return it.Runs[0].Status == board.RunSucceeded })
	expect(w, "what starts during a turn", w.action(it, "verify").Status, board.ActionPending)
	w.Release("decide")

	expect(w, "reply", said.Wait().Stdout, "It is written already.\n")
	it = w.AwaitPhase(item, board.PhaseAccepted)
	w.ExpectRuns(it, "implement succeeded", "lead replaced", "lead succeeded")
	expect(w, "guidance", len(w.action(it, "implement").Guidance), 0)
	expect(w, "refusal", w.events(item, "decision")[0].Refused, board.VersionConflict)
}

func TestADecisionAfterACancelIsNotApplied(t *testing.T) {
	w := inRepository(t, rig.Generic)
	replan := replans(part("more")).Report
	w.Script(script.Turn{Role: board.RoleLead, Run: "echo '" + replan + "' | muster report", Hold: never}, held(never, implements("")))
	item := w.AddOneshot("Write")
	w.AwaitHeld(item, "implement", 1)
	said := w.Start(w.Command("work", "say", item, "Do more", "--wait"))
	lead := w.AwaitHeld(item, "lead", 1)
	w.Must("work", "cancel", item)
	w.expectIn("work say", said.Wait().Stderr, "The lead will not answer")
	w.expectStale(item, lead)
	it := w.Item(item)
	w.ExpectRuns(it, "implement cancelled", "lead cancelled")
	expect(w, "Actions and plans", []int{len(it.Actions), len(it.PlanChanges)}, []int{2, 0})
	w.expectRefusal(board.ManualFence, "work", "say", item, "Hello?")
}

func TestAnInvalidReplanChangesNothing(t *testing.T) {
	w := inRepository(t, rig.Generic)
	w.Script(plans(part("first"), part("second", "first")), as("first", implements("touch file")), held(never, implements("")))
	item := w.AddItem("Write", "--workflow", "planned", "--check", "true")
	w.AwaitHeld(item, "second", 1)
	before := graph(w.Item(item))
	var thousand []board.Proposal
	for i := range 1000 {
		thousand = append(thousand, board.Proposal{ID: board.ActionID(fmt.Sprint(i)), Kind: board.ActionImplement, Objective: "x"})
	}
	for why, turn := range map[string]script.Turn{
		"cycle":                replans(part("hen", "egg"), part("egg", "hen")),
		"unknown action":       replans(part("hen", "ghost")),
		"already succeeded":    replans(part("first")),
		"the limit is 16":      replans(thousand...),
		"only a title, a goal": reports(board.RoleLead, `{"reply": "No checks.", "decision": {"kind": "replan", "contract": {"checks": []}}}`),
	} {
		w.Script(turn)
		w.expectIn("work say", w.expectExit(1, "work", "say", item, "Replan", "--wait"), "nothing has changed", why)
		it := w.Item(item)
		expect(w, "the graph", graph(it), before)
		prompts := w.Prompts(it.Runs[len(it.Runs)-1].View.String())
		expect(w, "prompts", len(prompts), 2)
		w.expectIn("the correction", prompts[1], why)
	}
}

func TestAFailedActionIsRecoveredByGuidance(t *testing.T) {
	w := inRepository(t, rig.Claude)
	w.Script(
		once(script.Turn{Role: board.RoleLead, Fail: script.RateLimited}), guides("implement", "Use the vendored copy."),
		when("Use the vendored copy.", implements("touch file")), givesUp("The network is down."), reviews(),
	)
	it := w.AwaitPhase(w.AddOneshot("Write"), board.PhaseAccepted)
	w.ExpectRuns(it, "implement failed", "implement failed", "lead succeeded", "implement succeeded", "review succeeded")
	w.expectIn("the lead's brief", w.Brief(it.Runs[2]), "Recover implement", "The network is down.")
}

func TestAUselessLeadEndsInOneQuestion(t *testing.T) {
	const key = "sk-ant-0123456789abcdef"
	t.Parallel()
	for name, c := range map[string]struct {
		lead  script.Turn
		why   string
		turns int
	}{
		"nonsense": {reports(board.RoleLead, `{"reply": "Hm.", "decision": {"kind": "dance"}}`), `"kind" must be`, 1},
		"401":      {script.Turn{Role: board.RoleLead, Fail: script.Unauthorized + " " + key}, "401", 1},
		"futile":   {guides("implement", "Try harder."), "2 recoveries", board.MaxRecoveries},
	} {
		t.Run(name, func(t *testing.T) {
			w := inRepository(t, rig.Claude)
			w.Script(c.lead, givesUp("The network is down."))
			item := w.AddOneshot("Write")
			it := w.AwaitPhase(item, board.PhaseEscalated)
			w.expectIn("the question", it.Reason, "The network is down.", c.why, "?")
			w.Stays(aWhile, "nothing more is tried", func() bool { return len(w.Item(item).Runs) == len(it.Runs) })
			expect(w, "turns", len(rig.RunsOf(it, "lead")), c.turns)
			expect(w, "questions", len(w.events(item, "escalated")), 1)
			for _, shown := range [][]string{{"work", "show", item}, {"events"}, {"ls"}} {
				w.expectNotIn(shown[0], w.Must(append(shown, "--json")...), key)
			}

			w.Script(guides("implement", "It is back."), implements("touch file"), reviews())
			w.say(item, "The network is back")
			w.AwaitPhase(item, board.PhaseAccepted)
		})
	}
}

func TestAnItemWithSixtyFourActionsAndMegabytesOfResultsGetsATurn(t *testing.T) {
	w := outsideGit(t, rig.Generic)
	w.Set("work.run_budget", 100)
	w.Set("work.max_runs", board.MaxPlanActions)
	batch := func(n int) (actions []board.Proposal) {
		for i := range board.MaxPlanActions {
			actions = append(actions, board.Proposal{ID: board.ActionID(fmt.Sprintf("a%d-%d", n, i)), Kind: board.ActionResearch, Objective: strings.Repeat("調", 1000)})
		}
		actions[0].Kind = board.ActionImplement
		return actions
	}
	result := script.Turn{Report: encode(board.Report{Outcome: board.OutcomeSuccess, Summary: strings.Repeat("結", 21_000)})}
	item := w.Must("work", "add", "Study", "--risk", "low", "--workflow", "oneshot")
	w.Must("work", "pause")
	w.Must("work", "approve", item)
	for n := range 4 {
		w.Script(replans(batch(n)...), result)
		w.say(item, "More")
		if n < 3 {
			w.Must("work", "resume")
			w.AwaitPhase(item, board.PhaseAccepted)
			w.Must("work", "pause")
		}
	}
	w.Script(answers("A lot."))
	expect(w, "reply", w.say(item, "How much is there?"), "A lot.")
	it := w.Item(item)
	brief := w.Brief(it.Runs[len(it.Runs)-1])
	expect(w, "the brief fits, whole", len(brief) <= board.MaxBriefBytes && !strings.ContainsRune(brief, utf8.RuneError), true)
	w.expectIn("the brief", brief, "How much is there?", "earlier results are left out", "## Report")
	for _, p := range batch(3) {
		w.expectIn("the brief", brief, "- "+string(p.ID)+" (")
	}
}
