package gate

import (
	"testing"

	"muster/board"
	"muster/coordinator/api"
	"muster/internal/testing/rig"
	"muster/internal/testing/rig/script"
)

// addOrigin gives the repository a bare origin, of which a colleague has a clone.
func (w world) addOrigin() {
	w.T.Helper()
	w.Git("clone", "--quiet", "--bare", w.Dir, w.Scratch("origin"))
	w.Git("clone", "--quiet", w.Scratch("origin"), w.Scratch("colleague"))
	w.shell(w.Dir, "git remote add origin "+w.Scratch("origin")+"; git fetch -q; git branch -qu origin/main; git remote set-head origin main")
}

// colleague runs commands in the colleague's clone, and pushes what they leave.
func (w world) colleague(commands string) {
	w.T.Helper()
	w.shell(w.Scratch("colleague"), commands+"\ngit add -A; git commit -qm 'By a colleague'; git push -qf origin HEAD")
}

func TestAnItemStartsFromAFreshRemoteBaseAndNeverPushesToIt(t *testing.T) {
	w := inRepository(t)
	w.addOrigin()
	w.commit("touch unpushed; echo 'base = \"origin/main\"' >.muster.toml")
	w.colleague("touch theirs")
	local, remote := w.base(), w.Git("-C", w.Scratch("origin"), "rev-parse", "main")
	w.writes("touch mine")
	item := w.AddOneshot("Write")
	expect(w, "the base", w.AwaitPhase(item, board.PhaseAccepted).Base, "origin/main")
	expect(w, "its files", w.filesOf(item), []string{"README", "mine", "theirs"})
	w.expectNotIn("its diff", w.Must("work", "diff", item), "theirs")
	w.expectIn("work merge", w.Run("work", "merge", item).Stderr, "never pushes to a base", "muster work pr w1")
	expect(w, "main, here and there", []string{w.base(), w.Git("-C", w.Scratch("origin"), "rev-parse", "main")}, []string{local, remote})
}

func (w world) awaitChecks(n int, item string) api.Item {
	w.T.Helper()
	return w.AwaitItem(item, "accepted again", func(it api.Item) bool { return it.Phase == board.PhaseAccepted && len(w.noted("checks")) == n })
}

func TestAnItemIsJudgedAgainstAFreshBaseAndKeepsItsReviewThroughAnUpdate(t *testing.T) {
	w := inRepository(t)
	w.addOrigin()
	w.writes(w.Pausing("writer")+"; echo mine >one", "echo resolved >one")
	item := w.step("one", "--base", "origin")
	w.AwaitPausing("writer", 1)
	w.expectIn("an update under a writer", w.Run("work", "update", item).Stderr, "(busy)")
	w.colleague("touch theirs")
	w.Let("writer")
	expect(w, "behind", w.awaitChecks(1, item).Behind, 1)
	w.expectIn("work ls", w.Must("work", "ls"), "[1 behind]")

	w.colleague("touch more")
	expect(w, "work update", w.Must("work", "update", item), "w1 has taken in 2 commits of origin/main")
	it := w.awaitChecks(2, item)
	expect(w, "behind", it.Behind, 0)
	expect(w, "its files", w.filesOf(item), []string{"README", "more", "one", "theirs"})
	w.ExpectRuns(it, "implement succeeded", "review succeeded")
	expect(w, "once more", w.Must("work", "update", item), "w1 is up to date with origin/main")

	w.colleague("echo theirs >one")
	w.expectIn("work update", w.Must("work", "update", item), "conflicts with origin/main in one; its agent is to resolve that")
	it = w.awaitChecks(3, item)
	w.ExpectRuns(it, "implement succeeded", "review succeeded", "revise succeeded", "review succeeded")
	expect(w, "the file, and behind", []any{w.Git("show", it.Commit+":one"), it.Behind}, []any{"resolved", 0})
}

func TestWhatAForcePushDroppedLeavesTheWork(t *testing.T) {
	for name, rewrite := range map[string]string{"dropped": "true", "replaced": "git commit -q --allow-empty -m Other"} {
		t.Run(name, func(t *testing.T) {
			w := inRepository(t)
			w.addOrigin()
			w.colleague("touch secret")
			w.writes("touch one")
			item := w.step("one", "--base", "origin/main")
			w.awaitChecks(1, item)
			w.shell(w.Scratch("colleague"), "git reset -q --hard HEAD^; "+rewrite+"; git push -qf")
			w.Must("work", "update", item)
			w.ExpectRuns(w.awaitChecks(2, item), "implement succeeded", "review succeeded")
			expect(w, "its files", w.filesOf(item), []string{"README", "one"})
			w.expectNotIn("its diff", w.Must("work", "diff", item), "secret")
			w.expectIn("once more", w.Must("work", "update", item), "up to date")
		})
	}
}

func TestUpdateKeepsAViewsUncommittedWorkAndGivesItsAgentAConflict(t *testing.T) {
	w := inRepository(t)
	w.commit("seq 20 >list")
	v := w.worked("echo done >done; git add done; git commit -qm Done; echo draft >draft; sed -i.old s/^20/mine/ list; rm list.old")
	status := func() string { return w.Git("-C", v.Dir, "status", "--short") }
	id, before := v.ID.String(), status()
	w.commit("touch earlier")
	now := w.View(id)
	expect(w, "behind, and its revision", []any{now.Behind, now.RowVersion}, []any{1, v.RowVersion})
	b := w.Terminal(140, 40)
	b.AwaitText("↓1")
	w.commit("touch theirs")
	b.AwaitText("↓2", "U update")
	b.Type("U")
	b.AwaitText("has taken in 2 commits of main")
	expect(w, "what is uncommitted", status(), before)
	expect(w, "the base's file, and behind", []any{rig.Exists(v.Dir + "/theirs"), w.View(id).Behind}, []any{true, 0})

	w.commit("sed -i.old s/^1$/first/ list; rm list.old")
	expect(w, "behind", w.View(id).Behind, 1)
	w.Must("update", id)
	w.expectIn("a file that was in the way", read(v.Dir, "list"), "first", "mine")

	w.commit("echo theirs >draft")
	w.Script(rig.When("conflicts in draft", script.Turn{Run: "grep -q '<<<<' draft && echo both >draft", Reply: "Resolved."}))
	w.expectIn("update", w.Must("update", id), "conflicts with main in draft; its agent is to resolve that")
	w.AwaitLog(id, script.Ended, 2)
	w.Must("wait", id, "--state", "idle")
	w.Must("merge", id, "--squash")
	expect(w, "what landed, and behind", []any{w.Git("show", "main:draft"), w.View(id).Behind}, []any{"both", 0})
}

func TestStartingSaysWhenTheBaseMayNotBeTheLatest(t *testing.T) {
	w := inRepository(t)
	w.addOrigin()
	start := func(base string) rig.Result { return w.Run("new", "--agent", "shell", "--worktree", "--base", base) }
	w.colleague("touch theirs")
	w.colleague("git switch -qc topic; touch topic")
	expect(w, "a branch that was never fetched", start("origin/topic"), rig.Result{Stdout: "v1\n"})
	w.expectIn("merge", w.Run("merge", "v1").Stderr, "open a pull request: muster pr v1")
	for base, words := range map[string]string{"origin/nope": "couldn't find remote ref", "origin/a:b": "no remote's branch", "other/main": "no remote's branch"} {
		w.expectIn(base, start(base).Stderr, words, "(invalid)")
	}

	w.Git("fetch", "--quiet")
	const lag = "main is 1 commit behind origin/main"
	w.expectIn("new", start("main").Stderr, lag)
	w.expectIn("work add", w.Run("work", "add", "Write").Stderr, lag)

	w.shell(w.Dir, `export GIT_COMMITTER_DATE="$(($(date +%s) - 3*86400 - 60)) +0000"
		git update-ref refs/remotes/origin/old $(git commit-tree -p main -m Old main^{tree}); mv `+w.Scratch("origin")+" "+w.Scratch("gone"))
	offline := start("origin/old")
	expect(w, "exit code", offline.Code, 0)
	w.expectIn("new", offline.Stderr, "origin/old could not be fetched, and is 3d old", "does not appear to be a git repository")
	w.expectIn("show", w.Must("show", "v3"), "is 3d old")
	w.writes("touch mine")
	w.expectIn("an item", w.AwaitPhase(w.AddOneshot("Write", "--base", "origin/old"), board.PhaseAccepted).BaseWarning, "is 3d old")
}
