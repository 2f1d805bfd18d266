package workspace

import (
	"strings"
	"testing"

	"muster/board"
)

// twoCommits puts two commits on the item's branch, and moves the base in the same file.
func (f *fixture) twoCommits() board.Tidy {
	f.work(f.ws, "{ echo first; cat a.txt; } > t; mv t a.txt")
	f.work(f.ws, "echo work > c.txt")
	f.commit(f.repo, "echo last >> a.txt")
	f.env = append(f.env, "BRANCH="+f.ws.Branch, "TREE="+f.ws.Path)
	return board.Tidy{Workspaces: []board.Workspace{f.ws, f.beside("never", "muster/never"), f.beside("r9", "")}}
}

const (
	merge  = "git merge -q --no-edit $BRANCH; "
	squash = "git merge -q --squash $BRANCH; git commit -qm squashed; "
)

func TestTidyRemovesWhatIsMerged(t *testing.T) {
	for name, script := range map[string]string{
		"merge":                 merge,
		"squash":                squash,
		"squash, changed since": squash + "echo again > c.txt; git commit -qam again",
		"rebase":                "git cherry-pick main..$BRANCH",
		"worktree deleted":      merge + `rm -r "$TREE"`,
		"cut while removing":    merge + `touch "$TREE.removing.disposable"; mv "$TREE" "$TREE.removing"`,
		"cut before the branch": merge + `git worktree remove "$TREE"`,
		"cut before the record": merge + `git worktree remove "$TREE"; git update-ref -d refs/heads/$BRANCH`,
	} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t)
			task := f.twoCommits()
			if !strings.HasPrefix(script, merge) && f.sh(f.repo, "git merge-tree --write-tree main main >/dev/null 2>&1 || echo old") == "old" {
				t.Skip("this git is too old to tell a squash beside other changes")
			}
			f.ok(board.Prepare{Workspace: task.Workspaces[2]})
			f.sh(f.repo, script)
			f.equal(f.twice(task), board.JobResult{})
			f.bare()
		})
	}
}

func TestTidyKeepsWhatWouldBeLost(t *testing.T) {
	for name, c := range map[string]struct{ script, why string }{
		"unmerged":            {"true", "commits that are not in main"},
		"half merged":         {"git cherry-pick $BRANCH", "commits that are not in main"},
		"squashed and spoilt": {"git merge -q --squash $BRANCH; echo ' work' > c.txt; git commit -qam x", "commits that are not in main"},
		"untracked":           {merge + `git config status.showUntrackedFiles no; touch "$TREE/notes.md"`, "uncommitted changes (notes.md)"},
		"modified":            {merge + `echo x > "$TREE/b.txt"`, "uncommitted changes (b.txt)"},
		"assumed unchanged":   {merge + `cd "$TREE"; git update-index --assume-unchanged b.txt; echo x > b.txt`, "uncommitted changes (b.txt)"},
		"skipped":             {merge + `cd "$TREE"; git update-index --skip-worktree b.txt; echo x > b.txt`, "uncommitted changes (b.txt)"},
		"a mode":              {merge + `git config core.fileMode false; chmod +x "$TREE/b.txt"`, "uncommitted changes (b.txt)"},
		"a git at work":       {merge + `touch .git/worktrees/w1/index.lock`, "index.lock"},
		"a worktree inside":   {merge + `git worktree add -q --detach "$TREE/inner.log"`, "inner.log is inside it"},
		"detached commit":     {merge + `cd "$TREE"; git checkout -q --detach; rm b.txt; git commit -qam y`, "commits that are not in main"},
		"locked":              {merge + `git worktree lock "$TREE"`, "locked"},
		"no base":             {merge + "git branch -m trunk", `base branch "main"`},
	} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t)
			task := f.twoCommits()
			f.sh(f.repo, c.script)
			const state = "git rev-parse $BRANCH HEAD; ls -A"
			before := f.sh(f.ws.Path, state)
			f.has(f.twice(task).Kept, c.why, f.ws.Path, f.ws.Branch)
			f.prints(f.ws.Path, state, before)
		})
	}
}

func TestTidyKeepsABranchWithoutItsWorktree(t *testing.T) {
	f := newFixture(t)
	task := f.twoCommits()
	f.sh(f.repo, `rm -r "$TREE"`)
	f.has(f.twice(task).Kept, "Kept the branch "+f.ws.Branch+" in "+f.repo, "not in main")
	f.sh(f.repo, merge+"git checkout -q $BRANCH")
	f.has(f.twice(task).Kept, "in use in another checkout")
}

func TestTidyRemovesTheBranchesOfASquashedItem(t *testing.T) {
	f := newFixture(t)
	action := f.beside("a", "muster/a")
	f.ok(board.Integrate{Workspace: f.ws, Commits: []string{f.work(action, "echo draft > c.txt")}})
	commit := f.work(f.ws, "echo final > c.txt")
	task := board.Tidy{Workspaces: []board.Workspace{f.ws, action}}
	f.has(f.ok(task).Kept, f.ws.Branch, action.Branch)
	f.sh(f.repo, "git merge -q --squash "+commit+"; git commit -qm squashed")
	f.equal(f.twice(task).Kept, "")
	f.bare()
}
