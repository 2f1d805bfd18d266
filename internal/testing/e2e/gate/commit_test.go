package gate

import (
	"strings"
	"testing"

	"muster/board"
	"muster/internal/testing/rig"
)

func TestACheckThatNeedsAnIgnoredFileGoesBackWithItsName(t *testing.T) {
	each(t, map[string]string{"read": "sh src/build/x.sh", "executed": "./src/build/x.sh"}, func(w world, check string) {
		w.Commit(".gitignore", "build/\n")
		w.writes("mkdir -p src/build; echo true >src/build/x.sh; chmod +x src/build/x.sh; touch src/main", "git add -f src/build/x.sh")
		it := w.AwaitPhase(w.automatic("--check", check), board.PhaseDone)
		w.ExpectRuns(it, "implement succeeded", "revise succeeded")
		w.expectIn("the revision's brief", w.Brief(it.Runs[1]), "ignore")
		w.shell(w.freshClone(), check)
	})
}

func TestTheWriterHearsOfIgnoredFilesThatTheCheckDoesNotName(t *testing.T) {
	w := inRepository(t)
	w.Commit(".gitignore", "build/\n")
	w.writes("mkdir -p src/build; echo ok >src/build/x.sh; touch src/main", "git add -f src")
	it := w.AwaitPhase(w.automatic("--check", "grep -rq ok src"), board.PhaseDone)
	w.ExpectRuns(it, "implement succeeded", "revise succeeded")
	w.expectIn("the revision's brief", w.Brief(it.Runs[1]), "src/build/x.sh")
}

func TestAViewsMergeChecksTheCommit(t *testing.T) {
	each(t, map[string]struct{ work, check, why string }{
		"an ignored file":     {"touch a.txt needed.log", "test -e needed.log", "failed"},
		"an empty folder":     {"touch a.txt; mkdir empty", "test -d empty", "failed"},
		"a check that fixes":  {"echo bad >a.txt", "echo good >a.txt", "changed"},
		"a nested repository": {"git init -q inner; cd inner; touch a; git add a; git commit -qm A", "test -e inner/a", "inner"},
	}, func(w world, c struct{ work, check, why string }) {
		w.commitRepoConfig(repoConfig{checks: []string{c.check}}, "*.log")
		base := w.base()
		w.expectIn("merge", w.ExpectExit(rig.ExitRefused, "merge", "--accept", w.worked(c.work).ID.String()), c.why)
		expect(w, "the base", w.base(), base)
	})
}

func TestACheckThatChangesATrackedFileHasNotPassed(t *testing.T) {
	each(t, map[string]string{
		"edits":              "if grep -q bad a.txt; then echo good >a.txt; fi",
		"deletes":            "rm -f a.txt",
		"changes the mode":   "chmod +x a.txt",
		"edits and hides it": "if grep -q bad a.txt; then git update-index --assume-unchanged a.txt; echo good >a.txt; fi",
		"edits and stages":   "echo good >a.txt; git add a.txt",
		"edits and commits":  "echo good >a.txt; git commit -qam Fix || true",
	}, func(w world, fix string) {
		w.writes("echo bad >a.txt; touch b.txt", fix+"; git update-index --no-assume-unchanged a.txt")
		it := w.AwaitPhase(w.automatic("--check", fix), board.PhaseDone)
		w.ExpectRuns(it, "implement succeeded", "revise succeeded")
		w.expectIn("the revision's brief", w.Brief(it.Runs[1]), "changed", "a.txt")
		w.shell(w.freshClone(), fix+"; git diff --exit-code origin/main")
	})
}

func TestALaterCheckCannotCoverForOneThatChangedAFile(t *testing.T) {
	w := inRepository(t)
	w.writes("echo bad >a.txt", "echo good >a.txt")
	w.AwaitPhase(w.automatic("--check", "echo good >a.txt", "--check", "grep -q good a.txt && git checkout a.txt"), board.PhaseDone)
	expect(w, "what merged", w.Read("a.txt"), "good\n")
}

func TestWhatACheckHadToFixNeverMergesUnfixed(t *testing.T) {
	w := inRepository(t)
	w.Set("work.promote", false)
	w.writes("echo bad >a.txt", "")
	it := w.awaitRest(w.automatic("--check", "sed s/bad/good/ a.txt >fixed && mv fixed a.txt && grep -q good a.txt"))
	expect(w, "what merged", w.Read("a.txt"), map[board.Phase]string{board.PhaseDone: "good\n"}[it.Phase])
}

func TestAFileThatACheckOnceMadeIsStillTheWritersToWrite(t *testing.T) {
	w := inRepository(t)
	w.writes("touch code", "echo right >golden.txt")
	item := w.AddOneshot("Write", "--check", "touch golden.txt; grep -q right golden.txt")
	w.AwaitPhase(item, board.PhaseAccepted)
	w.expectIn("work diff", w.Must("work", "diff", item), "+right")
	w.Must("work", "merge", item)
	expect(w, "golden.txt", w.Git("show", "main:golden.txt"), "right")
}

func TestANestedRepositoryGoesBackToTheWriter(t *testing.T) {
	const nest = "touch code; git init -q widget; echo inner >widget/file; "
	each(t, map[string]string{
		"with a commit":                 nest + "git -C widget add file; git -C widget commit -qm Inner",
		"with none":                     nest,
		"that the writer has committed": nest + "git -C widget add file; git -C widget commit -qm Inner; git add -A; git commit -qm Outer",
	}, func(w world, work string) {
		w.writes(work, "git rm -qf --cached widget; rm -rf widget/.git")
		it := w.AwaitPhase(w.automatic(), board.PhaseDone)
		w.ExpectRuns(it, "implement succeeded", "revise succeeded")
		w.expectIn("the revision's brief", w.Brief(it.Runs[1]), "widget", "repository")
		expect(w, "files", w.files(), []string{"README", "code", "widget/file"})
	})
}

func TestChangesThatGitOverlooksAreNeitherPassedNorLost(t *testing.T) {
	each(t, map[string]string{"assume-unchanged": "--assume-unchanged", "skip-worktree": "--skip-worktree"}, func(w world, flag string) {
		w.Set("work.promote", false)
		w.writes("touch code; git update-index " + flag + " README; echo hidden >README")
		it := w.awaitRest(w.automatic("--check", "grep -q hidden README"))
		if it.Phase == board.PhaseDone {
			expect(w, "what merged", w.Read("README"), "hidden\n")
			return
		}
		w.Must("work", "archive", it.ID.String())
		expect(w, "what was kept", read(it.Worktree, "README"), "hidden\n")
	})
}

func TestARefusalOfTheCommitHookGoesToTheWriter(t *testing.T) {
	w := inRepository(t)
	w.WriteProgram("project/.git/hooks/pre-commit", `if grep -qs TODO code; then echo "lint: code has a TODO"; exit 1; fi`)
	w.writes("echo TODO >code", "echo finished >code")
	it := w.AwaitPhase(w.automatic(), board.PhaseDone)
	w.ExpectRuns(it, "implement succeeded", "revise succeeded")
	w.expectIn("the revision's brief", w.Brief(it.Runs[1]), "lint: code has a TODO")
	expect(w, "code", w.Read("code"), "finished\n")
}

func TestAnItemThatChangedNothingIsNotMerged(t *testing.T) {
	type idle struct {
		work, check string
		runs        int
	}
	each(t, map[string]idle{
		"no work":              {"", "true", 1},
		"a failing check":      {"", "test -e code", 2},
		"work that was undone": {"touch code; git add code; git commit -qm Do; git revert --no-edit HEAD", "true", 1},
	}, func(w world, c idle) {
		base := w.base()
		w.writes(c.work)
		it := w.AwaitPhase(w.automatic("--check", c.check), board.PhaseEscalated)
		w.expectIn("reason", it.Reason, "nothing to merge")
		expect(w, "Runs", len(it.Runs), c.runs)
		expect(w, "the base", w.base(), base)
	})
}

func TestWorkInAWorktreeOfTheWritersOwnIsPointedOut(t *testing.T) {
	each(t, map[string]string{
		"inside":                   ".claude/worktrees/aside",
		"inside, ignored":          "ignored/aside",
		"in the person's checkout": "$(git rev-parse --git-common-dir)/../ignored/aside",
	}, func(w world, place string) {
		w.Commit(".gitignore", "ignored/\n")
		w.writes("git worktree add -q -b own " + place + "; cd " + place + " && echo work >code && pwd -P >" + w.Scratch("place"))
		item := w.automatic()
		dir := func() string { return strings.TrimSpace(w.ReadRoot("place")) }
		w.expectIn("reason", w.AwaitPhase(item, board.PhaseEscalated).Reason, "nothing to merge", "aside")
		w.Must("work", "archive", item)
		expect(w, "the work survives", read(dir(), "code") == "work\n" || w.setAsideHas(item, place+"/code", "work\n"), true)
	})
}

func TestALinkIntoTheWritersWorktreeDoesNotPassForAFile(t *testing.T) {
	w := inRepository(t)
	w.Set("work.promote", false)
	w.Commit(".gitignore", "*.log\n")
	w.writes(`echo ok >real.log; ln -sf "$PWD/real.log" link`)
	if w.awaitRest(w.automatic("--check", "grep -q ok link")).Phase == board.PhaseDone {
		w.shell(w.freshClone(), "grep -q ok link")
	}
}
