package gate

import (
	"slices"
	"strings"
	"testing"

	"muster/board"
	"muster/coordinator/api"
	"muster/internal/testing/rig"
	"muster/internal/testing/rig/script"
)

// scriptStack has the writer of "Step NAME" write the file NAME. One that is sent back with the word
// "rework" runs a command, and one that meets a conflict resolves it.
func (w world) scriptStack(rework string, first ...script.Turn) {
	w.T.Helper()
	turns := append(slices.Clone(first), rig.Reviews(), rig.When("A merge is unfinished", rig.Implements("echo resolved >one")), rig.When("rework", rig.Implements(rework)))
	for _, name := range []string{"one", "two", "three"} {
		turns = append(turns, rig.When("# Step "+name, rig.Implements("echo "+name+" >"+name)))
	}
	w.Script(turns...)
}

// step adds an approved item whose check notes each of its runs.
func (w world) step(name string, flags ...string) string {
	w.T.Helper()
	return w.AddItem("Step "+name, append(flags, "--check", w.noting("checks", name))...)
}

// acceptedStack brings w1, w2 and w3, each on the one before, through their gates.
func (w world) acceptedStack() {
	w.T.Helper()
	w.step("three", "--on", w.step("two", "--on", w.step("one")))
	w.AwaitPhase("w3", board.PhaseAccepted)
}

func (w world) awaitCause(item string, cause board.ItemCause) api.Item {
	w.T.Helper()
	return w.AwaitItem(item, string(cause), func(it api.Item) bool { return it.Cause == cause })
}

// changedByEach lists the files that each commit since the first has changed, oldest first.
func (w world) changedByEach() (all []string) {
	w.T.Helper()
	for _, commit := range strings.Fields(w.Git("rev-list", "--reverse", "--first-parent", "main"))[1:] {
		all = append(all, strings.Join(strings.Fields(w.Git("diff", "--name-only", commit+"^", commit)), " "))
	}
	return all
}

func (w world) filesOf(item string) []string {
	w.T.Helper()
	return strings.Fields(w.Git("ls-tree", "-r", "--name-only", w.Item(item).Commit))
}

func TestAStackLandsInOrderWithOneCommitEach(t *testing.T) {
	each(t, map[string]string{"squash": "squash", "merge": "merge"}, func(w world, landing string) {
		w.Set("work.landing", landing)
		w.scriptStack("")
		w.acceptedStack()
		top := w.Item("w3")
		expect(w, "on", top.On.String(), "w2")
		expect(w, "the top's files", w.filesOf("w3"), []string{"README", "one", "three", "two"})
		for what, text := range map[string]string{"work diff": w.Must("work", "diff", "w3"), "the review's brief": w.Brief(top.Runs[1])} {
			w.expectIn(what, text, "+three")
			w.expectNotIn(what, text, "+two", "+one")
		}
		w.expectIn("work pr", w.Run("work", "pr", "w2").Stderr, "builds on w1")

		queued := w.Run("work", "merge", "w3", "w2")
		expect(w, "exit code", queued.Code, 1)
		w.expectIn("work merge", queued.Stderr, "w2 is not merged yet; it is queued, and will be once w1 is done")
		expect(w, "the base", w.files(), []string{"README"})
		w.commit("touch moved")
		w.Must("work", "merge", "w1")
		w.AwaitPhase("w3", board.PhaseDone)
		expect(w, "commits", w.changedByEach(), []string{"moved", "one", "two", "three"})
		expect(w, "checks", w.noted("checks"), strings.Fields("one two three one two three"))
		w.ExpectRuns(w.Item("w3"), "implement succeeded", "review succeeded")
		w.Await("the branches to go", func() bool { return w.Git("branch", "--list", "muster/*") == "" })
	})
}

func TestAStackFollowsALandingWithOnlyItsChecks(t *testing.T) {
	each(t, map[string]string{"squash": "squash", "merge": "merge"}, func(w world, landing string) {
		w.Set("work.landing", landing)
		w.scriptStack("")
		w.acceptedStack()
		w.commit("touch moved")
		w.Must("work", "merge", "w1")
		w.awaitCause("w2", board.CauseReady)
		w.AwaitItem("w3", "ready on the new base", func(it api.Item) bool { return it.Cause == board.CauseReady && len(w.noted("checks")) == 6 })
		w.AwaitPhase("w3", board.PhaseAccepted)
		expect(w, "the top's files", w.filesOf("w3"), []string{"README", "moved", "one", "three", "two"})
		w.expectNotIn("work diff", w.Must("work", "diff", "w2"), "moved", "+one")

		w.Must("work", "pause")
		w.Run("work", "merge", "w2")
		w.Must("work", "resume")
		w.AwaitPhase("w2", board.PhaseDone)
		w.Must("work", "merge", "w3") // which may still be being checked
		expect(w, "commits", w.changedByEach(), []string{"moved", "one", "two", "three"})
		w.ExpectRuns(w.Item("w3"), "implement succeeded", "review succeeded")
		if landing == "squash" {
			w.expectIn("the message", w.Git("log", "-1", "main"), "Muster-Reviewed-By")
		}
	})
}

func TestAStackFollowsARevision(t *testing.T) {
	each(t, map[string]string{
		"a further commit":  "mv one uno",
		"an amended commit": "git mv one uno; git commit -q --amend -m Other",
	}, func(w world, rework string) {
		w.scriptStack("", rig.Held("revision", rig.When("rework", rig.Implements(rework))))
		w.acceptedStack()
		w.Must("comment", "w1", "one:1", "rework")
		w.expectIn("the reason", w.awaitCause("w3", board.CauseOn).Reason, "builds on w2")
		w.Release("revision")
		top := w.awaitCause("w3", board.CauseReady)
		expect(w, "the top's files", w.filesOf("w3"), []string{"README", "three", "two", "uno"})
		w.ExpectRuns(top, "implement succeeded", "review succeeded", "review succeeded")
		expect(w, "the commit that was checked", top.CheckResults[0].Commit, top.Commit)
		w.Must("work", "merge", "w3", "w2", "w1")
		expect(w, "commits", w.changedByEach(), []string{"uno", "two", "three"})
	})
}

func TestAConflictInFollowingGoesToTheWriter(t *testing.T) {
	w := inRepository(t)
	w.scriptStack("echo reworked >one", rig.Once(rig.When("# Step two", rig.Implements("echo two >one"))))
	w.AwaitPhase(w.step("two", "--on", w.step("one")), board.PhaseAccepted)
	w.Must("comment", "w1", "one:1", "rework")
	above := w.AwaitItem("w2", "revised and accepted", func(it api.Item) bool { return it.Phase == board.PhaseAccepted && len(it.Runs) == 4 })
	w.expectIn("the brief", w.Brief(above.Runs[2]), "it conflicts with w1 in one")
	w.expectIn("work diff", w.Must("work", "diff", "w2"), "-reworked", "+resolved")
	w.Must("work", "merge", "w1", "w2")
	expect(w, "what landed", []string{w.Git("show", "main~:one"), w.Git("show", "main:one")}, []string{"reworked", "resolved"})
}

func TestAStackAsksWhenItsFootIsCancelled(t *testing.T) {
	w := inRepository(t)
	w.scriptStack("")
	w.acceptedStack()
	w.Must("work", "archive", "w1")
	for _, item := range []string{"w2", "w3"} {
		it := w.Item(item)
		expect(w, "phase and cause", []string{string(it.Phase), string(it.Cause)}, []string{"escalated", "on_cancelled"})
		w.expectIn("the question", it.Reason, "w1, which was cancelled", `muster work edit w2 --on ""`)
	}
	w.Kill(w.Status().CoordinatorPID)
	w.Must("work", "edit", "w2", "--on", "")
	w.awaitCause("w3", board.CauseReady)
	w.Must("work", "merge", "w2", "w3")
	expect(w, "commits", w.changedByEach(), []string{"two", "three"})
	expect(w, "the cancelled work", w.Git("show", w.Item("w1").Branch+":one"), "one")
}

func TestTheItemBelowIsMergedByHand(t *testing.T) {
	w := inRepository(t)
	w.scriptStack("")
	w.AwaitPhase(w.step("two", "--on", w.step("one")), board.PhaseAccepted)
	w.Must("work", "done", "w1")
	w.expectIn("the question", w.AwaitPhase("w2", board.PhaseEscalated).Reason, "w1 is done, but main lacks its work")
	w.commit("git merge -q --squash " + w.Item("w1").Branch)
	w.Must("work", "archive", "w1")
	w.expectIn("prune", w.Must("prune", "--older-than", "0s", "--yes"), "w2 still builds on it")
	w.Must("work", "approve", "w2")
	w.AwaitPhase("w2", board.PhaseAccepted)
	w.Must("prune", "--older-than", "0s", "--yes")
	expect(w, "on", w.Item("w2").On.String(), "")
	w.Must("work", "merge", "w2")
	expect(w, "commits", w.changedByEach(), []string{"one", "two"})
}

func TestAnItemMovesOntoOlderWorkAndLosesNothingOfTheBase(t *testing.T) {
	each(t, map[string]string{"squash": "squash", "merge": "merge"}, func(w world, landing string) {
		w.Set("work.landing", landing)
		w.scriptStack("")
		w.AwaitPhase(w.step("one"), board.PhaseAccepted)
		w.commit("touch moved")
		w.AwaitPhase(w.step("two"), board.PhaseAccepted)
		w.Must("work", "edit", "w2", "--on", "w1")
		w.AwaitPhase("w2", board.PhaseAccepted)
		expect(w, "its files", w.filesOf("w2"), []string{"README", "one", "two"})
		w.Must("work", "merge", "w2", "w1")
		expect(w, "commits", w.changedByEach(), []string{"moved", "one", "two"})
	})
}

func TestAnEditByHandIsReviewedWhenItsItemFollows(t *testing.T) {
	w := inRepository(t)
	w.scriptStack("")
	above := w.AwaitPhase(w.step("two", "--on", w.step("one")), board.PhaseAccepted)
	w.shell(above.Worktree, "echo mine >mine")
	w.Must("work", "merge", "w1")
	above = w.AwaitPhase("w2", board.PhaseAccepted)
	w.ExpectRuns(above, "implement succeeded", "review succeeded", "review succeeded")
	w.expectIn("the second review's brief", w.Brief(above.Runs[2]), "+mine")
}

func TestTheCoordinatorDiesWhileAStackFollows(t *testing.T) {
	w := inRepository(t)
	w.scriptStack("")
	// The first kill comes when git has merged and not committed, and the second in the check.
	w.install("git", w.Need("git")+` "$@"; code=$?; case "$*" in *"--no-commit --no-squash"*) `+w.Pausing("merge")+`;; esac; exit $code`)
	w.AddItem("Step two", "--on", w.step("one"), "--check", "if [ -e moved ]; then "+w.Pausing("check")+"; fi")
	w.AwaitPhase("w2", board.PhaseAccepted)
	w.commit("touch moved")
	w.Must("work", "merge", "w1")
	w.AwaitPausing("merge", 1)
	w.Kill(w.Status().CoordinatorPID)
	w.Let("merge")
	w.Status()
	w.AwaitPausing("check", 1)
	merge := w.Start(w.Command("work", "merge", "w2"))
	w.Kill(w.Status().CoordinatorPID)
	w.Let("check")
	expect(w, "work merge", merge.Wait().Code, 0)
	w.ExpectRuns(w.Item("w2"), "implement succeeded", "review succeeded")
	expect(w, "commits", w.changedByEach(), []string{"moved", "one", "two"})
}

func TestWhatAnItemCannotBeOn(t *testing.T) {
	w := inRepository(t)
	w.shell(w.Dir, "git branch release; git clone -q . "+w.Scratch("other"))
	w.Must("work", "add", "One", "--base", "release")
	expect(w, "the base", w.Item(w.Must("work", "add", "Two", "--on", "w1")).Base, "release")
	w.Must("work", "cancel", w.Must("work", "add", "Three"))
	for why, args := range map[string][]string{
		"cycle":               {"edit", "w1", "--on", "w2"},
		"be a cycle":          {"edit", "w1", "--after", "w2"},
		"would be a cycle":    {"edit", "w1", "--on", "w1"},
		"cancelled":           {"add", "X", "--on", "w3"},
		"there is no":         {"add", "X", "--on", "w9"},
		"not an id":           {"add", "X", "--on", "w1,w2"},
		"merges into release": {"add", "X", "--on", "w1", "--base", "main"},
		"another repository":  {"add", "X", "--on", "w1", "--dir", w.Scratch("other")},
		"outside git":         {"add", "X", "--on", "w1", "--dir", w.Mkdir("plain")},
	} {
		w.expectIn(strings.Join(args, " "), w.Run(append([]string{"work"}, args...)...).Stderr, why)
	}
	expect(w, "items", len(rig.JSON[[]api.Item](w.Rig, "work", "ls")[0]), 3)
}

func TestNewTermsHoldAMerge(t *testing.T) {
	t.Parallel()
	t.Run("--merge=false while it is checked on the base", func(t *testing.T) {
		w := inRepository(t)
		w.scriptStack("")
		w.AwaitPhase(w.AddItem("Step one", "--check", "if [ -e moved ]; then "+w.Pausing("check")+"; fi"), board.PhaseAccepted)
		w.commit("touch moved")
		w.Must("work", "edit", "w1", "--merge")
		check := w.AwaitPausing("check", 1)
		w.Must("work", "edit", "w1", "--merge=false")
		w.Await("the check to end", func() bool { return !rig.Alive(check) })
		expect(w, "cause", w.Item("w1").Cause, board.CauseReady)
		expect(w, "the base", w.files(), []string{"README", "moved"})
	})
	t.Run("--merge=false while it is queued, and --after during the review", func(t *testing.T) {
		w := inRepository(t)
		w.scriptStack("", rig.Held("review", rig.Reviews()))
		first := w.Must("work", "add", "First")
		item := w.step("one", "--merge")
		w.AwaitHeld(item, "review", 1)
		w.Must("work", "edit", item, "--after", first)
		w.Release("review")
		expect(w, "cause", w.AwaitPhase(item, board.PhaseAccepted).Cause, board.CauseAfter)
		w.Must("work", "edit", item, "--merge=false")
		w.Must("work", "done", first)
		expect(w, "cause", w.Item(item).Cause, board.CauseReady)
		expect(w, "the base", w.files(), []string{"README"})
	})
}

func TestApprovalWarnsOfAWaitForAMerge(t *testing.T) {
	w := inRepository(t)
	w.Must("work", "pause")
	warning := func(flags ...string) string {
		return w.Run(append([]string{"work", "add", "Step", "--approve"}, flags...)...).Stderr
	}
	w.expectNotIn("w1", warning(), "warning")
	w.expectIn("w2", warning("--after", "w1"), "w2 will wait until you merge w1", `muster work edit w2 --after "" --on w1`+"\n")
	w.expectNotIn("w3", warning("--on", "w1", "--merge"), "warning")
	w.expectIn("w4", warning("--after", "w3"), "w4 will wait until you merge w1")
	w.expectIn("w5", warning("--on", "w2"), "w2 will wait until you merge w1")
	w.Must("work", "edit", "w1", "--merge")
	w.expectNotIn("w6", warning("--after", "w3"), "warning")
}
