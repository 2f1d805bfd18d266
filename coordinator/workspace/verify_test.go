package workspace

import (
	"context"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"muster/board"
	"muster/internal/proc"
)

func TestVerifyRunsChecksUntilOneFails(t *testing.T) {
	f := newFixture(t)
	f.ws.Dir = filepath.Join(f.ws.Path, "sub")
	f.ws.RepoConfig.Setup = []string{"test -e a.txt"}
	f.ok(board.Prepare{Workspace: f.ws})
	f.write(f.ws.Dir, "hand", "by hand\n")
	f.env = append(f.env, "MUSTER_VIEW=v1", "MUSTER_ROLE=lead", "MUSTER_INSTANCE=x", "MUSTER_SOCKET=y", "MINE=kept")
	result := f.twice(board.Verify{Workspace: f.ws, Checks: []string{
		"cat hand -; echo $MUSTER_VIEW$MUSTER_ROLE$MUSTER_INSTANCE$MUSTER_SOCKET$MINE", "echo broken >&2; exit 3", "true",
	}})
	f.prints(f.ws.Path, "git status -s; git rev-parse HEAD HEAD^{tree}; git show HEAD:sub/hand", result.Commit+"\n"+result.Tree+"\nby hand")
	f.equal(len(result.Checks), 2)
	f.equal(result.Checks[0].Output, "by hand\nkept\n")
	f.equal(result.Checks[1].Output, "broken\n")
	f.equal(result.Checks[1].Exit, 3)
}

func TestHowACheckEnds(t *testing.T) {
	f := newFixture(t)
	for command, exit := range map[string]int{
		"no-such-program":                    127,
		"--help":                             127,
		"./b.txt":                            126,
		"kill -9 $$":                         137,
		"sleep 600 & env -i sleep 600 & :":   0,
		"(trap '' TERM HUP; sleep 600) & : ": 0,
	} {
		check := f.ok(board.Verify{Workspace: f.ws, Checks: []string{command}}).Checks[0]
		f.equal(check, board.Check{Command: command, Exit: exit, Took: check.Took, Output: check.Output})
	}
}

func TestACheckThatHangs(t *testing.T) {
	f := newFixture(t)
	job := board.Job{Task: board.Verify{Workspace: f.ws, Checks: []string{"trap 'exit 0' TERM; sleep 600 & wait", "true"}}}
	checks := f.runner.Run(t.Context(), job, f.env, 100*time.Millisecond).Checks
	if len(checks) != 1 || !checks[0].TimedOut || checks[0].Passed() {
		t.Errorf("got %+v, want one check that timed out", checks)
	}
	f.ws.RepoConfig.Setup = []string{"sleep 600"}
	job.Task = board.Prepare{Workspace: f.ws}
	f.has(f.runner.Run(t.Context(), job, f.env, 100*time.Millisecond).Fault, "`sleep 600` did not finish in 100ms")
}

func TestACheckThatFloods(t *testing.T) {
	f := newFixture(t)
	output := f.ok(board.Verify{Workspace: f.ws, Checks: []string{`printf 'start\377'; yes 日本語 | head -n 1000000; echo end`}}).Checks[0].Output
	if len(output) > board.MaxCheckOutputBytes || !utf8.ValidString(output) || !strings.HasPrefix(output, "start?日") || !strings.HasSuffix(output, "語\nend\n") {
		t.Errorf("got %d bytes: %q", len(output), output)
	}
	f.has(output, "bytes left out]")
}

// start runs a job in the background, and returns what cancels it and waits for it.
func (f *fixture) start(item board.ItemID, task board.Task) (cancel, wait func()) {
	ctx, cancel := context.WithCancel(f.Context())
	done := make(chan struct{})
	go func() {
		defer close(done)
		f.runner.Run(ctx, board.Job{Key: board.JobKey{Item: item}, Task: task}, f.env, time.Hour)
	}()
	return cancel, func() {
		f.Helper()
		select {
		case <-done:
		case <-time.After(patience):
			f.Fatalf("%s did not end", task.Kind())
		}
	}
}

func TestCancellingKillsACheckAndEndsAWait(t *testing.T) {
	f := newFixture(t)
	f.fifo("running")
	cancel, wait := f.start(1, board.Verify{Workspace: f.ws, Checks: []string{`touch binary; sleep 600 & echo > "$ROOT/running"; wait`}})
	f.meet("running")
	for item, ws := range map[board.ItemID]board.Workspace{1: f.ws, 2: f.beside("2", "muster/2")} {
		ctx, stop := context.WithTimeout(t.Context(), 500*time.Millisecond)
		job := board.Job{Key: board.JobKey{Item: item}, Task: board.Verify{Workspace: ws, Checks: []string{"true"}}}
		f.has(f.runner.Run(ctx, job, f.env, patience).Fault, "deadline")
		stop()
	}
	cancel()
	wait()
	f.prints(f.repo, "git rev-parse main", f.ok(board.Collect{Workspace: f.ws}).Commit)
}

func TestCancellingLetsGitFinish(t *testing.T) {
	f := newFixture(t)
	f.ok(board.Prepare{Workspace: f.ws})
	f.write(f.ws.Path, "work", "")
	f.fifo("running")
	f.fifo("proceed")
	f.hook("pre-commit", `echo > "$ROOT/running"; echo > "$ROOT/proceed"`)
	cancel, wait := f.start(1, board.Collect{Workspace: f.ws, Message: "Work"})
	f.meet("running")
	cancel()
	f.meet("proceed")
	wait()
	f.prints(f.ws.Path, "git status -s; git log -1 --format=%s", "Work")
}

func TestOrphansAreEndedFirst(t *testing.T) {
	if proc.HidesEnvironments {
		t.Skip("an orphaned sh cannot be found here")
	}
	f := newFixture(t)
	orphan := func(marker, script string) board.Process {
		cmd := exec.Command("/bin/sh", "-c", `echo > "$ROOT/running"; `+script)
		cmd.Env = slices.Concat(f.env, []string{marker})
		f.must(proc.Detach(cmd))
		process, _ := proc.Identify(cmd.Process.Pid)
		t.Cleanup(func() { proc.End(marker, process, 0) })
		f.meet("running")
		return process
	}
	f.fifo("running")
	f.fifo("proceed")
	check := orphan(f.runner.marker(envCommand), "sleep 600")
	stranger := orphan(f.runner.marker(envCommand)+"-other", "sleep 600")
	orphan(f.runner.marker(envGit), `echo > "$ROOT/proceed"; touch "$ROOT/finished"`)
	_, wait := f.start(1, board.Tidy{})
	f.equal(proc.AwaitExit(patience, check), true)
	f.meet("proceed")
	wait()
	f.equal(exists(filepath.Join(f.root, "finished")), true)

	stuck := orphan(f.runner.marker(envGit), "sleep 600")
	f.runner = NewRunner(f.runner.home)
	f.runner.patience = time.Millisecond
	f.ok(board.Tidy{})
	f.equal(proc.Alive(stuck), false)
	f.equal(proc.Alive(stranger), true)
}
