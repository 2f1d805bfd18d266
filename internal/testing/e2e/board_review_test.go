package e2e

import (
	"path/filepath"
	"strings"
	"testing"

	"muster/board"
	"muster/host/vt"
	"muster/internal/testing/rig"
	"muster/internal/testing/rig/script"
)

func TestBoardDiffOfAView(t *testing.T) {
	r := workRig(t)
	r.Commit("limit.go", "package api\n\nconst limit = 10\n")
	r.Write("limit.go", "package api\n\nconst limit = 20\n")
	r.Write("a-large.txt", strings.Repeat("row\n", 3000))
	r.Write("a-huge.log", strings.Repeat("a line of a log\n", 200_000))
	r.Write("b.png", "\x00\x01")
	r.Write("日本語.txt", "new\x1b]0;owned\a\n")
	view := r.Idle(rig.Claude)

	b := openBoard(r, 140, 40, "IDLE")
	step(b, "D", "A 日本語.txt", "M limit.go", "A binary file", "3001 lines folded", "3 +const limit = 20", "1 +new^[]0;owned^G")
	b.Await("one word with a background", func(screen *vt.Terminal) bool {
		styled := strings.Join(screen.Styled(), "\n")
		return strings.Contains(styled, "48;5;22m20") && strings.Count(styled, "48;5;22m") == 1
	})
	step(b, "j\r\r", "1 +row")
	step(b, "Gcsay more\rNNjjjjjcwhy twenty?\r", "✎ why twenty?", "2 comments")
	b.Type("q")
	expect(r, "exit code", b.Exit(), 0)

	b = openBoard(r, 140, 40, "Diff 2")
	step(b, "D", "2 comments")
	step(b, "S", "queued 2 comments")
	prompt := r.AwaitLog(view, script.Prompt, 1).Text
	expectIn(r, "the follow-up", prompt, "日本語.txt:1: say more")
	expectIn(r, "the follow-up", prompt, "limit.go:3: why twenty?\n> + const limit = 20")
}

func TestBoardOpensThePersonsPager(t *testing.T) {
	r := workRig(t)
	r.Write("README", "Another project.\n")
	r.Git("config", "core.pager", "sed 's/^/paged: /'; read line </dev/tty")
	r.Idle(rig.Generic)
	b := openBoard(r, 80, 24, "IDLE")
	step(b, "D", "M README")
	step(b, "o", "paged: +Another project.")
	b.Press("Enter")
	b.Await("the board, or the wait after a pager that was quick", func(screen *vt.Terminal) bool {
		text := strings.Join(screen.Text(), "\n")
		return strings.Contains(text, "Press Enter") || strings.Contains(text, "M README")
	})
	step(b, "\r", "M README", "? help")
}

func TestBoardStartsAViewInAWorktreeAndMergesIt(t *testing.T) {
	r := workRig(t)
	r.Commit(".muster.toml", `setup = ["echo prepared"]`+"\n"+`checks = ["grep 60 limit.txt"]`+"\n")
	r.Script(script.Turn{Match: "twenty", Run: "echo 20 > limit.txt"}, script.Turn{Match: "sixty", Run: "echo 60 > limit.txt", Reply: "Sixty now."})
	b := openBoard(r, 140, 40)
	step(b, "ntwenty", "● claude")
	step(b, "\x1b[Z \r", "Accept these commands?", "$ echo prepared")
	step(b, "y", "IDLE", script.DefaultReply, "muster/v1-twenty")
	step(b, "m", "Merge twenty into main?")
	step(b, "y", "twenty was not merged", "failed with exit 1")
	queueOnBoard(b, "sixty")
	r.AwaitPrompts("v1", "twenty", "sixty")
	r.AwaitState("v1", board.StateIdle)
	step(b, "my", "merged twenty into main")
	expect(r, "the checkout", r.Read("limit.txt"), "60\n")
}

func TestBoardOpensAPullRequest(t *testing.T) {
	r := workRig(t)
	origin := r.Mkdir("origin")
	r.Git("init", "--quiet", "--bare", origin)
	r.Git("remote", "add", "origin", origin)
	gh := r.WriteProgram("bin/gh", `case $2 in list) echo '[]' ;; create) cat >/dev/null; echo https://example.com/acme/api/pull/12 ;; esac`)
	r.Setenv("PATH", strings.Join([]string{filepath.Dir(gh), filepath.Dir(rig.Binary()), filepath.Dir(r.Need("sh"))}, ":"))
	r.Script(implementing("echo 20 > limit.txt"))
	addQuickWork(r, "Limits")
	b := openBoard(r, 140, 40, "ready to merge")
	step(b, "O", "Push w1 Limits and open a pull request?")
	step(b, "\r", " #12", "acme/api/pull/12")
	expect(r, "what was pushed", r.Git("-C", origin, "show", r.Item("w1").Branch+":limit.txt"), "20")
}

func TestBoardOutlivesTheQuitKeyInAPager(t *testing.T) {
	r := workRig(t)
	r.Write("README", "Another project.\n")
	r.Git("config", "core.pager", "ulimit -c 0; echo paging; read line </dev/tty")
	r.Idle(rig.Generic)
	b := openBoard(r, 80, 24, "IDLE")
	step(b, "D", "M README")
	step(b, "o", "paging")
	step(b, "\x1c", "the pager", "failed", "M README")
	step(b, "p", "★")
}
