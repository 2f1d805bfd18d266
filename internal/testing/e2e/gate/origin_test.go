package gate

import (
	"testing"

	"muster/board"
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
