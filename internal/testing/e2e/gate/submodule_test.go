package gate

import (
	"testing"

	"muster/board"
	"muster/internal/testing/rig"
)

func TestASubmoduleIsThereAtTheRecordedCommit(t *testing.T) {
	each(t, map[string]func(w world){
		"as cloned":                    func(world) {},
		"not in the person's checkout": func(w world) { w.shell(w.Dir, "git submodule -q deinit lib; rm -rf .git/modules") },
		// Git's default: it clones a submodule from a path only when it is told to.
		"from a path": func(w world) { w.Git("config", "--global", "--unset", "protocol.file.allow") },
	}, func(w world, arrange func(world)) {
		w.addSubmodule()
		arrange(w)
		w.writes("cp lib/lib.txt seen")
		it := w.AwaitPhase(w.automatic("--check", "grep -qx recorded lib/lib.txt"), board.PhaseDone)
		w.ExpectRuns(it, "implement succeeded")
		expect(w, "what the writer saw", w.Read("seen"), "recorded\n")
		w.Await("the worktree to go", func() bool { return !rig.Exists(it.Worktree) })
		expect(w, "what a view sees", read(w.worked("").Dir, "lib/lib.txt"), "recorded\n")
		expect(w, "the person's checkout", w.Git("status", "--short"), "")
	})
}

func TestChecksFollowASubmoduleThatTheBaseHasMoved(t *testing.T) {
	w := inRepository(t)
	w.addSubmodule()
	item := w.gateOf("touch code", "--check", w.noting("seen", "$(cat lib/lib.txt)"))
	w.commit("git -C lib pull -q origin main")
	moved := w.Git("rev-parse", "main:lib")
	w.expectNotIn("work merge", w.Must("work", "merge", item), "Kept")
	expect(w, "what the checks saw", w.noted("seen"), []string{"recorded", "later"})
	expect(w, "the submodule's commit", w.Git("rev-parse", "main:lib"), moved)
}

func TestAWriterMayMoveASubmoduleToAPublishedCommit(t *testing.T) {
	w := inRepository(t)
	w.addSubmodule()
	const check = "grep -qx later lib/lib.txt"
	w.writes("git -C lib fetch -q origin; git -C lib checkout -q origin/main")
	w.AwaitPhase(w.automatic("--check", check), board.PhaseDone)
	w.shell(w.freshClone(), check)
}

// insideASubmodule is work that leaves "mine" in a file of lib.
type insideASubmodule struct{ work, file string }

var workInsideASubmodule = map[string]insideASubmodule{
	"an edit":           {"echo mine >lib/lib.txt", "lib/lib.txt"},
	"a new file":        {"echo mine >lib/new.txt", "lib/new.txt"},
	"a commit":          {"echo mine >lib/lib.txt; git -C lib commit -qam Mine", "lib/lib.txt"},
	"a recorded commit": {"echo mine >lib/lib.txt; git -C lib commit -qam Mine; git commit -qam Move", "lib/lib.txt"},
}

func TestAnItemWithWorkInsideASubmoduleAsksThePerson(t *testing.T) {
	each(t, workInsideASubmodule, func(w world, c insideASubmodule) {
		w.addSubmodule()
		base := w.base()
		w.writes("touch code; " + c.work)
		item := w.automatic()
		it := w.AwaitPhase(item, board.PhaseEscalated)
		w.expectIn("reason", it.Reason, "submodule", "lib")
		expect(w, "the base", w.base(), base)
		w.expectIn("work archive", w.Must("work", "archive", item), "Kept", it.Worktree)
		expect(w, "the work", read(it.Worktree, c.file), "mine\n")
	})
}

func TestAViewWithWorkInsideASubmoduleKeepsIt(t *testing.T) {
	each(t, workInsideASubmodule, func(w world, c insideASubmodule) {
		w.addSubmodule()
		base, v := w.base(), w.worked("touch code; "+c.work)
		w.expectIn("merge", w.ExpectExit(rig.ExitRefused, "merge", v.ID.String()), "submodule", "lib")
		expect(w, "the base", w.base(), base)
		w.expectIn("archive", w.Must("archive", v.ID.String()), "Kept", v.Dir)
		expect(w, "the work", read(v.Dir, c.file), "mine\n")
	})
}

func TestAnItemGoesOnOnceItsSubmodulesCommitIsPushed(t *testing.T) {
	w := inRepository(t)
	w.addSubmodule()
	const check = "grep -qx mine lib/lib.txt"
	w.writes("echo mine >lib/lib.txt; git -C lib commit -qam Mine", "")
	item := w.automatic("--check", check)
	w.shell(w.AwaitPhase(item, board.PhaseEscalated).Worktree, "git -C lib push -q origin HEAD:refs/heads/mine")
	w.Must("work", "approve", item)
	w.AwaitPhase(item, board.PhaseDone)
	w.shell(w.freshClone(), check)
}

func TestASubmoduleOfASubmoduleIsThereToo(t *testing.T) {
	w := inRepository(t)
	w.addSubmodule()
	w.shell(w.Mkdir("deep"), "git init -q; echo deep >deep.txt; git add .; git commit -qm Deep")
	w.shell(w.Scratch("library"), "git submodule -q add "+w.Scratch("deep")+"; git commit -qm Nest")
	w.commit("git -C lib pull -q origin main")
	item := w.gateOf("cp lib/deep/deep.txt seen", "--check", "cmp seen lib/deep/deep.txt")
	w.expectNotIn("work merge", w.Must("work", "merge", item), "Kept", "Set aside")

	v := w.worked("echo mine >lib/deep/deep.txt")
	w.expectIn("archive", w.Must("archive", v.ID.String()), "Kept")
	expect(w, "the work", read(v.Dir, "lib/deep/deep.txt"), "mine\n")
}
