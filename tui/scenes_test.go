package tui

import (
	"fmt"
	"strings"
	"time"

	"muster/board"
	"muster/host/protocol"
)

// The views of [busyDay].
const (
	asking board.ViewID = iota + 1
	working
	japanese
	unread
	hostile
	failed
	held
	done
	shell
	exited
	archived
)

func program(agent string) board.Program {
	p := board.Program{Agent: agent, Argv: []string{agent}}
	p.Resumes = !p.Plain()
	return p
}

func view(id board.ViewID, name, dir string, age time.Duration, alter ...func(*board.View)) *board.View {
	v := &board.View{
		ID: id, Name: name, Dir: dir, Program: program("claude"), Since: time.Now().Add(-age),
		Created: time.Unix(int64(id), 0), Session: board.Session{Instance: 1, Life: board.Live},
	}
	rests(v)
	for _, step := range alter {
		step(v)
	}
	return v
}

func rests(v *board.View) {
	v.Session.Status = board.Status{Activity: board.ActivityIdle, Input: board.InputOpen}
}

func works(progress string) func(*board.View) {
	return func(v *board.View) {
		v.Session.Status, v.Session.Progress = board.Status{Activity: board.ActivityWorking, Input: board.InputTurn}, progress
	}
}

func asks(v *board.View) {
	v.Session.Status = board.Status{Activity: board.ActivityBlocked, Input: board.InputDialog, Dialog: board.ReasonPermission, Detail: "Bash: npm test"}
}

func replied(text string) func(*board.View) { return func(v *board.View) { v.Reply = text } }

func ends(how board.Ending, note string) func(*board.View) {
	return func(v *board.View) { v.Session.Life, v.Session.Ending, v.Session.EndNote = board.Over, how, note }
}

func message(id board.MessageID, view board.ViewID, text string) *board.Message {
	return &board.Message{ID: id, View: view, Author: board.SourceUser, Text: text, Rank: int64(id), Stage: board.Queued, Attempt: 1}
}

// controls would retitle the terminal, clear it and reverse the text.
const controls = "\x1b]0;owned\a\x1b[2J\r\u202e\u009b"

func nothing() scene { return scene{} }

func busyDay() scene {
	const api, web = "/src/api", "/src/web"
	delivered := message(1, working, "rewrite the introduction")
	delivered.Stage, delivered.Finished = board.Confirmed, true
	paused := message(4, held, "commit and push")
	paused.Paused, paused.Note = true, "the view was marked held"
	return scene{
		Changes: board.Changes{
			Views: []*board.View{
				view(asking, "fix-login", api, 2*time.Minute, asks, func(v *board.View) { v.Branch = "login" }),
				view(working, "docs-pass", api, 14*time.Second, works("editing README.md")),
				view(japanese, "日本語のドキュメントを全部更新する作業", web, 6*time.Minute, works("翻訳しています: はじめに.md とその他のファイル")),
				view(unread, "flaky-test", api, time.Hour, replied("Fixed the race in the watcher; all 212 tests pass."), func(v *board.View) {
					v.Unread, v.Reference, v.Conversation.ID = true, "#212", "c4"
				}),
				view(hostile, "evil"+controls+"name", "/src/"+controls+"x", 3*time.Hour, works("step"+controls+"two"), func(v *board.View) { v.Branch = controls }),
				view(failed, "migrate-db", api, 9*time.Minute, func(v *board.View) { v.Failure.Kind = board.FailureAuth }),
				view(held, "rate-limits", web, 50*time.Hour, func(v *board.View) { v.Verdict = board.VerdictHeld }),
				view(done, "csv-export", web, 5*time.Hour, replied("Exported."), func(v *board.View) { v.Verdict = board.VerdictDone }),
				view(shell, "bash", web, 20*time.Minute, func(v *board.View) { v.Program, v.Pinned = program(board.AgentShell), true }),
				view(exited, "make", api, 40*time.Minute, ends(board.EndExited, "exited"), func(v *board.View) { v.Program, v.Unread = program(board.AgentCommand), true }),
				view(archived, "old-spike", api, 900*time.Hour, ends(board.EndStopped, ""), func(v *board.View) { v.Archived = true }),
			},
			Messages: []*board.Message{
				delivered, message(2, working, "then update the changelog,\nand mention the "+controls+"new flag"), message(3, working, "run the link checker"), paused,
			},
		},
		screens: map[board.ViewID]protocol.Screen{asking: dialogScreen(), shell: shellScreen()},
	}
}

func dialogScreen() protocol.Screen {
	rows := make([]string, 40)
	copy(rows, []string{
		"\x1b[1m> fix the login redirect\x1b[0m", "", "\x1b[32m●\x1b[0m The redirect drops the query string (クエリ文字列). I'll run the tests first.", "",
		strings.Repeat("─", 120), " Bash command", "", "   npm test", "", " Do you want to proceed?", " \x1b[36m❯ 1. Yes\x1b[0m", "   2. No",
	})
	return protocol.Screen{Size: board.Size{Cols: 120, Rows: 40}, Rows: rows}
}

func shellScreen() protocol.Screen {
	var lines []string
	for i := range 200 {
		lines = append(lines, fmt.Sprintf("output %03d", i))
	}
	lines[20], lines[120] = "an \x1b[31mError\x1b[0m early on", strings.Repeat(".", 100)+" a far error"
	lines[150] = "the last error"
	lines[199] = "$"
	return protocol.Screen{
		Size: board.Size{Cols: 120, Rows: 40}, History: lines[:160], Rows: lines[160:],
		Cursor: protocol.Cursor{X: 2, Y: 39, Visible: true},
	}
}

// crowd is a board of n views in every group.
func crowd(n int) scene {
	kinds := []func(*board.View){asks, works("editing README.md"), replied("Fixed the race in the watcher."), ends(board.EndStopped, "")}
	var s scene
	for i := range n {
		name, dir := fmt.Sprintf("task-%d", i), fmt.Sprintf("/src/repo-%d", i%40)
		s.Views = append(s.Views, view(board.ViewID(i+1), name, dir, time.Duration(i)*7*time.Second, kinds[i%len(kinds)]))
	}
	return s
}
