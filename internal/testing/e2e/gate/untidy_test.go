package gate

import (
	"os"
	"testing"

	"muster/board"
)

func TestWorkOutsideASparseCheckoutIsCommitted(t *testing.T) {
	each(t, map[string]string{"a full index": "--no-sparse-index", "a sparse index": "--sparse-index"}, func(w world, index string) {
		w.commit("mkdir in out far; echo old | tee in/f out/f >far/f")
		w.Git("sparse-checkout", "set", "--cone", index, "in")
		item := w.gateOf("mkdir out new; echo mine | tee in/f out/f >new/f", "--check", "grep -q mine out/f && grep -q old far/f")
		w.expectNotIn("work merge", w.Must("work", "merge", item), "Kept")
		expect(w, "what landed", w.Git("diff", "--name-only", "main~", "main"), "in/f\nnew/f\nout/f")
	})
}

func TestLineEndingsThatWereNeverNormalisedDoNotStopAMerge(t *testing.T) {
	w := inRepository(t)
	w.commit(`printf 'a\r\n' >dos.txt; touch -t 200001010000 dos.txt`)
	w.shell(w.Dir, "echo '*.txt text eol=lf' >.gitattributes; git add .gitattributes; git commit -qm Attributes")
	item := w.gateOf("touch code dos.txt", "--check", "true")
	w.shell(w.Dir, "touch later; git add later; git commit -qm Later")
	w.Must("work", "merge", item)
	expect(w, "files", w.files(), []string{".gitattributes", "README", "code", "dos.txt", "later"})
}

func TestARenamedBaseHasAWayOn(t *testing.T) {
	w := inRepository(t)
	item := w.gateOf("touch code")
	w.Git("branch", "-m", "main", "trunk")
	w.expectIn("work merge", w.Run("work", "merge", item).Stderr, "git branch main NEW-NAME")
	w.Git("branch", "main", "trunk")
	w.Must("work", "merge", item)
	expect(w, "phase", w.Item(item).Phase, board.PhaseDone)
}

func TestAReadOnlyFolderIsNoObstacle(t *testing.T) {
	if os.Geteuid() == 0 {
		t.Skip("no folder is read-only for root")
	}
	w := inRepository(t)
	const leave = "mkdir out && echo mine >out/result && chmod a-w out"
	w.commitRepoConfig(repoConfig{setup: []string{w.noting("setup", "$PWD")}}, "out")
	item := w.gateOf("touch code; "+leave, "--check", leave)
	w.commit("touch later")
	w.expectNotIn("work merge", w.Must("work", "merge", item), "Kept")
	expect(w, "the result", read(w.setAside(item), "out/result"), "mine\n")
	expect(w, "setups for the checks", w.setupsForChecks(), 1)
}
