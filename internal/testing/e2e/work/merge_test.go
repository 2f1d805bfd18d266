package work

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"muster/board"
	"muster/internal/testing/rig"
	"muster/internal/testing/rig/script"
)

func TestTenItemsAllLandEachCheckedOnItsBase(t *testing.T) {
	w := inRepository(t, rig.Generic)
	w.Script(implements("echo work >$MUSTER_VIEW"))
	w.Must("work", "pause")
	var items []string
	for i := range 10 {
		items = append(items, w.AddOneshot(fmt.Sprint("Item ", i), "--merge", "--check", "git rev-parse HEAD^{tree} >>"+w.Scratch("checked")))
	}
	w.Must("work", "resume")
	for _, item := range items {
		w.ExpectRuns(w.AwaitPhase(item, board.PhaseDone), "implement succeeded")
	}
	expect(w, "files", len(strings.Fields(w.Git("ls-files"))), 11)
	expect(w, "the checkout", w.Git("status", "--short"), "")
	landed := strings.Fields(w.Git("reflog", "--format=%T", "main"))
	expect(w, "moves of the base", len(landed), 11)
	for _, tree := range landed[:10] {
		expect(w, tree+" was checked", slices.Contains(strings.Fields(w.ReadRoot("checked")), tree), true)
	}
}

func TestLocalChangesInTheWayRefuseAMerge(t *testing.T) {
	w := inRepository(t, rig.Generic)
	w.Script(implements("echo theirs >README"))
	item := w.AddOneshot("Write")
	w.AwaitPhase(item, board.PhaseAccepted)
	w.Write("README", "mine")
	w.expectIn("the refusal", w.expectRefusal(board.WouldLoseWork, "work", "merge", item), "README")
	expect(w, "README", w.Read("README"), "mine")
	expect(w, "phase", w.Item(item).Phase, board.PhaseAccepted)

	w.Write("README", "A project.\n")
	w.Must("work", "pause")
	w.expectIn("work merge", w.expectExit(1, "work", "merge", item), "work is paused")
	w.Must("work", "resume")
	w.Must("work", "merge", item)
	expect(w, "README", w.Read("README"), "theirs\n")
}

func TestAConflictOrAFailedCheckOnTheNewBaseGoesBack(t *testing.T) {
	w := inRepository(t, rig.Generic)
	w.Script(
		when("A merge is unfinished", held("resolve", implements("echo both >README"))),
		when("Make the checks pass", held("fix", implements("rm poison"))),
		implements("echo theirs >README"),
	)
	item := w.AddOneshot("Write", "--check", "test ! -e poison")
	for _, change := range []struct{ file, why, barrier string }{{"README", "conflicts with main", "resolve"}, {"poison", "on top of main", "fix"}} {
		w.AwaitPhase(item, board.PhaseAccepted)
		w.Commit(change.file, "mine\n")
		base := w.Git("rev-parse", "main")
		w.expectIn("work merge", w.expectExit(1, "work", "merge", item), "went back for a revision", change.why)
		expect(w, "the base", w.Git("rev-parse", "main"), base)
		w.Release(script.Barrier(change.barrier))
	}
	w.AwaitPhase(item, board.PhaseAccepted)
	w.Must("work", "merge", item)
	expect(w, "files", w.Git("ls-files")+" "+w.Read("README"), "README both\n")
}

func TestAChangedContractVoidsAnAcceptance(t *testing.T) {
	w := inRepository(t, rig.Generic)
	w.Script(as("revise", held("revise", implements("touch more"))), implements("touch file"))
	item := w.AddOneshot("Write", "--criterion", "It is short", "--check", "true")
	w.AwaitPhase(item, board.PhaseAccepted)
	w.Must("work", "edit", item, "--priority", "3")
	expect(w, "phase", w.Item(item).Phase, board.PhaseAccepted)

	w.Must("work", "edit", item, "--criterion", "It has more", "--criterion", "It is long, too", "--check", "")
	w.expectRefusal(board.Invalid, "work", "merge", item)
	w.Release("revise")
	it := w.AwaitPhase(item, board.PhaseAccepted)
	expect(w, "contract", [][]string{it.Criteria, it.Checks}, [][]string{{"It has more", "It is long, too"}, {}})
	w.expectIn("work show", w.Must("work", "show", item), "edited by the person", "changed the criteria", "unchecked")
}

func TestAMergeIntoABranchThatIsNotCheckedOut(t *testing.T) {
	w := inRepository(t, rig.Generic)
	w.Commit("library/code", "")
	w.Git("branch", "release")
	w.Script(implements("touch file"))
	w.AwaitPhase(w.AddOneshot("Write", "--base", "release", "--dir", "library", "--check", "test -e code", "--merge"), board.PhaseDone)
	expect(w, "the change", w.Git("diff", "--name-only", "main", "release"), "library/file")
	expect(w, "the checkout has it", exists(w.Dir+"/library/file"), false)
}

func TestWhatThePersonChangesAfterAcceptanceIsNotLost(t *testing.T) {
	w := inRepository(t, rig.Generic)
	w.Script(implements("echo work >file"))
	item := w.AddOneshot("Write", "--check", "grep -q work file")
	it := w.AwaitPhase(item, board.PhaseAccepted)
	w.Check(os.WriteFile(it.Worktree+"/file", []byte("by hand\n"), 0o600))
	w.expectIn("work diff", w.Must("work", "diff", item), "+by hand")
	w.expectIn("work merge", w.Must("work", "merge", item), "Kept", it.Worktree, "uncommitted changes (file)")
	expect(w, "what was checked and merged", w.Read("file"), "work\n")
	expect(w, "what was kept", w.Git("-C", it.Worktree, "status", "--short"), "M file")
}

func TestAnAgentThatCommitsOrSwitchesBranchesLosesNothing(t *testing.T) {
	w := inRepository(t, rig.Generic)
	w.Script(implements("git checkout -qb mine; touch one; git add one; git -c user.name=A -c user.email=a@example.com commit -qm One; touch two"))
	w.AwaitPhase(w.AddOneshot("Write", "--merge"), board.PhaseDone)
	expect(w, "files", w.Git("ls-files"), "README\none\ntwo")
}
