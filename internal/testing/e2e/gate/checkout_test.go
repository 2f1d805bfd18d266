package gate

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"muster/board"
	"muster/coordinator/api"
	"muster/internal/testing/rig"
)

// gateOf takes an item that runs a command through its checks, and leaves it accepted.
func (w world) gateOf(work string, flags ...string) string {
	w.T.Helper()
	w.writes(work)
	it := w.AwaitPhase(w.AddOneshot("Write", append(flags, "--accept")...), board.PhaseAccepted)
	w.ExpectRuns(it, "implement succeeded")
	return it.ID.String()
}

// setupsForChecks counts the directories noted as "setup" that are the checks' checkout.
func (w world) setupsForChecks() int {
	return strings.Count(w.ReadRoot("setup"), filepath.Join(w.Home.Dir, "checks")+"/")
}

func TestChecksShareOneCheckoutThatGoesWithItsLastUser(t *testing.T) {
	w := inRepository(t)
	w.commitRepoConfig(repoConfig{checks: []string{w.noting("dirs", "$PWD")}})
	item := w.gateOf("touch one")
	view := w.worked("touch two").ID.String()
	w.Must("merge", view, "--accept")
	w.Must("work", "merge", item)

	dirs := slices.Compact(w.noted("dirs"))
	expect(w, "places where checks ran", len(dirs), 1)
	w.expectIn("the place", dirs[0], filepath.Join(w.Home.Dir, "checks")+"/")
	w.Must("archive", view)
	w.Must("work", "archive", item)
	w.Await("the checkout to go", func() bool { return !rig.Exists(dirs[0]) })
	w.Await("git to forget it", func() bool { return !strings.Contains(w.Git("worktree", "list"), "\n") })
}

func TestChecksSeeNothingThatAnAgentOrAnEarlierCheckLeft(t *testing.T) {
	w := inRepository(t)
	w.addSubmodule()
	w.commitRepoConfig(repoConfig{
		setup: []string{"mkdir -p made; echo fresh >made/file; echo fresh >made/other"},
		copy:  []string{".env"},
		checks: []string{
			"grep -qx fresh made/file && grep -qx fresh made/other && grep -qx PORT=1 .env",
			"! find . | grep litter",
			"touch litter litter.log made/litter lib/litter.log; mkdir litter.d; git init -q litter.git; mkdir -p node_modules/litter",
			"echo stale >made/file; rm made/other; echo PORT=2 >.env",
		},
	}, "*.log", "made/", ".env", "node_modules/")
	w.Write(".env", "PORT=1\n")
	first := w.gateOf("touch one agents-litter.log; echo edited >made/file; echo PORT=3 >.env")
	second := w.gateOf("touch two")
	w.Must("work", "merge", first)
	w.Must("work", "merge", second) // on a base that has moved
	expect(w, "files", w.files(), []string{".gitignore", ".gitmodules", ".muster.toml", "README", "lib", "one", "two"})
}

func TestSetupRunsAgainOnlyWhenItsInputsChange(t *testing.T) {
	w := inRepository(t)
	w.Commit("package-lock.json", "{}\n")
	r := repoConfig{
		setup:  []string{w.noting("setup", "$PWD/"), "mkdir -p deps; cat package-lock.json .env >deps/installed"},
		copy:   []string{".env"},
		checks: []string{"touch out.log; cat package-lock.json .env | cmp - deps/installed"},
	}
	w.commitRepoConfig(r, ".env", "deps/", "*.log")
	w.Write(".env", "PORT=1\n")
	gate := func(after, work string, setups int) {
		t.Helper()
		w.gateOf(work)
		expect(w, "setups after "+after, w.setupsForChecks(), setups)
	}
	gate("the first gate", "touch one", 1)
	gate("a change of source", "touch two", 1)
	w.Must("shutdown")
	gate("a restart", "touch three", 1)
	w.Write(".env", "PORT=2\n")
	gate("a change of a copied file", "touch four", 2)
	r.setup = append(r.setup, "true")
	w.commitRepoConfig(r, ".env", "deps/", "*.log")
	gate("a change of the commands", "touch five", 3)
	gate("a change of a lockfile", `echo '{"a":1}' >package-lock.json`, 4)
	gate("a return to the old lockfile", "touch six", 5)
	gate("a new manifest", "mkdir web; echo '{}' >web/package.json", 6)
}

func TestWhatAnEarlierSetupMadeIsGoneAfterTheNext(t *testing.T) {
	w := inRepository(t)
	w.Commit("requirements.txt", "left\n")
	w.commitRepoConfig(repoConfig{
		setup:  []string{"mkdir -p deps; touch deps/$(cat requirements.txt)"},
		checks: []string{`test "$(ls deps)" = "$(cat requirements.txt)"`},
	}, "deps/")
	w.gateOf("touch one")
	w.gateOf("echo right >requirements.txt")
}

func TestACacheIsKeptBetweenChecks(t *testing.T) {
	w := inRepository(t)
	w.commitRepoConfig(repoConfig{
		keep:   []string{"target"},
		checks: []string{"mkdir -p target other; echo >>target/runs; echo >>other/runs; " + w.noting("runs", "$(wc -l <target/runs) $(wc -l <other/runs)")},
	}, "target/", "other/")
	w.gateOf("touch one; mkdir target; seq 10 >target/runs")
	w.gateOf("touch two")
	expect(w, "the runs that target and other remember", w.noted("runs"), []string{"1", "1", "2", "1"})
}

func TestWhatSetupDoesToATrackedFileIsUndone(t *testing.T) {
	w := inRepository(t)
	w.Commit("doomed", "")
	w.commitRepoConfig(repoConfig{
		setup:  []string{"echo by setup >>README; rm doomed"},
		checks: []string{"! grep setup README && test -e doomed"},
	})
	w.Must("work", "merge", w.gateOf("touch code"))
	expect(w, "what merged", w.Git("diff", "--name-only", "main~", "main"), "code")
}

func TestTheCheckAtAMergeIsOfTheCommitToo(t *testing.T) {
	w := inRepository(t)
	item := w.gateOf("echo bad >a.txt", "--check", "if [ -e strict ]; then echo good >a.txt; fi")
	w.Script(rig.Held(rig.Never, rig.Implements("")))
	w.Commit("strict", "")
	base := w.base()
	w.expectIn("work merge", w.ExpectExit(rig.ExitFailed, "work", "merge", item), "revision")
	expect(w, "the base", w.base(), base)
}

func TestTheCheckoutIsMadeAgainAfterItIsDeleted(t *testing.T) {
	w := inRepository(t)
	w.commitRepoConfig(repoConfig{setup: []string{"touch installed"}, checks: []string{"test -e installed"}}, "installed")
	w.gateOf("touch one")
	w.Check(os.RemoveAll(filepath.Join(w.Home.Dir, "checks")))
	w.gateOf("touch two")
}

func TestOutsideGitChecksRunInPlace(t *testing.T) {
	w := outsideGit(t)
	w.writes("touch code")
	w.AwaitItem(w.AddOneshot("Write", "--check", "test -e code && touch checked"), "checked", func(it api.Item) bool {
		return it.Phase == board.PhaseAccepted || it.Phase == board.PhaseDone
	})
	expect(w, "the check's file", rig.Exists(filepath.Join(w.Dir, "checked")), true)
}

func TestARepositoryWithGitCryptWorks(t *testing.T) {
	w := inRepository(t)
	w.Need("git-crypt")
	w.commit("git-crypt init; echo 'secret* filter=git-crypt diff=git-crypt' >.gitattributes; echo hunter2 >secret")
	w.writes("cp secret secret-too")
	it := w.AwaitPhase(w.automatic("--check", "grep -q hunter2 secret-too"), board.PhaseDone)
	expect(w, "the person's checkout", w.Read("secret-too"), "hunter2\n")
	w.expectIn("what is stored", w.Git("cat-file", "blob", "main:secret-too"), "GITCRYPT")
	w.Await("the worktree to go", func() bool { return !rig.Exists(it.Worktree) })
}
