package gate

import (
	"fmt"
	"testing"

	"muster/board"
)

// The checks' checkout has been used for one commit, and must then be just what
// a fresh clone of another would be.
func TestAReusedCheckoutIsLikeAFreshOne(t *testing.T) {
	type reuse struct{ base, first, between, second, check string }
	each(t, map[string]reuse{
		"line endings are asked for":      {second: "echo 'README eol=crlf' >.gitattributes", check: `grep -q "$(printf '\r')" README`},
		"line endings are no longer":      {first: "echo 'README eol=crlf' >.gitattributes; echo more >>README", second: "echo more >>README", check: `! grep "$(printf '\r')" README`},
		"modes are not tracked":           {base: "git config core.fileMode false", second: "chmod +x README; git update-index --chmod=+x README", check: "test -x README"},
		"a submodule is removed":          {second: "git rm -q lib", check: "test ! -e lib"},
		"a submodule becomes a folder":    {second: "git rm -q lib; mkdir lib; touch lib/own", check: `test "$(ls -A lib)" = own`},
		"a submodule comes back":          {first: "git rm -q lib", check: "grep -q recorded lib/lib.txt"},
		"setup's file was tracked":        {first: "echo mine >gen/made; git add -f gen/made", check: "grep -qx made gen/made"},
		"setup's file is tracked":         {second: "echo mine >gen/made; git add -f gen/made", check: "grep -qx mine gen/made"},
		"a file in a cache was tracked":   {first: "mkdir out; touch out/a; git add -f out/a", check: "test ! -e out/a"},
		"a file is no longer ignored":     {second: ": >.gitignore", check: "test ! -e litter.log"},
		"a copied file is gone":           {between: "rm .env", check: "test ! -e .env"},
		"the person's checkout is sparse": {base: "mkdir docs; touch docs/a; git add docs; git commit -qm Docs; git sparse-checkout set src", check: "test -e docs/a"},
		"a hook makes a file":             {base: "mkdir -p .git/hooks; printf '#!/bin/sh\\ntouch hooked.log' >.git/hooks/post-checkout; chmod +x .git/hooks/*", check: "test ! -e hooked.log"},
	}, func(w world, c reuse) {
		w.addSubmodule()
		w.commitRepoConfig(repoConfig{setup: []string{"mkdir -p gen; echo made >gen/made"}, copy: []string{".env"}, keep: []string{"out"}}, "gen/", "out/", ".env", "*.log")
		w.shell(w.Dir, "touch .env\n"+c.base)
		w.gateOf("touch one\n"+c.first, "--check", "touch litter.log")
		w.shell(w.Dir, c.between)
		w.gateOf("touch two\n"+c.second, "--check", c.check)
	})
}

func TestWhatACheckDoesToGitDoesNotReachTheNext(t *testing.T) {
	each(t, map[string]string{
		"a branch":                "git switch -qc mine",
		"a sparse checkout":       "git update-index --skip-worktree README",
		"a lock":                  `touch "$(git rev-parse --git-path index.lock)"`,
		"no link to git":          "rm .git",
		"an edit in a submodule":  "echo edited >lib/lib.txt",
		"a commit in a submodule": "echo edited >lib/lib.txt; git -C lib commit -qam Edit",
	}, func(w world, meddle string) {
		w.addSubmodule()
		w.writes("touch one")
		first := w.AddOneshot("Write", "--check", meddle+"; "+w.Pausing("check"))
		w.AwaitPausing("check", 1)
		w.Must("work", "cancel", first)
		w.gateOf("echo new >README", "--check", "grep -qx new README && grep -qx recorded lib/lib.txt && test ! -e one")
	})
}

func TestACheckThatWasCutOffLeavesNothingForItsNextRun(t *testing.T) {
	w := inRepository(t)
	w.writes("touch code")
	item := w.automatic("--check", "test ! -e litter && test -s README && touch litter && cp README was && : >README && { "+w.Pausing("check")+"; } && cp was README")
	w.AwaitPausing("check", 1)
	w.Reboot()
	w.Let("check")
	w.ExpectRuns(w.AwaitPhase(item, board.PhaseDone), "implement succeeded")
}

func TestItemsAndAViewTakeTurnsInTheCheckout(t *testing.T) {
	w := inRepository(t)
	const alone = "mkdir busy && before=$(git rev-parse HEAD) && sleep 0.1 && rmdir busy && test $before = $(git rev-parse HEAD)"
	w.commitRepoConfig(repoConfig{checks: []string{alone}})
	view := w.worked("touch view").ID.String()
	w.writes("touch $MUSTER_VIEW")
	var items []string
	for i := range 4 {
		items = append(items, w.AddOneshot(fmt.Sprint("Item ", i), "--merge", "--accept"))
	}
	w.Must("merge", view)
	for _, item := range items {
		w.ExpectRuns(w.AwaitPhase(item, board.PhaseDone), "implement succeeded")
	}
}
