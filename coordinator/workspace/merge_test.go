package workspace

import (
	"testing"

	"muster/board"
)

// rivals returns the commits of three Actions. The first two conflict in b.txt.
func (f *fixture) rivals() (one, two, three string) {
	return f.work(f.beside("1", "muster/1"), "echo one > b.txt"),
		f.work(f.beside("2", "muster/2"), "echo two > b.txt"),
		f.work(f.beside("3", "muster/3"), "echo three > c.txt")
}

func TestIntegrateMergesWhatItCan(t *testing.T) {
	f := newFixture(t)
	f.sh(f.repo, "git config merge.ff only")
	one, two, three := f.rivals()
	result := f.twice(board.Integrate{Workspace: f.ws, Commits: []string{one, two, three}})
	f.equal(result.Other, two)
	f.equal(result.Conflicts, []string{"b.txt"})
	f.prints(f.ws.Path, "git status -s; git rev-parse HEAD; cat b.txt c.txt", result.Commit+"\none\nthree")
	f.fault(board.Integrate{Workspace: f.ws, Commits: []string{"--abort"}}, "--abort")
}

func TestAConflictIsConcludedOnlyOnceResolved(t *testing.T) {
	for name, agent := range map[string]string{
		"left":      "true",
		"staged":    "git add -A",
		"committed": "git commit -qam mine",
	} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t)
			one, two, three := f.rivals()
			prepare, conflicts := board.Prepare{Workspace: f.ws, Merges: []string{one, two, three}}, []string{"b.txt"}
			f.equal(f.twice(prepare).Conflicts, conflicts)
			f.prints(f.ws.Path, "git show HEAD:c.txt", "three")

			f.sh(f.ws.Path, agent)
			f.equal(f.twice(board.Collect{Workspace: f.ws}), board.JobResult{Conflicts: conflicts})
			f.equal(f.ok(prepare).Conflicts, conflicts)
			f.equal(f.ok(board.Integrate{Workspace: f.ws, Commits: prepare.Merges}).Other, two)
			f.fault(board.Verify{Workspace: f.ws}, "unresolved conflicts in b.txt")

			f.sh(f.ws.Path, "echo both > b.txt; "+agent)
			commit := f.twice(board.Collect{Workspace: f.ws, Message: "Resolve"}).Commit
			result := f.ok(board.Integrate{Workspace: f.ws, Commits: prepare.Merges})
			f.equal(result, board.JobResult{Commit: commit, Tree: result.Tree})
			f.prints(f.ws.Path, "git status -s; git show HEAD:b.txt", "both")
		})
	}
}

func TestAConflictWithoutMarkersWaitsForARun(t *testing.T) {
	f := newFixture(t)
	f.work(f.ws, "echo '<<<<<<< an example' > b.txt")
	base := f.commit(f.repo, "rm b.txt")
	f.equal(f.twice(board.Prepare{Workspace: f.ws, Merges: []string{base}}).Conflicts, []string{"b.txt"})
	f.ok(board.Collect{Workspace: f.ws})
	f.prints(f.ws.Path, "git rev-parse HEAD^2", base)
}

func TestAMergeThatWasCutOff(t *testing.T) {
	for name, cut := range map[string]string{
		"while writing files": "echo half > c.txt",
		"before the commit":   "git merge --no-commit muster/3",
		"before the abort":    "! git merge muster/2",
	} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t)
			one, _, three := f.rivals()
			f.ok(board.Integrate{Workspace: f.ws, Commits: []string{one}})
			f.must(f.notes().merging().write())
			f.sh(f.ws.Path, cut+"; echo by hand > d.txt")
			f.equal(len(f.twice(board.Integrate{Workspace: f.ws, Commits: []string{one, three}}).Conflicts), 0)
			f.prints(f.ws.Path, "git status -s; cat b.txt c.txt; git show "+shelf+":d.txt", "one\nthree\nby hand")
		})
	}
}

func TestStage(t *testing.T) {
	f := newFixture(t)
	base := f.sh(f.repo, "git rev-parse main")
	task := board.StageMerge{Workspace: f.ws, Message: "Merge it", Checks: []string{"cat c.txt d.txt installed"}}
	task.RepoConfig.Setup = []string{"echo set up > installed"}
	task.Head = f.work(f.ws, "echo work > c.txt")
	task.Passed = task.Head
	f.equal(f.twice(task), board.JobResult{Commit: task.Head, Tree: f.sh(f.ws.Path, "git rev-parse HEAD^{tree}"), Other: base})

	base = f.commit(f.repo, "echo moved > d.txt")
	f.hook("commit-msg", "cat c.txt")
	result := f.ok(task)
	f.equal(result.Other, base)
	f.equal(result.Checks[0].Output, "work\nmoved\nset up\n")
	f.prints(f.repo, "git show -s --format='%s %T %P' "+result.Commit, "Merge it "+result.Tree+" "+base+" "+task.Head)
	f.prints(f.repo, "git rev-parse main; git diff --name-only main "+result.Commit, base+"\nc.txt")

	f.hook("commit-msg", "echo not today; exit 1")
	f.equal(f.ok(task), board.JobResult{HookRefusal: "not today"})
	f.hook("commit-msg", "exit 0")

	base = f.commit(f.repo, "echo rival > c.txt")
	f.equal(f.twice(task), board.JobResult{Other: base, Conflicts: []string{"c.txt"}})

	f.sh(f.repo, "git merge -q -s ours --no-edit "+task.Head)
	f.equal(f.ok(task).Commit, task.Head)
	f.equal(f.ok(board.Tidy{Workspaces: []board.Workspace{f.ws}}), board.JobResult{})
	f.bare()
}
