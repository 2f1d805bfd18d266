package work

import (
	"testing"

	"muster/board"
	"muster/coordinator/api"
	"muster/internal/testing/rig"
)

// agentsOf lists who made the Runs of an Action.
func agentsOf(it api.Item, label string) (agents []string) {
	for _, run := range rig.RunsOf(it, label) {
		agents = append(agents, board.Identity{Agent: run.Agent, Model: run.Model}.String())
	}
	return agents
}

func TestAnItemNamesItsOwnAgents(t *testing.T) {
	w := inRepository(t, rig.Generic)
	w.Set("agents.absent.command", []string{"no-such-program"})
	w.Script(once(held(never, implements("echo one > a.txt"))), implements("echo two > b.txt"), reviews())
	for _, entry := range []string{"nobody", "shell", rig.Generic + ":opus", "absent", " ", ":opus"} {
		w.expectRefusal(board.Invalid, "work", "add", "Try", "--agent", entry)
	}
	w.Must("work", "add", "Try", "--agent", "claude:opus", "--risk", "low", "--workflow", "oneshot", "--check", "test -f a.txt -a -f b.txt")
	w.Must("work", "edit", "w1", "--agent", "claude:haiku", "--approve")
	w.AwaitHeld("w1", "implement", 1)
	w.expectRefusal(board.Invalid, "work", "edit", "w1", "--reviewer", "nobody")
	w.expectIn("show", w.Must("work", "show", "w1"), "written by claude:haiku")

	w.Must("work", "edit", "w1", "--agent", "")
	it := w.AwaitPhase("w1", board.PhaseAccepted)
	expect(w, "writers", agentsOf(it, "implement"), []string{"claude:haiku", rig.Generic})

	for _, reviewer := range []string{"claude", rig.Generic} {
		w.Must("work", "edit", "w1", "--reviewer", reviewer)
		it = w.AwaitPhase("w1", board.PhaseAccepted)
	}
	expect(w, "reviewers", agentsOf(it, "review"), []string{"claude", rig.Generic})
	expect(w, "its own agents", []string{it.Agent, it.Reviewer}, []string{"", rig.Generic})
}

func TestApprovalWarnsOfAnItemThatNobodyCouldReview(t *testing.T) {
	w := inRepository(t, rig.Generic)
	result := w.Run("work", "add", "Write", "--approve", "--risk", "high", "--reviewer", rig.Generic)
	w.expectIn("the warning", result.Stderr, "warning: high risk needs a reviewer", "muster work edit w1 --reviewer")
}
