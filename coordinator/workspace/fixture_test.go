package workspace

import (
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"time"

	"muster/board"
	"muster/coordinator/git"
	"muster/internal/home"
	"muster/internal/proc"
)

// patience is the deadline of everything that is expected to finish.
const patience = time.Minute

// fixture is a person's repository, with one commit on main, and an item's workspace for it.
type fixture struct {
	*testing.T
	root, repo string
	env        []string
	runner     *Runner
	ws         board.Workspace
}

func newFixture(t *testing.T) *fixture {
	t.Parallel()
	if _, err := exec.LookPath("git"); err != nil {
		t.Skip("git is not installed")
	}
	root, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	f := &fixture{T: t, root: root, repo: filepath.Join(root, "my 日本 [repo]")}
	f.env = []string{"PATH=" + os.Getenv("PATH"), "HOME=" + root, "ROOT=" + root, "GIT_CONFIG_NOSYSTEM=1", "GIT_CEILING_DIRECTORIES=" + filepath.Dir(root)}
	f.runner = NewRunner(home.At(filepath.Join(root, "muster 家")))
	f.write(root, ".gitconfig", "[user]\nname = Person\nemail = person@example.com\n[core]\nfsync = none\n")
	f.write(f.repo, "a.txt", "1\n2\n3\n4\n5\n6\n7\n8\n9\n")
	f.sh(f.repo, "echo b > b.txt; echo '*.log' > .gitignore; git init -q -b main; git add -A; git commit -qm first")
	place, err := Locate(t.Context(), f.repo, "", f.env)
	if err != nil {
		t.Fatal(err)
	}
	place.Branch, place.Worktree = "muster/w1-日本", filepath.Join(f.runner.home.Dir, "work", "w1")
	f.ws = board.Workspace{Place: place, Path: place.Worktree, Dir: place.Worktree, Branch: place.Branch}
	t.Cleanup(func() {
		for _, variable := range []string{envCommand, envGit} {
			if left := proc.Family(f.runner.marker(variable), board.Process{}); len(left) > 0 {
				t.Errorf("processes were left running: %v", left)
				proc.End(f.runner.marker(variable), board.Process{}, 0)
			}
		}
	})
	return f
}

// beside returns another workspace of the item. Without a branch it is a throwaway.
func (f *fixture) beside(name, branch string) board.Workspace {
	ws := f.ws
	ws.Path += "-" + name
	ws.Dir, ws.Branch = ws.Path, branch
	return ws
}

func (f *fixture) sh(dir, script string) string {
	f.Helper()
	cmd := exec.Command("/bin/sh", "-ec", script)
	cmd.Dir, cmd.Env = dir, f.env
	out, err := cmd.CombinedOutput()
	if err != nil {
		f.Fatalf("%s: %v\n%s", script, err, out)
	}
	return strings.TrimSuffix(string(out), "\n")
}

func (f *fixture) write(dir, name, content string) {
	f.Helper()
	path := filepath.Join(dir, name)
	f.must(os.MkdirAll(filepath.Dir(path), 0o700))
	f.must(os.WriteFile(path, []byte(content), 0o700))
}

func (f *fixture) hook(name, script string) {
	f.write(f.ws.Place.Git, "hooks/"+name, "#!/bin/sh\n"+script+"\n")
}

// commit commits what a script does in a checkout.
func (f *fixture) commit(dir, script string) string {
	f.Helper()
	return f.sh(dir, script+"; git add -A; git commit -qm change; git rev-parse HEAD")
}

// work returns the commit of a Run that does what a script does.
func (f *fixture) work(ws board.Workspace, script string) string {
	f.Helper()
	f.ok(board.Prepare{Workspace: ws})
	f.sh(ws.Path, script)
	return f.ok(board.Collect{Workspace: ws, Message: "Work"}).Commit
}

func (f *fixture) run(task board.Task) board.JobResult {
	return f.runner.Run(f.Context(), board.Job{Key: board.JobKey{Item: 1}, Task: task}, f.env, patience)
}

func (f *fixture) ok(task board.Task) board.JobResult {
	f.Helper()
	result := f.run(task)
	if result.Fault != "" {
		f.Fatalf("%s: %s", task.Kind(), result.Fault)
	}
	return result
}

// twice is ok, and requires a repeat to yield the same.
func (f *fixture) twice(task board.Task) board.JobResult {
	f.Helper()
	first, second := f.ok(task), f.ok(task)
	for i := range first.Checks {
		first.Checks[i].Took = second.Checks[i].Took
	}
	f.equal(second, first)
	return first
}

func (f *fixture) fault(task board.Task, words ...string) {
	f.Helper()
	f.has(f.run(task).Fault, words...)
}

func (f *fixture) notes() notes {
	return notesIn(git.Dir(f.ws.Place.Git).Of(f.ws.Path))
}

func (f *fixture) must(err error) {
	f.Helper()
	if err != nil {
		f.Fatal(err)
	}
}

func (f *fixture) equal(got, want any) {
	f.Helper()
	if !reflect.DeepEqual(got, want) {
		f.Fatalf("got %+v, want %+v", got, want)
	}
}

func (f *fixture) has(text string, words ...string) {
	f.Helper()
	for _, word := range words {
		if !strings.Contains(text, word) {
			f.Fatalf("%q is not in %q", word, text)
		}
	}
}

// prints requires a script's output.
func (f *fixture) prints(dir, script, want string) {
	f.Helper()
	f.equal(f.sh(dir, script), want)
}

// bare requires that nothing of muster's is left in the repository or the home.
func (f *fixture) bare() {
	f.Helper()
	f.prints(f.repo, "git for-each-ref refs/heads/muster; git worktree list | sed 1d; grep 'muster =' .git/config || :", "")
	left, _ := os.ReadDir(filepath.Dir(f.ws.Path))
	f.equal(len(left), 0)
	left, _ = os.ReadDir(f.runner.home.Checks())
	f.equal(len(left), 0)
}

// fifo makes a named pipe in $ROOT, through which a test and a command meet.
func (f *fixture) fifo(name string) { f.sh(f.root, "mkfifo "+name) }

// meet waits until a command writes to a named pipe.
func (f *fixture) meet(name string) {
	f.Helper()
	met := make(chan error, 1)
	go func() {
		_, err := os.ReadFile(filepath.Join(f.root, name))
		met <- err
	}()
	select {
	case err := <-met:
		f.must(err)
	case <-time.After(patience):
		f.Fatalf("nothing wrote to %s", name)
	}
}
