package workspace

import (
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"muster/board"
)

// ready returns a landing that changes b.txt, and adds c.txt and the ignored kept.log.
func (f *fixture) ready() board.Land {
	commit := f.work(f.ws, "echo work | tee b.txt c.txt kept.log; git add -f kept.log")
	return board.Land{Place: f.ws.Place, Base: f.sh(f.repo, "git rev-parse main"), Commit: commit}
}

func TestLand(t *testing.T) {
	for name, c := range map[string]struct{ before, after, want string }{
		"with unrelated changes":  {"echo mine >> a.txt; touch new", "git status -s; cat b.txt", " M a.txt\n?? new\nwork"},
		"not checked out":         {"git checkout -qb other", "git status -s; cat b.txt", "b"},
		"checked out elsewhere":   {"git checkout -qb other; git worktree add -q ../else main", "cat b.txt ../else/b.txt", "b\nwork"},
		"cut off before the ref":  {"git read-tree -mu main muster/w1-日本", "git status -s; cat b.txt", "work"},
		"with a hook that fails":  {"mkdir -p .git/hooks; ln -s \"$(command -v git)\" .git/hooks/post-merge", "cat b.txt", "work"},
		"set to squash or commit": {"git config merge.ff false; git config branch.main.mergeOptions --squash", "git status -s", ""},
	} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t)
			task := f.ready()
			f.sh(f.repo, c.before)
			f.equal(f.twice(task), board.JobResult{Commit: task.Commit})
			f.prints(f.repo, "git rev-parse main", task.Commit)
			f.prints(f.repo, c.after, c.want)
		})
	}
}

func TestLandIsRefused(t *testing.T) {
	for name, c := range map[string]struct{ before, want string }{
		"local changes": {"git config merge.autoStash true; echo mine | tee a.txt b.txt c.txt", "in the way: b.txt, c.txt;"},
		"ignored file":  {"echo mine > kept.log", "in the way: kept.log;"},
		"rebase":        {"! git rebase -q --root --exec false", "middle of a rebase"},
		"bisect":        {"git bisect start; git checkout -q --detach", "middle of a bisect"},
		"twice":         {"git worktree add -qf ../else main", "more than once"},
		"interrupted":   {`printf %s "$(git rev-parse main)" > .git/muster-landing; echo wo > b.txt`, "interrupted"},
	} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t)
			task := f.ready()
			f.sh(f.repo, c.before)
			const state = "git rev-parse main; git status -s --ignored; git stash list; cat ./*"
			before := f.sh(f.repo, state)
			f.fault(task, c.want)
			f.fault(task, c.want)
			f.prints(f.repo, state, before)
		})
	}
}

func TestLandOnABaseThatHasMoved(t *testing.T) {
	f := newFixture(t)
	task := f.ready()
	moved := f.commit(f.repo, "touch moved")
	f.equal(f.twice(task), board.JobResult{Other: moved})
	f.sh(f.repo, "git checkout -q --detach")
	f.fault(board.Land{Place: task.Place, Base: moved, Commit: task.Commit}, "would drop commits")
	f.sh(f.repo, "git checkout -q main; git merge -q --no-edit "+task.Commit)
	f.equal(f.twice(task), board.JobResult{Commit: task.Commit})
}

func TestItemsThatRaceAllLand(t *testing.T) {
	const items = 5
	f := newFixture(t)
	var group sync.WaitGroup
	for id := board.ItemID(1); id <= items; id++ {
		ws := f.beside(id.String(), "muster/"+id.String())
		ws.Place.Branch, ws.Place.Worktree = ws.Branch, ws.Path
		run := func(task board.Task) board.JobResult {
			result := f.runner.Run(t.Context(), board.Job{Key: board.JobKey{Item: id}, Task: task}, f.env, patience)
			if result.Fault+result.Kept != "" || len(result.Checks) > 0 && !result.Checks[0].Passed() {
				t.Errorf("%s %s: %+v", id, task.Kind(), result)
			}
			return result
		}
		group.Go(func() {
			run(board.Prepare{Workspace: ws})
			f.write(ws.Path, filepath.Join("done", id.String()), "")
			alone := []string{`mkdir "$ROOT/turn" && git status && rmdir "$ROOT/turn"`}
			head := run(board.Verify{Workspace: ws, Checks: alone}).Commit
			for range items {
				staged := run(board.StageMerge{Workspace: ws, Head: head, Checks: alone})
				if run(board.Land{Place: ws.Place, Base: staged.Other, Commit: staged.Commit}).Commit != "" {
					break
				}
			}
			run(board.Tidy{Workspaces: []board.Workspace{ws}})
		})
	}
	group.Wait()
	f.equal(len(strings.Fields(f.sh(f.repo, "ls done; git status -s"))), items)
	f.bare()
}
