package work

import (
	"testing"

	"muster/board"
	"muster/coordinator/api"
	"muster/internal/testing/rig"
	"muster/internal/testing/rig/script"
)

func ids(entries []board.DigestEntry) (ids []string) {
	for _, e := range entries {
		ids = append(ids, e.ID)
	}
	return ids
}

func TestTheDigestSaysWhatHappened(t *testing.T) {
	const question = "Per user, or per address?\nThe first needs a \x1b[31mlogin."
	w := inRepository(t, rig.Claude)
	w.expectIn("an empty digest", w.Must("digest", "--json"), `"needs_you":[],"ready":[],"working":[],"merged":[],"finished":[]`)
	w.expectExit(2, "digest", "--since", "yesterday")
	w.Unset("work.roles.lead")
	w.Script(
		when("# Limit", script.Turn{Role: board.RoleImplement, Report: encode(board.Report{Outcome: board.OutcomeBlocked, Summary: "Unclear.", Question: question})}),
		when("# Export", spending(implements("printf 'a\\nb\\n' >export; echo c >other"))), when("# Total", spending(implements("echo 1 >total"))),
		reviews(), when("explain", script.Turn{Reply: "It is a cache."}), when("hurry", script.Turn{Fail: script.UsageLimit}),
	)
	asks, ready := w.AddOneshot("Limit"), w.AddItem("Export", "--check", "test -e export", "--criterion", "Commas survive")
	merged, waits := w.AddOneshot("Total", "--merge"), w.AddOneshot("Later", "--after", asks)
	w.Must("work", "add", "A draft")
	w.AwaitPhase(asks, board.PhaseEscalated)
	w.AwaitPhase(ready, board.PhaseAccepted)
	w.AwaitPhase(merged, board.PhaseDone)
	finished, limited := w.Must("new", "--agent", rig.Claude, "explain"), w.Must("new", "--agent", rig.Claude, "hurry")
	w.AwaitView(finished, "its reply", func(v api.View) bool { return v.Unread })
	w.AwaitView(limited, "its limit", func(v api.View) bool { return v.Reason == board.ReasonLimited })
	w.Must("work", "archive", merged)
	w.Must("archive", finished)
	w.killCoordinator()

	d := rig.JSON[board.Digest](w.Rig, "digest")[0]
	expect(w, "the lists", [][]string{ids(d.NeedsYou), ids(d.Ready), ids(d.Merged), ids(d.Working), ids(d.Finished)},
		[][]string{{asks}, {ready}, {merged}, {limited, waits}, {finished}})
	w.expectIn("the question", d.NeedsYou[0].Question, "Per user, or per address?\nThe first needs a ")
	expect(w, "the size", d.Ready[0].Size, board.ChangeSize{Files: 2, Added: 3})
	expect(w, "the merged commit", d.Merged[0].Commit, w.Git("rev-parse", "HEAD"))
	expect(w, "tokens", d.Usage, responses(2))
	expect(w, "Runs", d.Agents[0].Runs, 4)
	page := w.Must("digest")
	w.expectIn("the page", page, "1 needs you, 1 ready, 1 merged, 1 finished, 2 still going", "Per user, or per address?", "2 files +3 -0",
		"`test -e export` passed", "met: Commas survive", "It is a cache.", "comes after "+asks, "met its usage limit", "200 in, 2000 cached, 20 out")
	w.expectNotIn("the page", page, "\x1b")

	d = rig.JSON[board.Digest](w.Rig, "digest", "--since", "0s")[0]
	expect(w, "what stands, and nothing of the past", []int{len(d.NeedsYou), len(d.Ready), len(d.Working), len(d.Merged), len(d.Finished), len(d.Setbacks)}, []int{1, 1, 2, 0, 0, 0})
	expect(w, "all time", len(rig.JSON[board.Digest](w.Rig, "digest", "--since", "100000d")[0].Merged), 1)
}
