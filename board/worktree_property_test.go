package board_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"muster/board"
)

// worktreeMoves are those of a view that plans first, is forked, is pushed and is merged.
var worktreeMoves = []string{
	`plan V "task"`, `approve_plan V`, `approve_plan V by=agent`, `fork V`, `fork V worktree`, `seen V`, `host V conversation talk`,
	`merge_view V`, `merge_view V`, `merge_view V`, `host V started ; host V idle`, `host V finishes`, `send V "more"`, `resume V`,
	`archive V ; host V dies`, `unarchive V env=new`, `open_pull V`,
}

func randomWorktreeMove(random *rand.Rand, w *world) string {
	pick := func(from ...string) string { return from[random.IntN(len(from))] }
	switch roll, jobs := random.IntN(100), w.jobs(); {
	case roll < 40 && len(jobs) > 0:
		key := jobs[random.IntN(len(jobs))].Key
		return words("job", key.Kind, pick("", "", "", "", "moved", "conflicts", `"kept"`, `fault "no"`), key.View)
	case roll < 80:
		return strings.ReplaceAll(pick(worktreeMoves...), "V", pick("v1", "v1", "v2"))
	}
	return randomMove(random, w)
}

func TestWorktreesHoldWhateverHappens(t *testing.T) {
	playAtRandom(t, 60, "new worktree", randomWorktreeMove)
}

// auditWorktrees checks that a merge takes each of its steps by that step's own
// job, that no turn is begun under it or under a push, and that only the person ends a plan.
func auditWorktrees(before, after *board.State, r board.Request, outcome board.Outcome) error {
	reachedBy := map[board.MergeStep]board.Kind{board.MergeStaging: "verify", board.MergeLanding: "stage", board.MergeLanded: "land"}
	job, _ := r.Command.(board.JobFinished)
	_, approved := r.Command.(board.ApproveApproach)
	for _, v := range outcome.Changes.Views {
		switch old, kind := before.View(v.ID), reachedBy[v.Merging.Step]; {
		case old == nil:
		case v.Merging.Step != old.Merging.Step && kind != "" && kind != job.Key.Kind:
			return fmt.Errorf("%s's merge is %s without a %s", v.ID, v.Merging.Step, kind)
		case v.Merging.UnderWay() && v.Session.Offers > old.Session.Offers:
			return fmt.Errorf("%s was sent a message during its merge", v.ID)
		case v.Pulling.UnderWay() && (v.Session.Offers > old.Session.Offers || v.Merging.UnderWay() || v.Cleanup.Due):
			return fmt.Errorf("%s was disturbed during its push", v.ID)
		case v.Pulling.UnderWay() != (v.Pulling.Environment != ""):
			return fmt.Errorf("%s has the environment %q while its push is %q", v.ID, v.Pulling.Environment, v.Pulling.Step)
		case old.Approach != "" && v.Approach == "" && (!approved || r.Source != board.SourceUser):
			return fmt.Errorf("%s's plan was not approved by the person", v.ID)
		case v.Approach != "" && v.Program.Builtin() && v.Program.Access != board.AccessRead:
			return fmt.Errorf("%s may write while it plans", v.ID)
		}
	}
	return nil
}
