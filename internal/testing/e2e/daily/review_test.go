package daily

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"muster/board"
	"muster/coordinator/api"
	"muster/internal/testing/rig"
	"muster/internal/testing/rig/script"
)

// worked returns a view that has run a command in a worktree of its own.
func (w world) worked(command string) string {
	w.T.Helper()
	w.Script(script.Turn{Match: "work", Run: command, Reply: "Wrote the limiter."}, script.Turn{Match: "long", Hold: "finish"})
	return w.Idle(rig.Claude, "--worktree", "--name", "limits", "work")
}

func TestDiffOfAWorktreeIsAgainstItsBase(t *testing.T) {
	w := inRepository(t)
	view := w.worked("echo one > a.txt; git add -A; git -c user.name=A -c user.email=a@example.com commit -qm A; echo two > b.txt")
	w.Commit("later.txt", "on main\n")
	diff := w.Must("diff", view)
	w.expectIn(diff, "+one", "+two")
	expect(w, "the base's own change", strings.Contains(diff, "later.txt"), false)

	guest := w.Idle(rig.Generic, "--dir", w.View(view).Dir)
	expect(w, "a guest's diff", w.Must("diff", guest), diff)
}

func TestDiffOfThePersonsCheckoutIsWhatIsUncommitted(t *testing.T) {
	w := inRepository(t)
	view := w.Idle(rig.Generic)
	expect(w, "no changes", w.Must("diff", view, "--json"), `{"diff":""}`)
	w.Git("switch", "--quiet", "--detach")
	w.Write("new.txt", "\x1b]0;title\a\n")
	w.expectIn(w.Must("diff", view), "+\x1b]0;title\a")
	expect(w, "the index", w.Git("status", "--short"), "?? new.txt")

	terminal := w.Terminal(80, 24, "diff", view)
	expect(w, "exit", terminal.Exit(), 0)
	expect(w, "an escape on a terminal", strings.Contains(terminal.Output(), "\x1b]0;"), false)
	w.refused(board.Invalid, "diff", w.Idle(rig.Generic, "--dir", w.Mkdir("elsewhere")))
	w.refused(board.NotFound, "diff", "v9")
}

func TestCommentsAreOneFollowUpOrFindings(t *testing.T) {
	w := inRepository(t)
	view := w.Idle(rig.Claude)
	w.fails(2, "comment", view, "a.go", "no line")
	w.fails(2, "comment", view, "a.go:1", "unquoted", "words")
	w.fails(2, "comment", view, "a.go:1", "fine", "a.go:2")
	expect(w, "id", w.Must("comment", view, "a.go:41", "This can be nil", "c:/b.go:7", "- Close it"), "m1")
	w.AwaitState(view, board.StateIdle)
	expect(w, "prompts", len(w.Prompts(view)), 1)
	w.expectIn(w.Prompts(view)[0], "a.go:41", "This can be nil", "c:/b.go:7: - Close it")

	item := w.readyItem("Add limits")
	expect(w, "phase", rig.JSON[api.Item](w.Rig, "comment", item, "limit.txt:1", "Say how many")[0].Phase, board.PhaseRevising)
	revised := w.AwaitPhase(item, board.PhaseAccepted)
	w.expectIn(w.Must("work", "brief", revised.Runs[1].ID.String()), "limit.txt:1", "Say how many")
}

func TestMergeCommitsChecksAndLands(t *testing.T) {
	w := inRepository(t)
	w.Commit(board.RepoConfigFile, `checks = ["ls >> `+w.Root+`/checked"]`)
	view := w.worked("echo 60 > limit.txt")
	w.Commit("later.txt", "on main\n")
	w.expectIn(w.refused(board.Forbidden, "merge", view), "--accept")
	w.expectIn(w.Must("merge", view, "--accept"), "merged into main")
	expect(w, "the person's file", w.Read("limit.txt"), "60\n")
	expect(w, "checks, alone and on the moved base", w.noted("checked"), "README\nlimit.txt\nREADME\nlater.txt\nlimit.txt\n")
	expect(w, "the message", w.Git("log", "-1", "--format=%B", "--", "limit.txt"), "limits\n\nWrote the limiter.")

	dir := w.turn(view, "and now?").Dir
	w.Must("archive", view)
	_, err := os.Stat(dir)
	expect(w, "the merged worktree is gone", os.IsNotExist(err), true)
}

func TestARefusedMergeLeavesTheBaseAsItWas(t *testing.T) {
	w := inRepository(t)
	w.Commit(board.RepoConfigFile, `checks = ["! grep bug limit.txt"]`)
	view := w.worked("echo bug > limit.txt")
	refused := func(code board.Code, why string) {
		t.Helper()
		base := w.Git("rev-parse", "main")
		w.expectIn(w.refused(code, "merge", view, "--accept"), why)
		expect(w, "main", w.Git("rev-parse", "main"), base)
	}
	refused(board.WouldLoseWork, "failed with exit 1")
	w.expectIn(w.Must("activity", view), "failed with exit 1")

	w.Check(os.WriteFile(filepath.Join(w.View(view).Dir, "limit.txt"), []byte("60\n"), 0o600))
	w.Write("limit.txt", "mine\n")
	refused(board.WouldLoseWork, "in the way")
	expect(w, "the person's file", w.Read("limit.txt"), "mine\n")
	w.Commit("limit.txt", "mine\n")
	refused(board.WouldLoseWork, "conflicts with main in limit.txt")

	w.Must("send", view, "a long task", "--wait", "confirmed")
	refused(board.Busy, "in the middle of a turn")
	w.refused(board.Invalid, "merge", w.Idle(rig.Generic))
}

const pullURL = "https://example.com/acme/api/pull/12"

// withRemote adds a bare origin, and a gh that notes what it is asked to create.
func (w world) withRemote() (origin string) {
	origin = w.Mkdir("origin")
	w.Git("init", "--quiet", "--bare", origin)
	w.Git("remote", "add", "origin", origin)
	w.install("gh", `cd "`+w.Root+`"
case $2 in
list) [ -e created ] && echo '[{"url":"`+pullURL+`"}]' || echo '[]' ;;
create) { echo "$@"; cat; } >> created; echo `+pullURL+` ;;
esac`)
	return origin
}

func TestPullRequestOfAView(t *testing.T) {
	w := inRepository(t)
	origin := w.withRemote()
	view := w.worked("echo 60 > limit.txt")
	branch := w.View(view).Branch
	expect(w, "address", w.Must("pr", view), pullURL)
	expect(w, "what was pushed", w.Git("-C", origin, "show", branch+":limit.txt"), "60")
	expect(w, "again", rig.JSON[board.PullRequest](w.Rig, "pr", view)[0], board.PullRequest{URL: pullURL, Branch: branch, Base: "main", Existed: true})
	expect(w, "gh", w.noted("created"), "pr create --head="+branch+" --base=main --title=limits --body-file=-\nWrote the limiter.")
	expect(w, "reference", w.View(view).Reference, pullURL)

	own := w.Idle(rig.Generic)
	w.expectIn(w.refused(board.Invalid, "pr", own), "on main itself")
	w.Must("send", view, "a long task", "--wait", "confirmed")
	w.refused(board.Busy, "pr", view)
	w.Script(script.Turn{Run: "muster pr " + own})
	w.expectIn(w.AwaitLog(w.Idle(rig.Generic, "--dir", w.Mkdir("elsewhere"), "try"), script.Ran, 1).Text, "(forbidden)")
}

func TestPullRequestOfAnItem(t *testing.T) {
	w := inRepository(t)
	origin := w.withRemote()
	w.refused(board.NotFound, "work", "pr", w.Must("work", "add", "Later"))
	item := w.readyItem("Add limits")
	expect(w, "address", w.Must("work", "pr", item), pullURL)
	it := w.Item(item)
	expect(w, "what was pushed", w.Git("-C", origin, "rev-parse", it.Branch), it.Commit)
	w.expectIn(w.noted("created"), "--title=Add limits", "Wrote the limiter.", "`test -e limit.txt` passed")
	expect(w, "reference", it.Reference, pullURL)
	w.refused(board.Invalid, "pr", it.Runs[0].View.String())

	w.Script(script.Turn{Hold: "never"})
	w.Must("comment", item, "limit.txt:1", "Say how many")
	w.refused(board.Busy, "work", "pr", item)
}

func TestPullRequestOfAnItemIsRefusedDuringAForksTurn(t *testing.T) {
	w := inRepository(t)
	w.withRemote()
	w.Set("work.roles.implement", []string{rig.Claude})
	item := w.readyItem("Add limits")
	w.Script(script.Turn{Hold: "never"})
	fork := w.Must("fork", w.Item(item).Runs[0].View.String(), "--name", "second")
	w.Must("send", fork, "a long task", "--wait", "confirmed")
	w.expectIn(w.refused(board.Busy, "work", "pr", item), "second")
	w.Must("stop", fork)
	expect(w, "address", w.Must("work", "pr", item), pullURL)
}
