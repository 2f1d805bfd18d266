package realagent

import (
	"net/http"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"muster/board"
	"muster/coordinator/api"
	"muster/internal/testing/rig/model"
)

func (s *session) awaitPaused(message string) {
	s.T.Helper()
	s.AwaitView(s.id, "idle, with a paused message", func(v api.View) bool { return v.State == board.StateIdle && v.Paused == 1 })
	s.wantWaiting(message, "paused")
	s.Must("queue", "drop", message)
}

// openDialog has the agent ask about a command, with a follow-up queued behind that turn.
func (s *session) openDialog(prompt string) (queued string) {
	s.T.Helper()
	s.model.On(prompt, model.Escalate("touch made"), model.Say("Not made."))
	s.send(prompt)
	s.AwaitView(s.id, "asking", func(v api.View) bool { return v.Reason == board.ReasonPermission })
	queued = s.send("commit and push")
	s.AwaitScreen(s.id, s.agent.dialogShows)
	s.wantWaiting(queued, "a dialog is open") // agents ignore keys in a dialog's first moment
	return queued
}

// One session goes through every state, with no status reports, and in Codex no hooks either.
func TestWithoutASource(t *testing.T) {
	forEach(t, []*realAgent{claude, codex}, func(t *testing.T, s *session) {
		s.turnOff(s.agent, statusReports)
		if s.agent == codex {
			s.turnOff(codex, hooks)
		}
		s.startIdle("first")
		v := s.View(s.id)
		if v.Reply != model.DefaultReply || v.Conversation == "" {
			t.Errorf("the reply is %q, in the conversation %q", v.Reply, v.Conversation)
		}
		s.wantSources(v.StateSource, v.Degraded)

		push := s.openDialog("make the file")
		s.press(s.agent.refuse...)
		s.awaitPaused(push)

		s.model.On("stream", model.Say("Half of a reply\n\n").Until(model.NewBarrier()))
		s.send("stream")
		s.AwaitScreen(s.id, "Half of a reply")
		push = s.send("commit and push")
		s.wantWaiting(push, "a turn is running")
		s.press("Escape")
		s.awaitPaused(push)

		s.model.On("last", model.Fail(http.StatusUnauthorized, "the key is revoked"))
		s.send("last")
		if v := s.await(board.StateFailed); v.Reason != board.Reason(board.FailureAuth) {
			t.Errorf("the row says %s: %q", v.Reason, v.Summary)
		}
		s.wantPrompts("first", "make the file", "stream", "last")
	})
}

func TestARefusalPausesTheQueue(t *testing.T) {
	forEach(t, agents, func(t *testing.T, s *session) {
		s.start()
		for _, keys := range [][]string{s.agent.refuse, {"Escape"}} {
			push := s.openDialog("make the file for " + keys[0])
			s.press(keys...)
			s.awaitPaused(push)
		}
		if s.agent == claude { // with a word for the model, after which the turn goes on
			push := s.openDialog("make the file once more")
			s.press("Up", "Tab")
			s.AwaitScreen(s.id, "No, and tell Claude")
			s.typeText("not that one")
			s.press("Enter")
			s.awaitPaused(push)
		}
		if s.exists("made") || s.lastRequest().Recalls("commit and push") {
			t.Errorf("the model has seen %q", s.model.Prompts())
		}
	})
}

func TestBackgroundWorkIsNoTurn(t *testing.T) {
	forEach(t, []*realAgent{claude, codex}, func(t *testing.T, s *session) {
		const server = "until test -e enough; do sleep 0.2; done"
		start := model.Call("Bash", `{"command":"`+server+`","description":"dev server","run_in_background":true}`)
		args, name := []string{"serve", "--", "--allowedTools=Bash"}, "shell"
		if s.agent == codex {
			start, args, name = model.Call("exec_command", `{"cmd":"`+server+`","yield_time_ms":250}`), args[:1], "terminal"
		}
		if !s.without(s.agent, hooks) {
			name = server
		}
		s.model.On("serve", start, model.Say("Serving."))
		s.Set("sessions.park_after", "1s")
		s.start(args...)
		s.AwaitView(s.id, "idle, naming the work", func(v api.View) bool {
			return v.State == board.StateIdle && strings.Contains(v.Background, name) && strings.Contains(v.Summary, name)
		})
		s.converse("and this")
		s.Stays(1500*time.Millisecond, "it is not parked", func() bool { v := s.View(s.id); return !v.Parked && v.Background != "" })

		s.write(filepath.Join(s.Dir, "enough"), "") // which wakes Claude Code for a turn of its own
		v := s.AwaitView(s.id, "parked", func(v api.View) bool { return v.Parked })
		if v.Background != "" || v.Instance != 1 || s.agent == claude && !strings.Contains(string(s.lastRequest().Body), "task-notification") {
			t.Errorf("session %d runs %q, and the model has seen %.60q", v.Instance, v.Background, s.model.Prompts())
		}
	})
}

func TestAScheduledPromptKeepsTheSession(t *testing.T) {
	forEach(t, []*realAgent{claude}, func(_ *testing.T, s *session) {
		s.needs(hooks)
		s.model.On("remind me", model.Call("CronCreate", `{"cron":"7 3 1 4 *","prompt":"look at the build"}`), model.Say("Scheduled."))
		s.Set("sessions.park_after", "1s")
		s.start("remind me")
		s.AwaitView(s.id, "naming the prompt", func(v api.View) bool { return strings.Contains(v.Background, "look at the build") })
		s.Stays(2*time.Second, "it is not parked", func() bool { return !s.View(s.id).Parked })
	})
}

func TestCtrlZCarriesOn(t *testing.T) {
	forEach(t, []*realAgent{claude, pi}, func(_ *testing.T, s *session) {
		s.startIdle("first")
		s.press("C-z")
		s.converse("second")
		s.wantPrompts("first", "second")
	})
}

// Claude Code says that it is ready, and then offers its auto mode. Codex asks about the project's hooks.
func TestASecondStartUpDialogHoldsTheFirstPrompt(t *testing.T) {
	forEach(t, []*realAgent{claude, codex}, func(_ *testing.T, s *session) {
		s.agent.distrust(s.world)
		seconds := []string{"MCP server", "auto mode"}
		if s.agent == claude {
			s.writeHome(".claude.json", `{"hasCompletedOnboarding":true}`)
			s.write(filepath.Join(s.Dir, ".mcp.json"), `{"mcpServers":{"one":{"command":"true"}}}`)
			if !s.reportsStatus() { // a version from before that offer
				seconds = seconds[:1]
			}
		} else {
			s.needs(hooks)
			seconds = []string{"Hooks need review"}
			s.write(filepath.Join(s.Dir, ".codex", "hooks.json"), `{"hooks":{"Stop":[{"hooks":[{"type":"command","command":"true"}]}]}}`)
		}
		s.start("first")
		first, keys := s.Queue(s.id)[0].ID.String(), s.agent.trust
		for _, shown := range append([]string{"rust"}, seconds...) {
			s.AwaitScreen(s.id, shown)
			s.await(board.StateNeedsInput)
			s.wantWaiting(first, "is open")
			s.press(keys...)
			keys = []string{"Escape"}
		}
		s.AwaitStage(s.id, first, board.Confirmed)
		s.await(board.StateIdle)
		s.wantPrompts("first")
	})
}

func TestAnUnreportedDialogNeedsThePerson(t *testing.T) {
	forEach(t, []*realAgent{claude}, func(t *testing.T, s *session) {
		s.start("--model", "sonnet", "first")
		s.await(board.StateIdle)
		s.send("/model opus", "--command")
		v := s.await(board.StateNeedsInput)
		if !strings.Contains(v.Summary, "Switch model?") || v.StateSource != board.FromScreen {
			t.Errorf("the row says %q, by %s", v.Summary, v.StateSource)
		}
		s.press("Escape")
		s.converse("second")
	})
}

func TestCodexKeepsTheMainConversation(t *testing.T) {
	forEach(t, []*realAgent{codex}, func(t *testing.T, s *session) {
		main := s.startIdle("first").Conversation
		s.model.On("by the way", model.Say("An aside."))
		s.send("/side by the way", "--command")
		s.AwaitScreen(s.id, "An aside.")
		second := s.send("second")
		s.wantWaiting(second, "is open")
		if v := s.View(s.id); v.Conversation != main || v.Reply == "An aside." {
			t.Errorf("%s has become %s, with the reply %q", main, v.Conversation, v.Reply)
		}
		s.press("C-_") // which is ctrl+/
		s.AwaitStage(s.id, second, board.Confirmed)
		if v := s.await(board.StateIdle); v.Conversation != main || s.lastRequest().Recalls("by the way") {
			t.Errorf("the follow-up went to %s, after %.40q", v.Conversation, s.lastRequest().Prompts)
		}
	})
}

func TestInterruptInVimMode(t *testing.T) {
	forEach(t, []*realAgent{claude, codex}, func(_ *testing.T, s *session) {
		if s.agent == claude {
			s.write(filepath.Join(s.UserHome, ".claude.json"), `{"editorMode":"vim",`+s.readHome(".claude.json")[1:])
		} else {
			s.write(filepath.Join(s.UserHome, codex.settings), "tui.vim_mode_default = true\n"+s.readHome(codex.settings))
		}
		s.start()
		s.await(board.StateIdle)
		for i, prompt := range []string{"in one mode", "in the other"} {
			if i > 0 {
				s.press("Escape")
			}
			barrier := s.hold(prompt)
			s.AwaitStage(s.id, s.send(prompt), board.Confirmed)
			s.awaitModel(barrier)
			s.Must("interrupt", s.id)
			s.await(board.StateIdle)
		}
		s.converse("last")
		s.wantPrompts("in one mode", "in the other", "last")
	})
}
