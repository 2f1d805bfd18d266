package gate

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"muster/board"
	"muster/internal/testing/rig"
	"muster/internal/testing/rig/script"
)

// removal is how a row's worktree ended: what the command said, and what the row says since.
type removal struct{ id, dir, said, row, shown string }

// endings have an agent do some work, and then give muster cause to remove its worktree.
var endings = map[string]func(w world, work string) removal{
	"a view's archive": func(w world, work string) removal {
		v := w.worked(work)
		id := v.ID.String()
		said := w.Must("archive", id)
		return removal{id, v.Dir, said, w.View(id).Kept, w.Must("show", id)}
	},
	"an item's archive": func(w world, work string) removal {
		id := w.gateOf("touch code; " + work)
		it := w.Item(id)
		w.Git("merge", "--quiet", "--ff-only", it.Branch)
		said := w.Must("work", "archive", id)
		return removal{id, it.Worktree, said, w.Item(id).Reason, w.Must("work", "show", id)}
	},
	"an item's merge": func(w world, work string) removal {
		id := w.gateOf("touch code; " + work)
		dir := w.Item(id).Worktree
		said := w.Must("work", "merge", id)
		return removal{id, dir, said, w.Item(id).Reason, w.Must("work", "show", id)}
	},
}

// atEachEnding runs a test for each case and ending, in a repository with a repo config.
func atEachEnding[C any](t *testing.T, cases map[string]C, test func(w world, c C, end func(work string) removal)) {
	t.Parallel()
	for name, ending := range endings {
		t.Run(name, func(t *testing.T) {
			each(t, cases, func(w world, c C) {
				w.commitRepoConfig(repoConfig{
					setup: []string{"touch notes.md; mkdir -p node_modules/pad gen; echo pad >node_modules/pad/index.js; echo made >gen/made"},
					copy:  []string{".env"},
				}, ".env", "notes.md", "data/", "gen/", "node_modules", "__pycache__/", ".next/")
				w.Write(".env", "PORT=1\n")
				test(w, c, func(work string) removal { return ending(w, work) })
			})
		})
	}
}

func (w world) setAside(id string) string { return filepath.Join(w.Home.Dir, "kept", id) }

func (w world) setAsideHas(id, file, text string) bool { return read(w.setAside(id), file) == text }

func TestAnIgnoredFileThatExistsNowhereElseIsSetAside(t *testing.T) {
	type ignored struct{ work, file, named string }
	atEachEnding(t, map[string]ignored{
		"an edited copy":                {"echo mine >.env", ".env", ".env"},
		"results":                       {"mkdir data; echo mine >data/results.csv", "data/results.csv", "data"},
		"notes in setup's file":         {"echo mine >notes.md", "notes.md", "notes.md"},
		"a file among setup's":          {"echo mine >gen/new", "gen/new", "gen"},
		"an edit in setup's cache":      {"echo mine >node_modules/pad/index.js", "node_modules/pad/index.js", "node_modules"},
		"an edit that keeps the time":   {"cp -p gen/made gen/was; echo mine >gen/made; touch -r gen/was gen/made; rm gen/was", "gen/made", "gen"},
		"under a tag with no signature": {"mkdir data; touch data/CACHEDIR.TAG; echo mine >data/a", "data/a", "data"},
		"an odd name":                   {"mkdir data; echo mine >'data/-é *\n'", "data/-é *\n", "data"},
	}, func(w world, c ignored, end func(string) removal) {
		r := end(c.work)
		expect(w, "what was set aside", read(w.setAside(r.id), c.file), "mine\n")
		expect(w, "the worktree is there", rig.Exists(r.dir), false)
		for what, text := range map[string]string{"the command": r.said, "the row": r.row, "show": r.shown} {
			w.expectIn(what, text, "Set aside "+c.named, w.setAside(r.id))
		}
		w.expectNotIn("the row", r.row, "\n")
	})
}

func TestAnIgnoredCloneKeepsItsCommits(t *testing.T) {
	atEachEnding(t, map[string]string{"in a folder": "data/clone", "as the folder": "data"}, func(w world, clone string, end func(string) removal) {
		r := end("git clone -q " + w.Dir + " " + clone + "; git -C " + clone + " commit -q --allow-empty -m Unpushed")
		w.expectIn("the command", r.said, "Set aside data")
		dir := filepath.Join(w.setAside(r.id), clone)
		expect(w, "the clone's last commit", w.Git("-C", dir, "log", "-1", "--format=%s"), "Unpushed")
		expect(w, "the clone's files", w.Git("-C", dir, "status", "--short"), "")
	})
}

func TestWhatCanBeMadeAgainIsRemoved(t *testing.T) {
	atEachEnding(t, map[string]string{
		"only what setup made": "",
		"caches": "mkdir -p src/__pycache__ .next data/cache; touch src/__pycache__/b .next/c node_modules/d data/cache/e; " +
			"echo 'Signature: 8a477f597d28d172789f06886806bc55' >data/cache/CACHEDIR.TAG",
	}, func(w world, work string, end func(string) removal) {
		r := end(work)
		expect(w, "the worktree is there", rig.Exists(r.dir), false)
		expect(w, "something was set aside", rig.Exists(w.setAside(r.id)), false)
		w.expectNotIn("the command and the row", r.said+r.row, "Kept", "Set aside")
		expect(w, "branches", w.Git("branch", "--format=%(refname:short)"), "main")
	})
}

func TestWhatTheRepoConfigKeepsIsACache(t *testing.T) {
	each(t, endings, func(w world, end func(world, string) removal) {
		w.commitRepoConfig(repoConfig{keep: []string{"out"}}, "out/", "outcome")
		r := end(w, "mkdir out; touch out/object; echo mine >outcome")
		expect(w, "the worktree is there", rig.Exists(r.dir), false)
		expect(w, "what was set aside", w.try(w.setAside(r.id), "ls").Stdout, "outcome\n")
	})
}

func TestRemovalDoesNotFollowALink(t *testing.T) {
	atEachEnding(t, map[string]string{"a cache": "node_modules", "in a folder": "gen/link"}, func(w world, link string, end func(string) removal) {
		w.WriteProgram("outside/file", "")
		r := end("rm -rf " + link + "; ln -s " + w.Scratch("outside") + " " + link)
		expect(w, "the worktree is there", rig.Exists(r.dir), false)
		expect(w, "the file outside is there", rig.Exists(w.Scratch("outside/file")), true)
	})
}

func TestASubmoduleKeepsAWorktreeOnlyIfItHasWork(t *testing.T) {
	atEachEnding(t, map[string]string{
		"clean":                      "",
		"an ignored file":            "echo mine >lib/notes.log",
		"a file in its empty folder": "git submodule -q deinit -f lib; echo mine >lib/notes.log",
	}, func(w world, work string, end func(string) removal) {
		w.addSubmodule()
		if work == "" {
			expect(w, "the worktree is there", rig.Exists(end("git submodule -q update --init").dir), false)
			expect(w, "the person's submodule", w.Git("-C", "lib", "show", "HEAD:lib.txt"), "recorded")
			return
		}
		r := end(work)
		expect(w, "the file, in place or set aside", read(r.dir, "lib/notes.log")+read(w.setAside(r.id), "lib/notes.log"), "mine\n")
	})
}

func TestAFileThatSetupMadeAndTheAgentEditedIsSetAsideEvenIfNotIgnored(t *testing.T) {
	each(t, endings, func(w world, end func(world, string) removal) {
		w.commitRepoConfig(repoConfig{setup: []string{"touch notes.md unused.md"}})
		r := end(w, "echo mine >notes.md")
		expect(w, "what was set aside", read(w.setAside(r.id), "notes.md"), "mine\n")
		w.expectIn("the command", r.said, "Set aside notes.md in")
		w.expectNotIn("the base", strings.Join(w.files(), " "), ".md")
	})
}

func TestAWorktreeWithWorkStaysInPlace(t *testing.T) {
	type unsaved struct{ work, file string }
	each(t, map[string]unsaved{
		"assume-unchanged":           {"git update-index --assume-unchanged README; echo mine >README", "README"},
		"skip-worktree":              {"git update-index --skip-worktree README; echo mine >README", "README"},
		"status hides new files":     {"git config status.showUntrackedFiles no; echo mine >new", "new"},
		"a new file in a submodule":  {"echo mine >lib/new", "lib/new"},
		"status ignores a submodule": {"git config submodule.lib.ignore all; echo mine >lib/lib.txt", "lib/lib.txt"},
		"overlooked in a submodule":  {"git -C lib update-index --assume-unchanged lib.txt; echo mine >lib/lib.txt", "lib/lib.txt"},
	}, func(w world, c unsaved) {
		if strings.HasPrefix(c.file, "lib/") {
			w.addSubmodule()
		}
		v := w.worked(c.work)
		w.expectIn("archive", w.Must("archive", v.ID.String()), "Kept", v.Dir)
		expect(w, "the work", read(v.Dir, c.file), "mine\n")
	})
}

func TestCommitsThatOnlyASubmodulesCloneHasKeepTheWorktree(t *testing.T) {
	each(t, map[string]string{
		"a branch": "git switch -qc mine; git commit -qam Mine; git checkout -q HEAD~",
		"a stash":  "git stash -q",
	}, func(w world, putAway string) {
		w.addSubmodule()
		v := w.worked("git submodule -q update --init; cd lib; echo mine >lib.txt; " + putAway)
		w.expectIn("archive", w.Must("archive", v.ID.String()), "Kept", v.Dir)
		w.expectIn("the commits", w.Git("-C", v.Dir+"/lib", "log", "--all", "--patch", "-m"), "+mine")
	})
}

func TestWritersSideBySideEachHaveTheirFilesSetAside(t *testing.T) {
	w := inRepository(t)
	w.Commit(".gitignore", "*.csv\n")
	w.Script(
		rig.Reports(board.RolePlan, `{"summary": "Two parts.", "actions": [
			{"id": "left", "kind": "implement", "objective": "Left."}, {"id": "right", "kind": "implement", "objective": "Right."}]}`),
		rig.When("Your part: left\n", rig.Implements("touch left; echo left >results.csv")),
		rig.When("Your part: right\n", rig.Implements("touch right; echo right >results.csv")),
		rig.Reviews(),
	)
	item := w.AddItem("Write", "--workflow", "planned")
	w.AwaitPhase(item, board.PhaseAccepted)
	w.expectIn("work merge", w.Must("work", "merge", item), "Set aside", "results.csv")
	w.expectIn("what was set aside", w.try(w.setAside(item), "find . -type f -exec cat {} +").Stdout, "left", "right")
}

func TestSettingAsideAgainOverwritesNothing(t *testing.T) {
	w := inRepository(t)
	w.Commit(".gitignore", "*.log\n")
	v := w.worked("echo first >a.log")
	id := v.ID.String()
	w.Must("archive", id)
	w.Must("unarchive", id)
	w.Script(script.Turn{Run: "echo second >a.log"})
	w.Converse(id, "again")
	w.Must("archive", id)
	found := w.try(w.Home.Dir, "find kept -type f -exec cat {} +").Stdout
	w.expectIn("what was set aside", found, "first", "second")
}

func TestThePersonsLockIsNeverRemoved(t *testing.T) {
	each(t, map[string]bool{"in their checkout": false, "in the view's worktree": true}, func(w world, inWorktree bool) {
		v, dir := w.worked("touch code"), w.Dir
		if inWorktree {
			dir = v.Dir
		}
		w.shell(dir, "echo mine >README")
		editor := w.WriteProgram("editor", w.Pausing("editing")+`; echo Mine >"$1"`)
		commit := w.Start(w.Program("git", "-C", dir, "-c", "core.editor="+editor, "commit", "--all"))
		w.AwaitPausing("editing", 1)
		lock, longAgo := w.Git("-C", dir, "rev-parse", "--path-format=absolute", "--git-path", "index.lock"), time.Now().Add(-time.Hour)
		w.Check(os.Chtimes(lock, longAgo, longAgo))

		base, merge := w.base(), w.Run("merge", v.ID.String())
		expect(w, "the lock is there", rig.Exists(lock), true)
		expect(w, "the base", w.base(), base)
		w.expectIn("merge", merge.Stderr, "lock")
		w.Let("editing")
		expect(w, "the exit code of the person's commit", commit.Wait().Code, 0)
		w.Must("merge", v.ID.String())
		expect(w, "what the base has", []string{w.Git("show", "main:README"), w.Git("ls-tree", "--name-only", "main", "code")}, []string{"mine", "code"})
	})
}

func TestAWorktreeThatWasKeptForAForkGoesWithIt(t *testing.T) {
	// Each leaves a worktree that only a fork needs, and returns the two.
	each(t, map[string]func(w world) (dir, fork string){
		"a view's": func(w world) (string, string) {
			view := w.Idle(rig.Claude, "--worktree", "look around")
			fork := w.Must("fork", view)
			w.AwaitState(fork, board.StateIdle)
			w.Must("archive", view)
			return w.View(view).Dir, fork
		},
		"a view's, from which the fork has branched": func(w world) (string, string) {
			view := w.Idle(rig.Claude, "--worktree", "look around")
			fork := w.Must("fork", view, "--worktree")
			w.AwaitState(fork, board.StateIdle)
			w.Must("archive", view)
			return w.View(view).Dir, fork
		},
		"an item's": func(w world) (string, string) {
			w.Staff(rig.Claude)
			it := w.Item(w.gateOf("touch code"))
			fork := w.Must("fork", it.Runs[0].View.String())
			w.AwaitState(fork, board.StateIdle)
			w.Must("work", "merge", it.ID.String())
			return it.Worktree, fork
		},
	}, func(w world, leave func(world) (string, string)) {
		dir, fork := leave(w)
		expect(w, "the fork's directory is there", rig.Exists(w.View(fork).Dir), true)
		w.Must("archive", fork)
		w.Await("the worktree and its branch to go", func() bool {
			return !rig.Exists(dir) && w.Git("branch", "--format=%(refname:short)") == "main"
		})
	})
}
