package gate

import (
	"testing"

	"muster/internal/testing/rig/script"
)

// goOn has a view run another command.
func (w world) goOn(view, command string) {
	w.T.Helper()
	w.Script(script.Turn{Run: command, Reply: "Wrote it."})
	w.Converse(view, "go on")
}

func TestAViewGoesOnAfterWhatItLandedWasRewritten(t *testing.T) {
	type history struct{ squash, rewrite string }
	const reword, rebase = "git commit -q --amend -m Better", "git switch -qc up HEAD~; git commit -q --allow-empty -m Up; git rebase -q up main"
	each(t, map[string]history{
		"squashed and reworded": {"--squash", reword},
		"squashed and rebased":  {"--squash", rebase},
		"merged and reworded":   {"--squash=false", reword},
		"merged and rebased":    {"--squash=false", rebase},
	}, func(w world, h history) {
		view := w.worked("echo 1 >edited; echo 1 >deleted").ID.String()
		w.Must("merge", h.squash, view)
		w.shell(w.Dir, h.rewrite)
		base := w.base()
		w.goOn(view, "echo 2 >edited; rm deleted")
		w.Must("merge", h.squash, view)
		expect(w, "files", w.files(), []string{"README", "edited"})
		expect(w, "edited", w.Read("edited"), "2\n")
		expect(w, "new commits", w.Git("rev-list", "--count", base+"..main"), "1")
		w.expectNotIn("archive", w.Must("archive", view), "Kept")
	})
}

func TestAMergeThatThePersonUndidIsStillTheViewsWork(t *testing.T) {
	each(t, map[string]string{"by muster": "muster merge v1", "by hand": "git merge -q muster/v1-work"}, func(w world, merge string) {
		view := w.worked("touch code; git add code; git commit -qm Code").ID.String()
		w.shell(w.Dir, merge+"; git reset -q --hard HEAD~")
		w.expectIn("archive", w.Must("archive", view), "Kept")
		w.Must("unarchive", view)
		w.Must("merge", view)
		expect(w, "files", w.files(), []string{"README", "code"})
	})
}

func TestADroppedCommitThatTheAgentTookInStaysDropped(t *testing.T) {
	const merge, now, earlier = "git merge -q --no-edit main", "1800000000 +0000", "1700000000 +0000"
	each(t, map[string]struct{ committed, takeIn string }{
		"by a merge":  {earlier, merge},
		"by a rebase": {earlier, "git rebase -q main"},
		// The replayed commit is then the very same one.
		"by a merge, all within a second": {now, merge},
	}, func(w world, c struct{ committed, takeIn string }) {
		w.install("git", `GIT_COMMITTER_DATE=${GIT_COMMITTER_DATE:-`+now+`} exec `+w.Need("git")+` "$@"`)
		view := w.worked("touch code; git add code; GIT_COMMITTER_DATE='" + c.committed + "' git commit -qm Code").ID.String()
		w.commit("touch dropped")
		w.goOn(view, c.takeIn)
		w.Git("reset", "--hard", "HEAD~")
		w.Must("merge", view)
		expect(w, "files", w.files(), []string{"README", "code"})
		expect(w, "history", w.Git("log", "--format=%s", "main"), "Code\nWrite README")
		w.expectNotIn("archive", w.Must("archive", view), "Kept")
	})
}
