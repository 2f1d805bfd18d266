package workspace

import (
	"context"
	"encoding/gob"
	"errors"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"muster/board"
	"muster/internal/home"
)

// envVictim makes the test binary a coordinator of that home, which runs the
// job on its standard input.
const envVictim = "WORKSPACE_TEST_VICTIM"

func TestMain(m *testing.M) {
	for _, task := range []board.Task{
		board.Prepare{}, board.Collect{}, board.Integrate{}, board.Verify{}, board.StageMerge{}, board.Land{}, board.Tidy{},
	} {
		gob.Register(task)
	}
	dir := os.Getenv(envVictim)
	if dir == "" {
		os.Exit(m.Run())
	}
	var job board.Job
	if err := gob.NewDecoder(os.Stdin).Decode(&job); err != nil {
		log.Fatal(err)
	}
	result := NewRunner(home.At(dir)).Run(context.Background(), job, os.Environ(), patience)
	if err := gob.NewEncoder(os.Stdout).Encode(result); err != nil {
		log.Fatal(err)
	}
}

// killOnce kills the shell's parent, the first time that it is called with some words.
const killOnce = `once() { grep -qxF -- "$1" "$ROOT/kills" || { echo "$1" >> "$ROOT/kills"; kill -9 $PPID; }; }; `

// treacherousGit kills its caller before and after every command that changes something.
const treacherousGit = "#!/bin/sh\n" + killOnce + `
case " $* " in
*" worktree add "* | *" worktree remove "* | *" update-"* | *" --local "* | *" merge "* | *" commit "* | *" reset "*) ;;
*) exec "$GIT" "$@" ;;
esac
# A merge that is staged again has another id.
words=$(echo "$*" | sed 's/[0-9a-f]\{40\}//g')
grep -qxF -- "before $words" "$ROOT/kills" || { once "before $words"; exit; }
"$GIT" "$@"; status=$?
once "after $words"
exit $status
`

// despiteKills runs a task in one coordinator after another, until one survives it.
func (f *fixture) despiteKills(task board.Task) (result board.JobResult) {
	f.Helper()
	const maxKills = 50
	program, err := exec.LookPath("git")
	f.must(err)
	f.write(f.root, "bin/git", treacherousGit)
	f.write(f.root, "kills", "")
	var job strings.Builder
	f.must(gob.NewEncoder(&job).Encode(board.Job{Task: task}))
	for kills := range maxKills {
		cmd := exec.Command(os.Args[0])
		cmd.Stdin = strings.NewReader(job.String())
		cmd.Env = slices.Concat(f.env, []string{
			envVictim + "=" + f.runner.home.Dir, "GIT=" + program, "PATH=" + filepath.Join(f.root, "bin") + ":" + os.Getenv("PATH"),
			"GORACE=atexit_sleep_ms=0",
		})
		out, err := cmd.Output()
		if exit, ok := errors.AsType[*exec.ExitError](err); ok && !exit.Exited() {
			continue
		}
		f.must(err)
		f.must(gob.NewDecoder(strings.NewReader(string(out))).Decode(&result))
		if kills == 0 || result.Fault != "" {
			f.Fatalf("%s, after %d kills: %+v", task.Kind(), kills, result)
		}
		return result
	}
	f.Fatalf("%s never finished", task.Kind())
	return result
}

func TestAnItemLandsThoughKilledAtEveryStep(t *testing.T) {
	f := newFixture(t)
	one, two, three := f.rivals()
	f.ws.RepoConfig.Setup = []string{killOnce + "touch installed; sleep 600 & once setup"}
	checks := []string{killOnce + "touch binary; sleep 600 & once check"}
	f.despiteKills(board.Prepare{Workspace: f.ws})
	f.equal(f.despiteKills(board.Integrate{Workspace: f.ws, Commits: []string{one, two, three}}).Other, two)
	f.equal(f.despiteKills(board.Prepare{Workspace: f.ws, Merges: []string{two}}).Conflicts, []string{"b.txt"})
	f.sh(f.ws.Path, "echo both > b.txt")
	head := f.despiteKills(board.Collect{Workspace: f.ws, Message: "Resolve"}).Commit
	f.equal(f.despiteKills(board.Verify{Workspace: f.ws, Checks: checks}).Commit, head)

	f.commit(f.repo, "echo moved > d.txt")
	staged := f.despiteKills(board.StageMerge{Workspace: f.ws, Head: head, Checks: checks})
	f.equal(staged.Checks[0].Passed(), true)
	f.equal(f.despiteKills(board.Land{Place: f.ws.Place, Base: staged.Other, Commit: staged.Commit}).Commit, staged.Commit)
	f.prints(f.repo, "git status -s; ls; cat b.txt; git rev-list --merges --count main", "a.txt\nb.txt\nc.txt\nd.txt\nboth\n3")

	all := []board.Workspace{f.ws, f.beside("1", "muster/1"), f.beside("2", "muster/2"), f.beside("3", "muster/3")}
	f.equal(f.despiteKills(board.Tidy{Workspaces: all}).Kept, "")
	f.bare()
}
