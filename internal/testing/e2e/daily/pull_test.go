package daily

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"muster/board"
	"muster/internal/testing/rig"
	"muster/internal/testing/rig/script"
)

// pauseIn makes git wait in one of its hooks until the test lets it go on.
func (w world) pauseIn(hook string) {
	w.T.Helper()
	w.WriteProgram(filepath.Join("hooks", hook), w.Pausing(hook))
	w.Git("config", "core.hooksPath", w.Scratch("hooks"))
}

// stores reports whether a stored environment has a text.
func (w world) stores(text string) bool {
	files, err := filepath.Glob(filepath.Join(w.Home.Environments(), "*"))
	w.Check(err)
	return slices.ContainsFunc(files, func(file string) bool {
		data, _ := os.ReadFile(file) // it may just have been removed
		return strings.Contains(string(data), text)
	})
}

func TestTheBoardPushesNothingIfATurnBeganBeforeItsAnswer(t *testing.T) {
	w := inRepository(t)
	origin := w.withRemote()
	view := w.worked("echo 60 > limit.txt")
	b := w.Terminal(140, 40)
	b.AwaitText("IDLE")
	b.Type("O")
	b.AwaitText("open a pull request?")
	w.Must("send", view, "a long task", "--wait", "confirmed")
	b.Type("\r")
	b.AwaitText("limits is in the middle of a turn")
	expect(w, "what was pushed", w.Git("-C", origin, "branch"), "")
}

func TestATurnThatBeginsWhileTheWorkIsCommittedStopsThePush(t *testing.T) {
	w := inRepository(t)
	origin := w.withRemote()
	view := w.worked("echo 60 > limit.txt")
	w.pauseIn("pre-commit")
	pr := w.Start(w.Command("pr", view))
	w.AwaitPausing("pre-commit", 1)
	w.Must("keys", view, "a long task", "Enter")
	w.AwaitState(view, board.StateWorking)
	w.Let("pre-commit")
	w.expectIn(pr.Wait().Stderr, "nothing was pushed", "(busy)")
	expect(w, "what was pushed", w.Git("-C", origin, "branch"), "")
}

func TestAPushHoldsItsWorktreeAndOutlivesTheCoordinator(t *testing.T) {
	const token = "a-secret-of-this-caller"
	w := inRepository(t)
	w.withRemote()
	view := w.worked("echo 60 > limit.txt")
	w.install("gh", `[ "$GH_TOKEN" = `+token+` ] || exit 4
case $2 in list) echo '[]' ;; create) echo >> `+w.Scratch("created")+`; echo `+pullURL+` ;; esac`)
	w.pauseIn("pre-push")
	cmd := w.Command("pr", view)
	cmd.Env = append(cmd.Env, "GH_TOKEN="+token)
	pr := w.Start(cmd)
	w.AwaitPausing("pre-push", 1)
	expect(w, "the caller's environment is stored", w.stores(token), true)

	message := w.Must("send", view, "a long task")
	expect(w, "why the follow-up waits", w.Message(view, message).Reason, "its branch is being pushed")
	w.refused(board.Busy, "merge", view)
	w.refused(board.Busy, "archive", view)
	w.refused(board.Busy, "pr", view, "--base", "other")

	w.Kill(w.Status().CoordinatorPID)
	expect(w, "the follow-up, after a restart", w.Message(view, message).Stage, board.Queued)
	w.Let("pre-push")
	expect(w, "the command", pr.Wait(), rig.Result{Stdout: pullURL + "\n"})
	expect(w, "pull requests made", w.noted("created"), "\n")
	expect(w, "the caller's environment is stored", w.stores(token), false)
	w.AwaitStage(view, message, board.Confirmed)
	w.expectIn(w.Must("events", view), "open_pull", "pull_request", pullURL)

	w.Must("stop", view)
	w.expectIn(w.fails(1, "pr", view), "was pushed, but gh pr list failed")
	w.expectIn(w.Must("events", view), "pull_failed")
}

func TestNoWriterStartsWhileAnItemIsPushed(t *testing.T) {
	w := inRepository(t)
	w.withRemote()
	item := w.readyItem("Add limits")
	w.pauseIn("pre-push")
	pr := w.Start(w.Command("work", "pr", item))
	w.AwaitPausing("pre-push", 1)
	w.Script(script.Turn{Hold: rig.Never})
	w.Must("comment", item, "limit.txt:1", "Say how many")
	expect(w, "Runs", len(w.Item(item).Runs), 1)
	w.expectIn(w.Must("work", "show", item), "its branch is being pushed")
	w.Let("pre-push")
	expect(w, "the command", pr.Wait(), rig.Result{Stdout: pullURL + "\n"})
	w.AwaitPhase(item, board.PhaseRevising)
}

func TestPullRequestOfAnArchivedViewsBranch(t *testing.T) {
	w := inRepository(t)
	origin := w.withRemote()
	view := w.worked("echo 60 > limit.txt")
	w.Must("archive", view)
	w.pauseIn("pre-push")
	pr := w.Start(w.Command("pr", view))
	w.AwaitPausing("pre-push", 1)
	w.Kill(w.Status().CoordinatorPID)
	w.Let("pre-push")
	expect(w, "the command", pr.Wait(), rig.Result{Stdout: pullURL + "\n"})
	expect(w, "what was pushed", w.Git("-C", origin, "show", w.View(view).Branch+":limit.txt"), "60")
}

func TestASlowDiffHoldsUpNoneOfTheBoardsCommands(t *testing.T) {
	w := inRepository(t)
	view := w.worked("echo 60 > limit.txt")
	w.install("git", w.Pausing("git")+"\nexec "+w.Need("git")+` "$@"`)
	b := w.Terminal(140, 40)
	b.AwaitText("IDLE")
	b.Type("D")
	w.AwaitPausing("git", 1)
	b.Type(" a long task\r")
	w.AwaitState(view, board.StateWorking)
	b.AwaitText("Reading…")
	w.Let("git")
	b.AwaitText("limit.txt", "+60")
}
