package workspace

import (
	"os"
	"path/filepath"
	"testing"

	"muster/board"
)

func TestCollectCommitsWhatIsLeft(t *testing.T) {
	f := newFixture(t)
	start := f.ok(board.Prepare{Workspace: f.ws}).Commit
	f.equal(f.ok(board.Collect{Workspace: f.ws, Message: "Nothing"}).Commit, start)

	const title = `#1 --force; rm -rf $(x) "日本"`
	f.write(f.root, ".config/git/ignore", "*.swp")
	f.sh(f.ws.Path, "rm b.txt; touch -- -f x.log x.swp")
	commit := f.twice(board.Collect{Workspace: f.ws, Message: title}).Commit
	f.prints(f.repo, "git show --name-status --format='%H %an %s' "+f.ws.Branch, commit+" Person "+title+"\n\nA\t-f\nD\tb.txt")
}

func TestWithNoIdentityMusterCommits(t *testing.T) {
	f := newFixture(t)
	base := f.commit(f.repo, "git checkout -qb other; touch other")
	f.sh(f.repo, "git checkout -q main")
	f.write(f.root, ".gitconfig", "[user]\nuseConfigOnly = true\n")
	f.work(f.ws, "touch work")
	f.ok(board.Integrate{Workspace: f.ws, Commits: []string{base}})
	f.prints(f.ws.Path, "git log -2 --first-parent --format='%an %cn'", "muster muster\nmuster muster")
}

func TestAHookThatRefuses(t *testing.T) {
	f := newFixture(t)
	start := f.ok(board.Prepare{Workspace: f.ws}).Commit
	f.hook("pre-commit", "echo lint: line too long; exit 1")
	f.sh(f.ws.Path, "echo work > c.txt")
	f.equal(f.ok(board.Collect{Workspace: f.ws, Message: "Work"}).HookRefusal, "lint: line too long")
	f.prints(f.ws.Path, "git rev-parse HEAD; cat c.txt", start+"\nwork")

	f.hook("pre-commit", "exit 1")
	f.has(f.ok(board.Verify{Workspace: f.ws}).HookRefusal, "pre-commit hook printed nothing")

	f.hook("pre-commit", "exit 0")
	f.hook("commit-msg", "echo no ticket; exit 1")
	f.fault(board.Collect{Workspace: f.ws, Message: "Work"}, "commit-msg", "no ticket", f.ws.Path)
	f.ws.Landing = board.LandSquash
	f.ok(board.Collect{Workspace: f.ws, Message: "Work"})
	f.prints(f.ws.Path, "git show HEAD:c.txt", "work")
}

func TestCollectFollowsAnAgentOnlyForwards(t *testing.T) {
	f := newFixture(t)
	commit := f.work(f.ws, "git checkout -qb own; touch c; git add c; git commit -qm own; touch d")
	f.prints(f.ws.Path, "git branch --show-current; git rev-parse HEAD; git ls-files c d", f.ws.Branch+"\n"+commit+"\nc\nd")
	f.sh(f.ws.Path, "git checkout -q --detach main")
	f.fault(board.Collect{Workspace: f.ws}, "no longer on its branch")
	f.prints(f.repo, "git rev-parse "+f.ws.Branch, commit)

	f.sh(f.repo, "git branch -D "+f.ws.Branch)
	f.fault(board.Collect{Workspace: f.ws}, "branch", "no longer in")
}

func TestWhatSetupAndCopyMakeIsNotWork(t *testing.T) {
	f := newFixture(t)
	f.sh(f.repo, "mkdir conf certs; echo secret > conf/.env; echo key > certs/k; ln -s k certs/link; echo mine > b.txt")
	f.ws.RepoConfig = board.RepoConfig{
		Copy: []string{"*/.env", "certs", "b.txt", "absent"},
		Setup: []string{`touch '[x]* ' '#two
lines'; mkdir -p lib/deps; cd lib/deps; i=0; while [ $i -lt 20 ]; do i=$((i+1)); : > $i; done`},
	}
	f.work(f.ws, "touch conf/app.go lib/lib.go 'x '; git add -A")
	f.prints(f.ws.Path, "cat conf/.env certs/link b.txt", "secret\nkey\nb")
	verify := board.Verify{Workspace: f.ws, Checks: []string{"echo $$ > app.test"}}
	commit := f.twice(verify).Commit
	f.prints(f.repo, "git diff --name-only main "+commit, "conf/app.go\nlib/lib.go\nx ")

	f.sh(f.repo, "git merge -q "+commit)
	f.equal(f.twice(board.Tidy{Workspaces: []board.Workspace{f.ws}}).Kept, "")
	f.bare()
}

func TestWhatASetupThatWasCutOffMadeIsNotWork(t *testing.T) {
	f := newFixture(t)
	f.ok(board.Prepare{Workspace: f.ws})
	f.write(f.ws.Path, "work", "")
	f.must(f.notes().before().write("work"))
	f.write(f.ws.Path, "binary", "")
	f.ok(board.Collect{Workspace: f.ws})
	f.prints(f.ws.Path, "git diff --name-only main", "work")
}

func TestAFileOfSetupsThatTheBaseComesToTrack(t *testing.T) {
	f := newFixture(t)
	f.ws.RepoConfig.Setup = []string{"test -e deps.json || echo generated > deps.json"}
	f.work(f.ws, "echo ours > b.txt")
	base := f.commit(f.repo, "echo theirs > b.txt; echo tracked > deps.json")
	f.equal(f.ok(board.Prepare{Workspace: f.ws, Merges: []string{base}}).Conflicts, []string{"b.txt"})
	f.must(os.Remove(filepath.Join(f.ws.Path, "b.txt")))
	f.ok(board.Collect{Workspace: f.ws})
	f.prints(f.ws.Path, "git show HEAD:deps.json", "tracked")
}
