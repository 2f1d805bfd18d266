package gate

import (
	"testing"

	"muster/board"
	"muster/internal/testing/rig"
)

// conflictingWith has an item's merge conflict with a commit of the person's, and waits until it has landed.
func (w world) conflictingWith(theirs, work, revision string) string {
	w.T.Helper()
	w.writes("echo mine >README; "+work, "echo both >README; "+revision)
	item := w.AddOneshot("Write")
	w.AwaitPhase(item, board.PhaseAccepted)
	w.commit("echo theirs >README; " + theirs)
	w.Run("work", "merge", item) // which sends it back
	w.ExpectRuns(w.AwaitPhase(item, board.PhaseAccepted), "implement succeeded", "revise succeeded")
	return w.Must("work", "merge", item)
}

func TestARevisionFollowsWhatTheBaseDidToASubmodule(t *testing.T) {
	type change struct{ theirs, seen string }
	each(t, map[string]change{
		"removed":  {"git rm -q lib", ""},
		"renamed":  {"git mv lib lob", "recorded\n"},
		"vendored": {"git rm -q lib; mkdir lib; echo vendored >lib/lib.txt", "vendored\n"},
		"moved on": {"git -C lib pull -q origin main", "later\n"},
		"another":  {"git submodule -q add $(git config submodule.lib.url) new", "recorded\nlater\n"},
	}, func(w world, c change) {
		w.addSubmodule()
		said := w.conflictingWith(c.theirs, "", "cat */lib.txt >seen; git add -A")
		w.expectNotIn("work merge", said, "Kept", "Set aside")
		expect(w, "what the writer saw", w.Read("seen"), c.seen)
		expect(w, "what landed", w.Git("diff", "--name-only", "main~", "main"), "README\nseen")
	})
}

func TestASubmoduleThatTheBaseRemovesLosesNothing(t *testing.T) {
	w := inRepository(t)
	w.addSubmodule()
	w.expectIn("work merge", w.conflictingWith("git rm -q lib", "echo mine >lib/run.log", ""), "Set aside lib/")
	expect(w, "the log", read(w.setAside("w1"), "lib/run.log"), "mine\n")
}

func TestCommitsThatASubmoduleHasLeftBehindKeepTheWorktree(t *testing.T) {
	each(t, map[string]string{
		"by an update": "git submodule -q update",
		"under a tag":  "git -C lib tag mine; git submodule -q update",
		"by a deinit":  "git -C lib branch mine; git submodule -q deinit -f lib",
	}, func(w world, leave string) {
		w.addSubmodule()
		v := w.worked("echo mine >lib/lib.txt; git -C lib commit -qam Mine; " + leave)
		w.expectIn("archive", w.Must("archive", v.ID.String()), "Kept", "lib has commits that are not pushed")
	})
}

func TestAWriterMayRemoveOrRenameASubmodule(t *testing.T) {
	each(t, map[string]string{"remove": "git rm -q lib", "rename": "git mv lib lob"}, func(w world, work string) {
		w.addSubmodule()
		w.expectNotIn("work merge", w.Must("work", "merge", w.gateOf(work)), "Kept", "Set aside")
	})
}

func TestASubmodulesNewURLMustHaveItsCommit(t *testing.T) {
	const redirect = "git config -f .gitmodules submodule.lib.url "
	t.Run("a wrong one", func(t *testing.T) {
		w := inRepository(t)
		w.addSubmodule()
		w.writes(redirect + w.Scratch("nowhere"))
		w.expectIn("reason", w.AwaitPhase(w.automatic("--check", "cat lib/lib.txt"), board.PhaseEscalated).Reason, "submodule lib")
	})
	t.Run("a fork", func(t *testing.T) {
		w := inRepository(t)
		w.addSubmodule()
		const check = "grep -qx forked lib/lib.txt"
		fork := w.Mkdir("fork")
		w.shell(fork, "git clone -q "+w.Scratch("library")+" .; echo forked >lib.txt; git commit -qam Fork")
		w.writes(redirect + fork + "; git submodule -q sync; git -C lib fetch -q origin; git -C lib checkout -q origin/main")
		it := w.AwaitPhase(w.automatic("--check", check), board.PhaseDone)
		w.shell(w.freshClone(), check)
		w.Await("the worktree to go", func() bool { return !rig.Exists(it.Worktree) })
	})
}
