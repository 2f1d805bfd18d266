package work

import (
	"crypto/sha256"
	"fmt"
	"strings"
	"testing"

	"muster/board"
	"muster/internal/testing/rig"
	"muster/internal/testing/rig/script"
)

func TestFromAGoalToAMerge(t *testing.T) {
	inBothDialects(t, func(w world) {
		w.Script(
			when("blocking findings", implements("echo documented >>README")),
			when("Make the checks pass", implements("echo 42 >answer")),
			implements("echo 41 >answer"), // and says that all tests pass
			once(reviews(blocking("README does not mention it"), board.Finding{Severity: board.Advisory, Note: "a dull name"})),
			reviews(),
		)
		w.Write("notes", "the person's own")
		base := w.Git("rev-parse", "main")
		item := w.AddItem("Find the answer", "--goal", "Put it in a file.", "--criterion", "It is documented", "--check", "cat answer; grep -qx 42 answer")

		it := w.AwaitPhase(item, board.PhaseAccepted)
		w.ExpectRuns(it, "implement succeeded", "revise succeeded", "review succeeded", "revise-2 succeeded", "review succeeded")
		expect(w, "reason", it.Reason, "ready to merge")
		expect(w, "the base", w.Git("rev-parse", "main"), base)
		expect(w, "the person's checkout", w.Git("status", "--short", "--branch"), "## main\n?? notes")
		w.expectIn("the revision's brief", w.Brief(it.Runs[1]), "failed with exit 1", "<output>\n41\n")
		w.expectIn("the review's brief", w.Brief(it.Runs[2]), "It is documented", "passed", "+42")
		expect(w, "the brief's digest", fmt.Sprintf("%x", sha256.Sum256([]byte(w.Brief(it.Runs[0])))), it.Runs[0].BriefSHA)
		w.expectIn("work show", w.Must("work", "show", item), "Put it in a file.", "grep -qx 42 answer` passed", "blocking README does not", "advisory a dull name")
		diff := w.Must("work", "diff", item)
		w.expectIn("work diff", diff, "+42", "+documented")
		for _, r := range it.Runs {
			expect(w, "dialogs", len(w.Log(r.View.String(), script.Approved, script.Discarded)), 0)
		}
		w.expectNotIn("ls", w.Must("ls"), "w1-implement")
		w.expectIn("ls --all", w.Must("ls", "--all"), "w1-implement")
		w.expectIn("ls --json", w.Must("ls", "--json"), "w1-implement")

		expect(w, "work merge", w.Must("work", "merge", item), "w1 is done: merged into main")
		expect(w, "the files", w.Read("answer")+w.Read("notes"), "42\nthe person's own")
		expect(w, "the diff afterwards", w.Must("work", "diff", item), diff)
		expect(w, "branches", w.Git("branch", "--format=%(refname:short)"), "main")
		expect(w, "worktrees", strings.Count(w.Git("worktree", "list"), "\n"), 0)
	})
}

func TestARevisionResumesTheWriterAndAReviewNeverDoes(t *testing.T) {
	w := inRepository(t, rig.Claude)
	w.Script(implements("echo more >>file"), once(reviews(blocking("too short"))), reviews())
	it := w.AwaitPhase(w.AddItem("Write"), board.PhaseAccepted)
	conversation := func(i int) string { return w.View(it.Runs[i].View.String()).Conversation }
	expect(w, "the revision's conversation", conversation(2), conversation(0))
	expect(w, "conversations", len(map[string]bool{conversation(0): true, conversation(1): true, conversation(3): true}), 3)
	expect(w, "reason", it.Reason, "ready to merge, unchecked")
	w.expectIn("work show", w.Must("work", "show", "w1"), "unchecked")
}

func TestLowRiskOnlyRecordsFindings(t *testing.T) {
	w := inRepository(t, rig.Generic)
	w.Script(implements("touch file"), reviews(blocking("it is empty")))
	it := w.AwaitPhase(w.AddItem("Write", "--risk", "low"), board.PhaseAccepted)
	w.ExpectRuns(it, "implement succeeded", "review succeeded")
	expect(w, "finding", it.Findings[0].Note, "it is empty")
}

func TestHighRiskNeedsAnotherReviewer(t *testing.T) {
	w := inRepository(t, rig.Claude)
	w.Script(implements("touch file"), reviews())
	item := w.AddItem("Change the payments", "--risk", "high")
	w.Stays(aWhile, "nothing starts", func() bool { return len(w.Item(item).Runs) == 0 })
	w.expectIn("reason", w.Item(item).Reason, "high risk needs a reviewer")

	w.Set("work.roles.review", []string{rig.Claude, rig.Generic})
	it := w.AwaitPhase(item, board.PhaseAccepted)
	expect(w, "agents", []string{it.Runs[0].Agent, it.Runs[1].Agent}, []string{rig.Claude, rig.Generic})
}

func TestWorkThatNeverConvergesIsPromotedOnceAndThenEscalates(t *testing.T) {
	w := inRepository(t, rig.Generic)
	w.Set("work.max_revisions", 1)
	w.Script(plans(part("core")), implements("echo again >>file"), reviews())
	item := w.AddItem("The impossible", "--check", "test -e "+w.Scratch("fixed"))
	it := w.AwaitPhase(item, board.PhaseEscalated)
	w.ExpectRuns(it, "implement succeeded", "revise succeeded", "plan succeeded", "core succeeded", "revise-3 succeeded")
	expect(w, "workflow", it.Workflow, board.Planned)
	w.expectIn("reason", it.Reason, "not converging", "failed with exit 1")
	w.expectIn("work show", w.Must("work", "show", item), "Plan revisions", "promoted to planned", "added core")

	w.WriteProgram("fixed", "")
	w.Must("work", "approve", item)
	w.AwaitPhase(item, board.PhaseAccepted)
}

func TestARevisionThatChangesNothingEndsTheLoop(t *testing.T) {
	w := inRepository(t, rig.Generic)
	w.Set("work.promote", false)
	w.Script(implements("touch file"))
	it := w.AwaitPhase(w.AddItem("Write", "--check", "false"), board.PhaseEscalated)
	w.ExpectRuns(it, "implement succeeded", "revise succeeded")
	w.expectIn("reason", it.Reason, "a revision changed nothing")
}

func TestTheBudgetOfRunsEndsEveryLoop(t *testing.T) {
	w := inRepository(t, rig.Generic)
	w.Set("work.run_budget", 2)
	w.Script(implements("echo again >>file"))
	it := w.AwaitPhase(w.AddItem("Write", "--check", "false"), board.PhaseEscalated)
	expect(w, "Runs", len(it.Runs), 2)
	w.expectIn("reason", it.Reason, "budget of 2 Runs")
}

func TestACheckThatCannotStartSpendsNoRevision(t *testing.T) {
	w := inRepository(t, rig.Generic)
	w.Script(implements("touch file"))
	it := w.AwaitPhase(w.AddOneshot("Write", "--check", "no-such-linter ./..."), board.PhaseEscalated)
	w.ExpectRuns(it, "implement succeeded")
	w.expectIn("reason", it.Reason, "no-such-linter", "could not start")
	expect(w, "Actions", len(it.Actions), 2)
}

func TestACheckThatHangsIsEndedAndNeverPasses(t *testing.T) {
	w := inRepository(t, rig.Generic)
	w.Set("work.check_timeout", "1s")
	w.Set("work.max_revisions", 0)
	w.Set("work.promote", false)
	w.Script(implements("touch file"))
	it := w.AwaitPhase(w.AddOneshot("Write", "--check", "trap 'exit 0' TERM; "+w.Pausing("check")), board.PhaseEscalated)
	w.expectIn("reason", it.Reason, "timed out")
	w.AwaitExit(w.AwaitPausing("check", 1))
}

func TestSecretsAreRemovedFromWhatChecksPrint(t *testing.T) {
	w := inRepository(t, rig.Generic)
	const secret = "correct-horse-battery"
	w.Setenv("DEPLOY_TOKEN", secret)
	w.Script(when("Make the checks pass", held(never, implements(""))), implements("touch file"))
	item := w.AddOneshot("Write", "--check", `echo "saw $DEPLOY_TOKEN and sk-$(echo abc)0123456789"; false`)
	revision := w.AwaitHeld(item, "revise", 1)
	for _, text := range []string{w.Brief(revision), w.Must("work", "show", item), w.Must("work", "show", item, "--json")} {
		w.expectIn("the output", text, "saw [removed] and [removed]")
		w.expectNotIn("the output", text, secret)
	}
}

func TestParallelActionsConflictAndAreIntegrated(t *testing.T) {
	w := inRepository(t, rig.Claude)
	survey := board.Proposal{ID: "survey", Kind: board.ActionResearch, Objective: "Look around."}
	w.Script(
		plans(survey, part("left", "survey"), part("right", "survey")),
		script.Turn{Role: board.RoleResearch, Run: "touch litter", Report: encode(board.Report{Outcome: board.OutcomeSuccess, Summary: "It all goes in README."})},
		as("left", held("both", implements("echo left >README"))),
		as("right", held("both", implements("echo right >README"))),
		when("A merge is unfinished", implements("grep -q '<<<<<<<' README && echo both >README")),
		reviews(),
	)
	item := w.AddItem("Two sides", "--workflow", "planned", "--check", "grep -qx both README", "--merge")
	left, right := w.AwaitHeld(item, "left", 1), w.AwaitHeld(item, "right", 1)
	if w.View(left.View.String()).Dir == w.View(right.View.String()).Dir {
		t.Fatal("two Actions share a worktree")
	}
	w.expectIn("brief", w.Brief(left), "It all goes in README.", "Not your part", "Write the right part.")
	w.Release("both")

	it := w.AwaitPhase(item, board.PhaseDone)
	w.ExpectRuns(it, "plan succeeded", "survey succeeded", "left succeeded", "right succeeded", "resolve succeeded", "review succeeded")
	expect(w, "README", w.Read("README"), "both\n")
	expect(w, "files", w.Git("ls-files"), "README")
	expect(w, "work archive", w.Must("work", "archive", item), "w1 is done: merged into main")
	expect(w, "branches", w.Git("branch", "--format=%(refname:short)"), "main")
}
