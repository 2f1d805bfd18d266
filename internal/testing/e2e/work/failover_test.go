package work

import (
	"testing"

	"muster/board"
	"muster/internal/testing/rig"
	"muster/internal/testing/rig/script"
)

const (
	takesOver = "You take over from another agent"
	corrected = "muster could not accept your report"
)

func TestTheNextAgentTakesOver(t *testing.T) {
	t.Parallel()
	for reason, first := range map[board.FailoverReason]script.Turn{
		board.FailoverLoggedOut: {Fail: script.Unauthorized},
		board.FailoverLimit:     {Fail: script.UsageLimit},
		board.FailoverNoReport:  {Reply: "I wrote the first half."},
	} {
		t.Run(string(reason), func(t *testing.T) {
			w := inRepository(t, rig.Generic)
			w.Set("agents.judge.command", []string{rig.Standin()})
			w.Set("work.roles.implement", []string{rig.Claude, rig.Generic})
			w.Set("work.roles.review", []string{rig.Claude, rig.Generic, "judge"})
			w.Set("work.run_budget", 3)
			first.Role, first.Run = board.RoleImplement, "echo one > first.txt"
			w.Script(
				when("The last attempt failed", implements("cp first.txt second.txt")), when(takesOver, givesUp("It is hard.")),
				when(corrected, script.Turn{}), first, reviews(),
			)
			item := w.AddItem("Write", "--check", "grep -q one second.txt")

			it := w.AwaitPhase(item, board.PhaseAccepted)
			expect(w, "writers", agentsOf(it, "implement"), []string{rig.Claude, rig.Generic, rig.Generic})
			expect(w, "reviewers", agentsOf(it, "review"), []string{"judge"})
			expect(w, "failovers", len(it.Failovers), 1)
			f := it.Failovers[0]
			expect(w, "the failover", []any{f.Run, f.From.Agent, f.To.Agent, f.Reason}, []any{it.Runs[0].ID, rig.Claude, rig.Generic, reason})
			w.expectIn("the next brief", w.Brief(it.Runs[1]), f.Why(), "first.txt", first.Reply)
			w.expectIn("show", w.Must("work", "show", item), "implement passed to standin: claude ")
		})
	}
}

func TestWithNoNextAgentALimitIsWaitedOut(t *testing.T) {
	w := inRepository(t, rig.Claude)
	w.Script(once(script.Turn{Fail: script.UsageLimit + ". Try again in 1 second."}), implements("touch a"))
	item := w.AddOneshot("Write")
	it := w.AwaitPhase(item, board.PhaseAccepted)
	w.ExpectRuns(it, "implement succeeded")
	expect(w, "failovers and waits", []int{len(it.Failovers), len(it.LimitWaits)}, []int{0, 1})
	w.expectIn("show", w.Must("work", "show", item), "implement waited for claude's usage limit")
}

func TestAShutdownSpendsNoAttempt(t *testing.T) {
	w := inRepository(t, rig.Generic)
	w.Set("work.run_budget", 2)
	w.Script(once(held(never, implements("touch a"))), once(givesUp("It is hard.")), implements("touch b"))
	item := w.AddOneshot("Write", "--check", "test -f a -a -f b")
	w.AwaitHeld(item, "implement", 1)
	w.Must("shutdown", "--sessions")
	w.ExpectRuns(w.AwaitPhase(item, board.PhaseAccepted), "implement cancelled", "implement failed", "implement succeeded")
}

func TestARunThatWaitsOutALimitSaysSoAndFreesItsSlot(t *testing.T) {
	w := inRepository(t, rig.Generic)
	w.Set("work.max_runs", 1)
	w.Script(once(script.Turn{Fail: script.UsageLimit + ". Try again in 3 hours."}), implements("touch a"))
	limited := w.AddOneshot("First", "--agent", rig.Claude)
	w.AwaitPhase(w.AddOneshot("Second"), board.PhaseAccepted)
	expect(w, "its cause", w.Item(limited).Cause, board.CauseUsageLimit)
	w.expectIn("the digest", w.Must("digest"), "claude is at its usage limit, until ")
}
