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

// said returns the prompts in a view's transcript.
func (w world) said(view string) (prompts []string) {
	w.T.Helper()
	for _, e := range rig.JSON[api.Activity](w.Rig, "activity", view)[0].Entries {
		if e.Kind == board.EntryPrompt {
			prompts = append(prompts, e.Text)
		}
	}
	return prompts
}

func TestAForkGoesItsOwnWay(t *testing.T) {
	w := newWorld(t)
	view := w.Idle(rig.Claude, "--name", "login", "look around")
	fork := w.AwaitState(w.Must("fork", view, "--name", "other", "try tokens"), board.StateIdle)
	expect(w, "one conversation for both", fork.Conversation == w.View(view).Conversation, false)
	w.turn(view, "try cookies")

	// Resuming must not copy it again.
	w.Must("stop", "other")
	expect(w, "conversation", w.turn("other", "go on").Conversation, fork.Conversation)
	expect(w, "the original", w.said(view), []string{"look around", "try cookies"})
	expect(w, "the fork", w.said("other"), []string{"look around", "try tokens", "go on"})

	expect(w, "a default name", rig.JSON[api.View](w.Rig, "fork", view)[0].Name, "login-fork")
	w.refused(board.Invalid, "fork", w.Idle(rig.Generic))
	w.refused(board.Invalid, "fork", view, "--worktree")
	w.refused(board.NotFound, "fork", "v99")
}

func TestAForkOfAConversationThatHasNotBegunIsRefused(t *testing.T) {
	w := newWorld(t)
	w.expectIn(w.refused(board.Invalid, "fork", w.Idle(rig.Claude)), "no conversation")
}

func TestArchivingAnOriginalKeepsWhatItsForkBranchedFrom(t *testing.T) {
	w := inRepository(t)
	w.Script(script.Turn{Match: "write", Run: "echo 60 > limit.txt"})
	view := w.Idle(rig.Claude, "--worktree", "look around")
	fork := w.Must("fork", view, "--worktree", "--name", "second", "write it")
	w.AwaitState(fork, board.StateIdle)
	w.Must("archive", view)
	w.expectIn(w.Must("activity", view), "from which second has branched")
	w.expectIn(w.Must("diff", fork), "+60")

	w.Must("merge", fork)
	w.Must("unarchive", view)
	w.Must("merge", view)
	expect(w, "after both merges", w.Read("limit.txt"), "60\n")
}

func TestAForkInAWorktree(t *testing.T) {
	w := inRepository(t)
	w.Script(script.Turn{Match: "write", Run: "echo 60 > limit.txt"})
	view := w.Idle(rig.Claude, "look around")
	fork := w.Must("fork", view, "--worktree", "write it")
	w.AwaitState(fork, board.StateIdle)
	expect(w, "the fork", w.said(fork), []string{"look around", "write it"})
	expect(w, "the person's checkout", w.Read("limit.txt"), "")
	w.Must("merge", fork)
	expect(w, "after the merge", w.Read("limit.txt"), "60\n")
}

// outside has a conversation without muster, and returns its id.
func (w world) outside(id, dir, prompt string) string {
	w.T.Helper()
	settings := filepath.Join(w.Root, "settings.json")
	w.Check(os.WriteFile(settings, []byte("{}"), 0o600))
	cmd := w.Program(rig.Standin(), "--settings", settings, "--session-id", id)
	cmd.Dir = dir
	terminal := w.TerminalFor(cmd, 80, 24)
	terminal.AwaitText("The stand-in is ready.")
	terminal.Paste(prompt)
	terminal.Press("Enter")
	terminal.AwaitText(script.DefaultReply)
	terminal.Kill()
	return id
}

func TestAdoptTakesUpAConversationInItsOwnDirectory(t *testing.T) {
	w := newWorld(t)
	expect(w, "none yet", w.Must("adopt", "--json"), "[]")
	dir := w.Mkdir("elsewhere")
	login, gone := w.outside("abc-1", dir, "Fix the login bug"), w.outside("abc-2", w.Mkdir("gone"), "Tidy up")
	w.Check(os.Remove(w.Mkdir("gone")))
	w.expectIn(w.Must("adopt"), login, dir, "Fix the login bug")
	expect(w, "another agent's", w.Must("adopt", "--agent", "codex", "--json"), "[]")
	w.refused(board.Invalid, "adopt", "--agent", rig.Generic)
	w.refused(board.Invalid, "adopt", "abc")
	w.refused(board.NotFound, "adopt", "xyz")
	w.expectIn(w.refused(board.Invalid, "adopt", gone), "does not exist")

	view := w.turn(w.Must("adopt", login), "go on")
	expect(w, "the view", []string{view.Name, view.Dir, view.Conversation}, []string{"fix-login-bug", dir, login})
	expect(w, "its prompts", w.said(view.Name), []string{"Fix the login bug", "go on"})
	expect(w, "still listed", strings.Contains(w.Must("adopt"), login), false)
	w.expectIn(w.refused(board.Invalid, "adopt", login), "fork it instead")
}

func TestAdoptAsksOnATerminal(t *testing.T) {
	w := newWorld(t)
	id := w.outside("abc-1", w.Dir, "Fix the login bug")
	for _, try := range []struct {
		answer      string
		exit, views int
	}{{"", 0, 0}, {"2", 1, 0}, {"1", 0, 1}} {
		terminal := w.Terminal(120, 24, "adopt")
		terminal.AwaitText("Fix the login bug", "Adopt which?")
		terminal.Type(try.answer + "\r")
		expect(w, "exit after "+try.answer, terminal.Exit(), try.exit)
		expect(w, "views after "+try.answer, len(w.Views()), try.views)
	}
	expect(w, "conversation", w.AwaitState("v1", board.StateIdle).Conversation, id)
}

func TestActivityIsReadFromTheTranscript(t *testing.T) {
	w := newWorld(t)
	view := w.Idle(rig.Claude, "fix #12")
	transcripts, _ := filepath.Glob(w.UserHome + "/.claude/projects/*/*.jsonl")
	file, err := os.OpenFile(transcripts[0], os.O_WRONLY|os.O_APPEND, 0)
	w.Check(err)
	defer file.Close()
	_, err = file.WriteString(strings.NewReplacer("\n\t", "").Replace(`{"type":"assistant","message":{"id":"r","usage":{"input_tokens":7,"output_tokens":3},"content":[
	{"type":"tool_use","id":"a","name":"Bash","input":{"command":"make"}},
	{"type":"tool_use","id":"b","name":"Edit","input":{"file_path":"/api/a.go"}},
	{"type":"text","text":"Done.\u001b]0;title\u0007"}]}}
{"type":"user","message":{"content":[
	{"type":"tool_result","tool_use_id":"a","is_error":true,"content":"Exit code 2"},
	{"type":"tool_result","tool_use_id":"b"}]}}
`))
	w.Check(err)
	w.expectIn(w.Must("activity", view), "> fix #12\n", "$ make  failed: exit 2\n", "edit /api/a.go  ok\n", "\nDone.\n",
		"files       /api/a.go", "references  #12", "7 in, 0 cached, 3 out")
}
