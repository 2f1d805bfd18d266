package workspace

import (
	"os"
	"path/filepath"
	"testing"

	"muster/board"
)

func TestPrepareLeavesTheCheckoutAlone(t *testing.T) {
	f := newFixture(t)
	f.sh(f.repo, "echo mine > b.txt; echo new > new.txt; git add new.txt")
	env := f.env
	f.env = append(f.env, "GIT_DIR="+f.ws.Place.Git, "GIT_INDEX_FILE="+f.ws.Place.Git+"/index")
	result := f.twice(board.Prepare{Workspace: f.ws})
	f.env = env
	f.prints(f.ws.Path, "git rev-parse main main^{tree}", result.Commit+"\n"+result.Tree)
	f.prints(f.ws.Path, "git branch --show-current; git status -s; cat b.txt", f.ws.Branch+"\nb")
	f.prints(f.repo, "git branch --show-current; git status -s", "main\n M b.txt\nA  new.txt")
}

func TestPrepareTakesNothingThatIsNotMusters(t *testing.T) {
	f := newFixture(t)
	f.sh(f.repo, "git branch "+f.ws.Branch)
	f.fault(board.Prepare{Workspace: f.ws}, f.ws.Branch, "already exists")
	f.equal(f.ok(board.Tidy{Workspaces: []board.Workspace{f.ws}}).Kept, "")
	f.sh(f.repo, "git branch -d "+f.ws.Branch)

	f.fault(board.Prepare{Workspace: f.beside("x", "--force")}, "cannot be the name")
	f.fault(board.Prepare{Workspace: f.beside("x", "main/x")}, "refs/heads/main")
	f.bare()

	f.write(f.ws.Path, "precious", "mine")
	f.fault(board.Prepare{Workspace: f.ws}, "not a worktree that muster made")
	f.fault(board.Prepare{Workspace: board.Workspace{Place: f.ws.Place, Path: f.ws.Path}}, "not a worktree that muster made")
	f.prints(f.ws.Path, "cat precious", "mine")
}

func TestPrepareNamesAMissingBase(t *testing.T) {
	f := newFixture(t)
	f.sh(f.repo, "git branch -m trunk")
	f.fault(board.Prepare{Workspace: f.ws}, `base branch "main"`)
	f.bare()
}

func TestPrepareAfterACut(t *testing.T) {
	const unfinished = `touch "$PWD.disposable"; own=$(git rev-parse --git-dir); rm -r "$own/muster"; echo initializing > "$own/locked"; `
	for name, damage := range map[string]string{
		"half checked out":  unfinished + `rm b.txt "$own/index"; touch "$own/index.lock"`,
		"hardly begun":      unfinished + `rm -r ./* "$own/HEAD" "$own/commondir"`,
		"deleted":           `rm -r "$PWD"`,
		"deleted and prune": `repo=$(git rev-parse --git-common-dir); rm -r "$PWD"; cd "$repo"; git worktree prune`,
		"link deleted":      `rm .git`,
	} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t)
			commit := f.work(f.ws, "echo work > c.txt")
			f.sh(f.ws.Path, damage)
			f.equal(f.twice(board.Prepare{Workspace: f.ws}).Commit, commit)
			f.prints(f.ws.Path, "git add -A; git status -s; cat b.txt c.txt", "b\nwork")
		})
	}
}

func TestReadersGetAThrowaway(t *testing.T) {
	f := newFixture(t)
	reader := f.beside("r1", "")
	reader.RepoConfig = board.RepoConfig{Setup: []string{"exit 1"}, Copy: []string{"secret.log"}}
	f.write(f.repo, "secret.log", "")
	f.prints(f.repo, "git rev-parse main", f.twice(board.Prepare{Workspace: reader}).Commit)

	commit := f.work(f.ws, "echo work > 日本.txt")
	f.commit(f.repo, "echo later > later.txt")
	result := f.twice(board.Prepare{Workspace: reader, Diff: true})
	f.equal(result.Commit, commit)
	f.has(result.Diff, " 日本.txt | 1 +\n 1 file changed", "+++ b/日本.txt\n@@ -0,0 +1 @@\n+work")
	f.prints(reader.Path, "git branch --show-current; ls | grep log || :", "")

	f.sh(reader.Path, "mkdir -p cache/x; chmod a-w cache; rm .git")
	f.twice(board.Collect{Workspace: reader})
	f.equal(exists(reader.Path), false)
	f.prints(f.repo, "git worktree list | grep -c .", "2")
}

func TestAttachmentsAreReadableAndIgnored(t *testing.T) {
	f := newFixture(t)
	f.ws.Dir = filepath.Join(f.ws.Path, "sub dir")
	var sources []string
	for _, name := range []string{"1/図.png", "2/図.png", "3/.gitignore"} {
		f.write(f.root, name, name)
		sources = append(sources, filepath.Join(f.root, name))
	}
	result := f.twice(board.Prepare{Workspace: f.ws, Attachments: sources})
	f.equal(len(result.Attachments), len(sources))
	for i, path := range result.Attachments {
		data, err := os.ReadFile(path)
		f.must(err)
		f.equal(filepath.Join(f.root, string(data)), sources[i])
		f.equal(filepath.Dir(path), filepath.Join(f.ws.Dir, ".muster", "attachments"))
	}
	f.prints(f.ws.Path, "git status -s", "")
	f.fault(board.Prepare{Workspace: f.ws, Attachments: []string{f.root + "/gone"}}, "attachment", "gone")
}

func TestSetupRunsWhenSomethingHasChanged(t *testing.T) {
	f := newFixture(t)
	f.ws.RepoConfig.Setup = []string{`printf . >> "$ROOT/runs"`}
	runs := func(want string) {
		t.Helper()
		f.twice(board.Prepare{Workspace: f.ws})
		f.prints(f.root, "cat runs", want)
	}
	runs(".")
	f.work(f.ws, "echo more >> a.txt")
	runs(".")
	f.work(f.ws, "mkdir web; echo 1 > web/yarn.lock")
	runs("..")
	f.work(f.ws, "true")
	runs("..")
	f.ws.RepoConfig.Setup = append(f.ws.RepoConfig.Setup, `test -e "$ROOT/online" || { echo no network; exit 3; }`)
	f.fault(board.Prepare{Workspace: f.ws}, "setup command", "status 3", "no network")
	f.write(f.root, "online", "")
	runs("....")
}

func TestOutsideGit(t *testing.T) {
	f := newFixture(t)
	dir := filepath.Join(f.root, "plain")
	f.write(dir, "here", "in place")
	ws := board.Workspace{Place: board.Place{Dir: dir}, Path: dir, Dir: dir}
	f.equal(f.twice(board.Prepare{Workspace: ws, Attachments: []string{"/a"}, Diff: true}), board.JobResult{Attachments: []string{"/a"}})
	f.equal(f.twice(board.Verify{Workspace: ws, Checks: []string{"cat here"}}).Checks[0].Output, "in place")
	for _, task := range []board.Task{
		board.Collect{Workspace: ws}, board.Integrate{Workspace: ws}, board.StageMerge{Workspace: ws},
		board.Land{Place: ws.Place}, board.Tidy{Workspaces: []board.Workspace{ws}},
	} {
		f.equal(f.run(task), board.JobResult{})
	}
	f.prints(dir, "ls -A", "here")
}
