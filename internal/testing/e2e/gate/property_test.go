package gate

import (
	"flag"
	"fmt"
	"io/fs"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"muster/board"
	"muster/coordinator/api"
	"muster/internal/testing/rig"
	"muster/internal/testing/rig/script"
)

var (
	firstSeed = flag.Uint64("seed", 1, "the first seed of the random work")
	seeds     = flag.Uint64("seeds", 40, "how many seeds of random work to try")
)

// Of enough tries at a merge, at least one in fairShare must land. A gate that
// refused everything would otherwise pass.
const enoughTries, fairShare = 20, 3

// TestRandomWork has a writer and checks do random things to a worktree. What
// merges must pass in a fresh clone, and nothing that the writer left is lost.
//
//	go test ./internal/testing/e2e/gate -run RandomWork -seeds 1000
//	go test ./internal/testing/e2e/gate -run RandomWork -seed 17 -seeds 1 -muster /path/to/another/muster
func TestRandomWork(t *testing.T) {
	t.Parallel()
	var tries, merges atomic.Int64
	t.Cleanup(func() {
		t.Logf("%d of %d tries merged", merges.Load(), tries.Load())
		if tries.Load() >= enoughTries && merges.Load()*fairShare < tries.Load() {
			t.Error("too few merged to show anything")
		}
	})
	for seed := *firstSeed; seed < *firstSeed+*seeds; seed++ {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			w, s := inRepository(t), newScenario(seed)
			t.Log(s)
			r := w.arrange(s)
			merged := w.play(s)
			if s.ending != viewArchive {
				tries.Add(1)
			}
			if merged {
				merges.Add(1)
				w.expectPassInFreshClone(r)
			}
			w.expectNothingLost()
		})
	}
}

func (w world) arrange(s scenario) repoConfig {
	w.T.Helper()
	w.Set("work.promote", false)
	w.Set("work.max_revisions", 1)
	w.Set("work.roles.lead", []string{})
	if s.submodule {
		w.addSubmodule()
	}
	for _, file := range []string{"a.txt", "b.txt", "src/c.txt"} {
		w.Write(file, "The base's "+file+"\n")
	}
	r := repoConfig{setup: []string{"mkdir -p gen; echo made >gen/made; touch notes.md unignored"}, copy: []string{".env"}, checks: s.checks}
	w.commitRepoConfig(r, ".env", "*.log", "build/", "gen/", "notes.md", "node_modules/")
	w.Write(".env", "PORT=1\n")
	return r
}

// turn is the commands of one of the writer's turns. A step may fail after an
// earlier one. The turn ends with a copy of all that it leaves.
func (w world) turn(commands []string) string {
	left := w.Scratch("left")
	return strings.Join(commands, "\n") + "\nrm -rf " + left + "; cp -RP . " + left
}

// play takes a scenario to its archive, and reports whether it merged on the way.
func (w world) play(s scenario) (merged bool) {
	w.T.Helper()
	moveBase := func() string {
		if s.baseMoves {
			w.Commit("later", "")
		}
		return w.base()
	}
	if s.ending == itemMerge {
		w.writes(w.turn(s.work), w.turn(s.repairs))
		item := w.AddOneshot("Write", "--accept")
		atRest := func(it api.Item) bool {
			return slices.Contains([]board.Phase{board.PhaseAccepted, board.PhaseEscalated, board.PhaseDone}, it.Phase)
		}
		w.AwaitItem(item, "a rest", atRest)
		base := moveBase()
		w.T.Log(w.Run("work", "merge", item))
		w.AwaitItem(item, "a rest", atRest)
		w.T.Log(w.Must("work", "archive", item))
		return w.base() != base
	}
	v := w.worked(w.turn(s.work))
	base := moveBase()
	if s.ending == viewMerge && w.Run("merge", "--accept", v.ID.String()).Code != 0 {
		w.Script(script.Turn{Run: w.turn(s.repairs)})
		w.Converse(v.ID.String(), "repair it")
		w.T.Log(w.Run("merge", "--accept", v.ID.String()))
	}
	w.T.Log(w.Must("archive", v.ID.String()))
	return w.base() != base
}

func (w world) expectPassInFreshClone(r repoConfig) {
	w.T.Helper()
	clone := w.freshClone()
	w.shell(clone, "cp "+w.Dir+"/.env .; "+strings.Join(r.setup, "; ")+"; git checkout -q .")
	for _, check := range append(r.checks, "git diff --exit-code") {
		if result := w.try(clone, check); result.Code != 0 {
			w.T.Errorf("merged, but a fresh clone fails `%s`: %s", check, result)
			return
		}
	}
}

// contents maps each marked content in the files under a directory to one of
// its paths. Caches and git's own files are left out.
func contents(dir string) map[string]string {
	found := map[string]string{}
	_ = filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error { // which fails only as this does
		switch {
		case err != nil: // the directory need not exist
		case entry.IsDir() && (entry.Name() == ".git" || entry.Name() == "node_modules"):
			return fs.SkipDir
		case entry.Type().IsRegular() && entry.Name() != ".muster.toml" && strings.Contains(read(path), mark):
			found[read(path)] = strings.TrimPrefix(path, dir+"/")
		}
		return nil
	})
	return found
}

func (w world) expectNothingLost() {
	w.T.Helper()
	expect(w, "the writer took its turn", rig.Exists(w.Scratch("left")), true)
	found := contents(filepath.Join(w.Home.Dir, "worktrees"))
	maps.Copy(found, contents(filepath.Join(w.Home.Dir, "kept")))
	onBranches := strings.Fields(w.Git("rev-list", "--objects", "--no-object-names", "--branches"))
	for text, path := range contents(w.Scratch("left")) {
		if found[text] == "" && !slices.Contains(onBranches, w.Git("hash-object", "--no-filters", filepath.Join(w.Scratch("left"), path))) {
			w.T.Errorf("lost: %s, which held %q", path, text)
		}
	}
}
