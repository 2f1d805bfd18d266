package work

import (
	"strings"
	"testing"

	"muster/board"
	"muster/coordinator/api"
	"muster/internal/testing/rig"
	"muster/internal/testing/rig/script"
)

func (w world) killCoordinator() {
	w.T.Helper()
	w.Kill(w.Status().CoordinatorPID)
}

// expectOneRunAtATime shows that no Action ever had two live Runs.
func (w world) expectOneRunAtATime(it api.Item) {
	w.T.Helper()
	last := map[board.ActionID]api.Run{}
	for _, r := range it.Runs {
		if before, ran := last[r.Action]; ran && (before.Ended.IsZero() || r.Started.Before(before.Ended)) {
			w.T.Fatalf("%s began while %s was live", r.ID, before.ID)
		}
		last[r.Action] = r
	}
}

func (w world) expectMergedOnce(item string, moves int) {
	w.T.Helper()
	expect(w, "merges", len(w.events(item, "merged")), 1)
	expect(w, "moves of the base", len(strings.Fields(w.Git("reflog", "--format=%H", "main"))), moves)
	expect(w, "the checkout", w.Git("status", "--short"), "")
}

func TestTheCoordinatorDiesInEveryPhase(t *testing.T) {
	inBothDialects(t, func(w world) {
		w.Script(
			held("plan", plans(part("core"))),
			as("core", held("core", implements("echo core >>file"))),
			held("revise", implements("echo revised >>file")),
			once(held("review", reviews(blocking("too short")))), reviews(),
		)
		w.Must("work", "pause")
		item := w.AddItem("Survive", "--workflow", "planned", "--check", "if [ -e moved ]; then "+w.Pausing("stage")+"; else "+w.Pausing("verify")+"; fi")
		w.killCoordinator() // ready
		w.Must("work", "resume")

		// Each agent ends its turn while there is no coordinator. The generic one starts one by reporting.
		outlive := func(action string, phase board.Phase) {
			view := w.AwaitHeld(item, action, 1).View.String()
			expect(w, "phase", w.Item(item).Phase, phase)
			w.killCoordinator()
			w.Release(script.Barrier(action))
			w.AwaitLog(view, script.Ended, 1)
		}
		// A check that a dead coordinator began is ended, and run again.
		rerun := func(check string) {
			w.Status()
			first := w.AwaitPausing(check, 1)
			w.killCoordinator()
			w.Status()
			w.AwaitPausing(check, 2)
			expect(w, "the first check lives", rig.Alive(first), false)
			w.Let(check)
		}
		outlive("plan", board.PhasePlanning)
		outlive("core", board.PhaseImplementing)
		rerun("verify")
		outlive("review", board.PhaseJudging)
		outlive("revise", board.PhaseRevising)
		w.AwaitPhase(item, board.PhaseAccepted)
		w.killCoordinator()

		w.Commit("moved", "")
		w.WriteProgram("project/.git/hooks/post-merge", w.Pausing("landed"))
		merge := w.Start(w.Command("work", "merge", item))
		rerun("stage")
		w.AwaitPausing("landed", 1) // the base has moved, and muster does not know yet
		w.expectRefusal(board.Busy, "work", "cancel", item)
		w.killCoordinator()
		w.Let("landed")
		expect(w, "work merge", merge.Wait(), rig.Result{Stdout: "w1 is done: merged into main\n"})

		it := w.Item(item)
		w.ExpectRuns(it, "plan succeeded", "core succeeded", "review succeeded", "revise succeeded", "review succeeded")
		expect(w, "file", w.Read("file"), "core\nrevised\n")
		w.expectMergedOnce(item, 3)
	})
}

func TestTheCoordinatorDiesAtEveryEvent(t *testing.T) {
	w := inRepository(t, rig.Claude)
	w.Script(plans(part("left"), part("right")), as("left", implements("echo left >>left")), implements("echo right >>right"), reviews())
	item := w.AddItem("Survive", "--workflow", "planned", "--check", "test -e left -a -e right", "--merge")
	for it := w.Item(item); it.Phase != board.PhaseDone; {
		w.killCoordinator()
		it = w.AwaitItem(item, "a step", func(now api.Item) bool { return now.RowVersion > it.RowVersion })
		expect(w, "escalated: "+it.Reason, it.Phase == board.PhaseEscalated, false)
	}
	w.expectOneRunAtATime(w.Item(item))
	expect(w, "files", w.Read("left")+w.Read("right"), "left\nright\n")
	w.expectMergedOnce(item, 2)
}

func TestARunsHostDies(t *testing.T) {
	inBothDialects(t, func(w world) {
		w.Script(when("Continue where", implements("echo rest >>file")), held(never, implements("echo start >>file")))
		item := w.AddOneshot("Survive", "--merge")
		view := w.View(w.AwaitHeld(item, "implement", 1).View.String())
		w.AwaitStage(view.ID.String(), "m1", board.Confirmed)
		w.Kill(view.HostPID)
		w.ExpectRuns(w.AwaitPhase(item, board.PhaseDone), "implement succeeded")
		expect(w, "the first agent lives", rig.Alive(view.AgentPID), false)
		expect(w, "file", w.Read("file"), "start\nrest\n")
		w.expectMergedOnce(item, 2)
	})
}

func TestARunThatCannotBeResumedIsTriedAgainAfterAReboot(t *testing.T) {
	w := inRepository(t, rig.Generic)
	w.Unset("agents." + rig.Generic + ".resume")
	w.Script(once(held(never, implements("echo start >>file"))), implements("echo rest >>file"))
	item := w.AddOneshot("Survive", "--merge")
	w.AwaitHeld(item, "implement", 1)
	w.Reboot()
	it := w.AwaitPhase(item, board.PhaseDone)
	w.ExpectRuns(it, "implement failed", "implement succeeded")
	w.expectOneRunAtATime(it)
	expect(w, "file", w.Read("file"), "start\nrest\n")
}

func TestACrashDuringATurnLosesNoMessage(t *testing.T) {
	w := inRepository(t, rig.Claude)
	w.Script(
		when("says\nFirst?", held("first", answers("One."))),
		when("says\nSecond?", held(never, answers(""))),
		when("Continue where", answers("Two.")),
	)
	item := w.Must("work", "add", "Write")
	w.Must("work", "say", item, "First?")
	w.Must("work", "say", item, "Second?")
	w.AwaitHeld(item, "lead", 1)
	w.killCoordinator()
	w.Release("first")
	w.AwaitHeld(item, "lead", 2)
	w.Reboot()
	it := w.awaitAnswers(item)
	expect(w, "conversation", conversation(it), []string{"user: First?", "user: Second?", "lead: One.", "lead: Two."})
	w.ExpectRuns(it, "lead succeeded", "lead succeeded")
}

func TestShutdownWithSessionsLeavesNoRunBehind(t *testing.T) {
	w := inRepository(t, rig.Generic)
	w.Script(held("write", implements("touch file")))
	item := w.AddOneshot("Write")
	w.AwaitHeld(item, "implement", 1)
	// This one is slow to stop, which leaves time for another attempt to begin.
	w.AwaitScreen(w.Must("new", "--", "sh", "-c", "trap '' TERM HUP; echo stubborn; while :; do sleep 1; done"), "stubborn")
	w.Must("shutdown", "--sessions")
	expect(w, "what another attempt has logged", len(w.Log("v3")), 0)
	w.Await("every process to end", func() bool { return len(w.Processes()) == 0 })
	w.Release("write")
	w.AwaitPhase(item, board.PhaseAccepted)
}

func TestWorkWithNoSessionGoesOnWithoutAnyCommand(t *testing.T) {
	w := inRepository(t, rig.Generic)
	w.Script(implements("touch file"))
	w.AddOneshot("Write", "--merge", "--check", w.Pausing("check"))
	for n := 1; n <= 2; n++ {
		w.AwaitPausing("check", n)
		owner, _ := api.Owner(w.Home)
		w.Kill(owner.PID)
	}
	w.Let("check")
	w.Await("the merge", func() bool { return rig.Exists(w.Dir + "/file") })
}
