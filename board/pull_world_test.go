package board_test

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"muster/board"
)

// github answers the question about an item's pull request. Unless the line says otherwise,
// that is open, at what was pushed, and has one check that has passed.
func (w *world) github(l line) {
	it := cmp.Or(w.state.Item(l.item), &board.Item{})
	watch, _ := it.Watch()
	seen := board.Sighting{
		Trouble: board.PullTrouble{Kind: board.TroubleKind(l.options["trouble"])},
		State:   cmp.Or(board.PullState(l.options["state"]), board.PullOpen), Review: cmp.Or(board.PullReview(l.options["review"]), board.ReviewNone),
		Draft: l.has("draft"), Conflicts: l.has("conflicts"), Queued: l.has("queued"), WillMerge: l.has("will_merge"), Dequeued: l.options["dequeued"],
		Facts: board.PullFacts{Head: cmp.Or(l.options["head"], it.Pull.Pushed), Base: l.options["base"], BaseChecked: l.has("base_checked"), Behind: l.has("behind")},
	}
	if method := l.options["allows"]; method != "" {
		seen.Facts.Methods = []board.MergeMethod{board.MergeMethod(method)}
	}
	for result := range strings.SplitSeq(cmp.Or(l.options["checks"], "passed"), ",") {
		if result != "none" {
			seen.Checks = append(seen.Checks, board.RemoteCheck{Name: fmt.Sprint("job", len(seen.Checks)+1), Result: board.PullChecks(result)})
		}
	}
	if by := l.options["comment"]; by != "" {
		seen.Comments = []board.HeardComment{{PullComment: board.PullComment{ID: l.text, Author: by, Body: l.text}, Writer: by == "colleague"}}
	}
	if l.has("late") {
		watch.Look--
	}
	w.apply(l, board.SourceSystem, board.PullSeen{Watch: watch, Sighting: seen})
}

func (w *world) yieldForPull(l line, task board.Task, result board.JobResult) board.JobResult {
	switch task := task.(type) {
	case board.PushAndOpen:
		if result.Pull = task.Request; result.Pull.URL == "" {
			w.pulls++
			result.Pull.URL = fmt.Sprint("https://github.com/acme/shop/pull/", w.pulls)
		}
	case board.CatchUp:
		result.Commit = cmp.Or(l.options["to"], result.Commit)
		result.Published = cmp.Or(l.options["to"], l.options["published"])
	case board.ReadLogs:
		for _, c := range task.Failed {
			c.Output = l.text
			result.Logs = append(result.Logs, c)
		}
	}
	return result
}

// givenPull brings an item with a remote base to its open request, whose checks are running.
func (w *world) givenPull(l line) {
	w.givenWork(parseLine(l.place, "given accepted remote pr "+l.rest(2)))
	id := board.ItemID(len(w.state.Items())).String()
	w.doAll(l, "job catch_up "+id, "job commit "+id, "job push "+id, "github checks=pending "+id, "job catch_up "+id)
}

var pullMoves = []string{
	`github`, `github`, `github`, `github checks=failed`, `github checks=cancelled`, `github checks=none`, `github conflicts base=b`, `github behind`,
	`github comment=colleague "one"`, `github comment=colleague "two"`, `github head=theirs`, `github late`, `github trouble=login`,
	`github queued`, `github state=closed`, `github state=closed`, `github state=merged`, `work_pr`, `amend merge=false`,
}

// Whatever happens, muster pushes unasked, and merges, only a commit that has passed the gate, and pushes none that a warning holds.
func TestPullRequestsHoldWhateverHappens(t *testing.T) {
	pushEpoch := 0
	playAtRandom(t, 15, "given pull", func(random *rand.Rand, w *world) string {
		it := w.state.Item(1)
		for _, job := range w.state.Jobs(it) {
			merge, merges := job.Task.(board.MergePull)
			if merges && (it.Phase != board.PhaseAccepted || merge.Commit != it.Head) {
				t.Fatalf("%s is merged while the item is %s at %s", merge.Commit, it.Phase, it.Head)
			}
		}
		if it.Pulling.Automatic && it.Pulling.Epoch != pushEpoch && (it.Phase != board.PhaseAccepted || slices.ContainsFunc(it.Warnings(), board.Warning.Holds) && !it.Overruled()) {
			t.Fatalf("a push has begun while the item is %s, with the warnings %v", it.Phase, it.Warnings())
		}
		if pushEpoch = it.Pulling.Epoch; random.IntN(4) == 0 {
			return pullMoves[random.IntN(len(pullMoves))]
		}
		return randomWorkMove(random, w)
	})
}

func TestARemoteBaseMustHaveWhatWasMergedLocallyBefore(t *testing.T) {
	w := newWorld()
	w.play(t, "given accepted merge", "given work after=w1 remote", "slow prepare", "job stage ; job land")
	needs := w.state.Jobs(w.state.Item(2))[0].Task.(board.Prepare).Needs
	if want := (board.Need{Item: 1, Commit: w.state.Item(1).Commit(), Place: w.state.Item(1).Place}); !slices.Equal(needs, []board.Need{want}) {
		t.Errorf("it needs %v, want %v", needs, want)
	}
}
