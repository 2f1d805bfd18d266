package gate

import (
	"strings"
	"testing"

	"muster/board"
	"muster/internal/testing/rig"
)

func TestTheSameFailureAsOnTheBaseEscalatesAfterOneRevision(t *testing.T) {
	each(t, map[string]string{
		"word for word":        "echo cannot reach the database; exit 3",
		"with times and paths": `echo "$(date +%T) FAIL $PWD/db_test ($$ms, 0.$$s) in $(mktemp -u)"; exit 3`,
		"with Go's cache":      `test -e code && echo "ok a 0.$$s" || echo "ok a (cached)"; echo FAIL b; exit 1`,
		"with an address":      `printf '<object at 0x7f%010x> is not None' $$; exit 1`,
	}, func(w world, check string) {
		w.Git("branch", "trunk")
		w.writes("echo more >>code")
		it := w.AwaitPhase(w.AddItem("Write", "--base", "trunk", "--check", check), board.PhaseEscalated)
		w.ExpectRuns(it, "implement succeeded", "revise succeeded")
		w.expectIn("reason", it.Reason, "trunk")
		w.expectIn("the revision's brief", w.Brief(it.Runs[1]), "trunk")
	})
}

func TestMakingARedTestGreenGetsTheNormalRevisions(t *testing.T) {
	const three = `test "$(cat code 2>/dev/null | wc -l)" -eq 3`
	each(t, map[string]string{
		"other output":      "echo has $(cat code 2>/dev/null | wc -l) of 3; " + three,
		"no output":         three,
		"another exit code": "echo not yet; test -e code || exit 2; " + three,
	}, func(w world, check string) {
		w.writes("echo more >>code")
		it := w.AwaitPhase(w.automatic("--check", check), board.PhaseDone)
		w.ExpectRuns(it, "implement succeeded", "revise succeeded", "revise-2 succeeded")
	})
}

func TestTheBaseIsTriedOnceForEachOfItsCommits(t *testing.T) {
	w := inRepository(t)
	check := "test -e code || " + w.noting("base", "tried") + `; test "$(wc -l <code)" -eq 3`
	w.writes("echo more >>code")
	for i, change := range []func(){func() {}, func() { w.Commit("later", "") }} {
		change()
		w.AwaitPhase(w.AddOneshot("Write", "--check", check), board.PhaseAccepted)
		expect(w, "tries on the base", len(w.noted("base")), i+1)
	}
	w.AwaitPhase(w.AddOneshot("Write the same", "--check", check), board.PhaseAccepted)
	expect(w, "tries on the base after another item", len(w.noted("base")), 2)
}

func TestACheckThatPassesRunsOnce(t *testing.T) {
	w := inRepository(t)
	w.writes("touch code")
	w.AwaitPhase(w.automatic("--check", w.noting("runs", "ran")), board.PhaseDone)
	expect(w, "runs", len(w.noted("runs")), 1)
}

func TestACheckThatFailsAndThenPassesOnTheSameFilesIsFlaky(t *testing.T) {
	w := inRepository(t)
	w.install("moody", "test ! -e code || ! mkdir "+w.Scratch("failed"))
	w.writes("touch code")
	item := w.automatic("--check", "moody")
	w.ExpectRuns(w.AwaitPhase(item, board.PhaseDone), "implement succeeded", "revise succeeded")
	w.expectWarning(item, board.WarnFlakyCheck, "moody")
}

func TestThePersonOverrulesAFailedCheck(t *testing.T) {
	w := inRepository(t)
	w.writes("echo more >>code")
	const check = "echo no database; false"
	item := w.AddItem("Write", "--check", check)
	w.AwaitPhase(item, board.PhaseEscalated)
	w.Must("work", "overrule", item)
	w.expectIn("reason", w.AwaitPhase(item, board.PhaseAccepted).Reason, "accepted by you")
	w.expectIn("overruled", strings.Join(w.Item(item).Overruled, "\n"), check)

	w.Must("work", "merge", item)
	expect(w, "code", w.Read("code"), "more\nmore\n")
	shown := w.Must("work", "show", item)
	w.expectIn("work show", shown, "accepted by you")
	w.expectNotIn("work show and the commit", shown+w.Git("log", "-1", "--format=%B"), "passed")
}

func TestAnOverruledCheckDoesNotStopTheMergeOntoAMovedBase(t *testing.T) {
	w := inRepository(t)
	w.writes("echo more >>code")
	item := w.AddOneshot("Write", "--check", "echo no database; false")
	w.AwaitPhase(item, board.PhaseEscalated)
	w.Must("work", "overrule", item)
	w.Commit("later", "")
	w.Must("work", "merge", item)
	expect(w, "files", w.files(), []string{"README", "code", "later"})
}

func TestOnlyThePersonOverrulesAndOnlyACommit(t *testing.T) {
	w := inRepository(t)
	w.ExpectRefusal(board.NotFound, "work", "overrule", "w9")
	w.ExpectExit(rig.ExitRefused, "work", "overrule", w.Must("work", "add", "A draft"))

	w.writes("echo more >>code")
	item := w.AddOneshot("Write", "--check", "echo no database; false")
	w.AwaitPhase(item, board.PhaseEscalated)
	w.worked("muster work overrule " + item + " 2>" + w.Scratch("said"))
	w.expectIn("what an agent is told", w.ReadRoot("said"), "(forbidden)")
	expect(w, "phase", w.Item(item).Phase, board.PhaseEscalated)
}
