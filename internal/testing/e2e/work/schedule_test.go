package work

import (
	"strings"
	"testing"

	"muster/board"
	"muster/coordinator/api"
	"muster/internal/testing/rig"
	"muster/internal/testing/rig/script"
)

// expectWaiting shows that an item has started nothing, and says why.
func (w world) expectWaiting(item, why string) {
	w.T.Helper()
	it := w.Item(item)
	w.ExpectRuns(it)
	w.expectIn("why "+item+" waits", it.Reason, why)
}

func TestItemsRunByPriorityOnceWhatTheyComeAfterIsDone(t *testing.T) {
	w := inRepository(t, rig.Generic)
	w.Set("work.max_runs", 1)
	w.Script(implements("touch $MUSTER_VIEW"))
	w.Must("work", "pause")
	draft := w.Must("work", "add", "Never approved", "--priority", "9")
	old, urgent := w.AddOneshot("Old"), w.AddOneshot("Urgent", "--priority", "1")
	after := w.AddOneshot("After", "--priority", "5", "--after", old, "--check", "test -e v2")
	w.expectRefusal(board.Invalid, "work", "edit", old, "--after", after)
	w.expectRefusal(board.NotFound, "work", "add", "Orphan", "--after", "w99")
	w.expectWaiting(old, "work is paused")

	w.Must("work", "resume")
	first, second := w.AwaitPhase(urgent, board.PhaseAccepted).Runs[0], w.AwaitPhase(old, board.PhaseAccepted).Runs[0]
	expect(w, "the older one waited", second.Started.Before(first.Ended), false)
	w.expectWaiting(after, "comes after "+old)
	w.Must("work", "merge", old)
	w.ExpectRuns(w.AwaitPhase(after, board.PhaseAccepted), "implement succeeded")
	w.ExpectRuns(w.Item(draft))
	w.expectIn("work wait", w.expectExit(4, "work", "wait", draft, "--phase", "accepted", "--timeout", "0s"), "w1 is draft")
}

func TestWaitingForAnItemThatComesAfterAnother(t *testing.T) {
	w := inRepository(t, rig.Generic)
	first := w.Must("work", "add", "First")
	second := w.AddOneshot("Second", "--after", first)
	w.expectIn("the timeout", w.expectExit(4, "work", "wait", second, "--phase", "accepted", "--timeout", "0s"), "comes after "+first)
	for _, want := range []board.Standing{board.StandingWaiting, board.StandingNeedsYou} {
		expect(w, "standing", rig.JSON[api.Item](w.Rig, "work", "wait", second, "--phase", "ready")[0].Standing, want)
		w.expectIn("work show", w.Must("work", "show", second), "comes after "+first)
		w.Must("work", "cancel", first)
	}
}

func TestARunThatWaitsForThePersonFreesItsSlot(t *testing.T) {
	w := inRepository(t, rig.Claude)
	w.Set("work.max_runs", 1)
	w.Set("work.permissions", board.PermitAsk) // or else the dialog would hold the next Run
	asks := implements("touch file")
	asks.HoldStore, asks.Permission = "ask", "rm -r build"
	w.Script(when("Careful", asks), implements("touch other"))
	careful, next := w.AddOneshot("Careful"), w.AddOneshot("Next")
	view := w.AwaitHeld(careful, "implement", 1).View.String()
	w.expectWaiting(next, "free slot")

	w.Release("ask")
	w.AwaitPhase(next, board.PhaseAccepted)
	it := w.Item(careful)
	expect(w, "standing", it.Standing, board.StandingNeedsYou)
	w.expectIn("reason", it.Reason, "rm -r build")
	expect(w, "answers", len(w.Log(view, script.Approved)), 0)
	w.Must("keys", view, "Enter")
	w.AwaitPhase(careful, board.PhaseAccepted)
}

func TestNoAgentMeansNoClaim(t *testing.T) {
	w := inRepository(t, rig.Generic)
	w.Set("work.roles.review", []string{"codex"})
	w.expectWaiting(w.AddItem("Write"), "no agent for the review role")
}

func TestNewRunsPassOverAnAgentAtItsUsageLimit(t *testing.T) {
	w := inRepository(t, rig.Claude)
	w.Set("work.roles.implement", []string{rig.Claude, rig.Generic})
	w.Script(once(script.Turn{Fail: script.UsageLimit}), implements("touch file"))
	w.AwaitPhase(w.AddOneshot("First"), board.PhaseAccepted)
	expect(w, "agent", w.AwaitPhase(w.AddOneshot("Second"), board.PhaseAccepted).Runs[0].Agent, rig.Generic)
}

func TestOutsideGitWritersTakeTurnsInPlace(t *testing.T) {
	w := outsideGit(t, rig.Generic)
	w.Script(held("write", implements("echo $MUSTER_VIEW >>file")), reviews())
	first, second := w.AddItem("First", "--check", "test -s file"), w.AddOneshot("Second")
	w.AwaitHeld(first, "implement", 1)
	w.expectWaiting(second, "not in git")
	w.Release("write")
	w.expectIn("reason", w.AwaitPhase(first, board.PhaseAccepted).Reason, "not isolated")
	w.AwaitPhase(second, board.PhaseAccepted)
	w.expectIn("work show", w.Must("work", "show", first), "not isolated")
	w.expectRefusal(board.Invalid, "work", "diff", first)
	w.expectRefusal(board.Invalid, "new", "--worktree", "--agent", rig.Generic)
	w.Must("work", "merge", first)
	w.Must("work", "archive", first, second)
	expect(w, "writers", len(strings.Fields(w.Read("file"))), 2)
}
