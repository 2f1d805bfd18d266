package realagent

import (
	"net/http"
	"path"
	"strings"
	"testing"

	"muster/board"
	"muster/coordinator/api"
	"muster/internal/testing/rig/model"
)

func TestModelAndEffort(t *testing.T) {
	forEach(t, agents, func(t *testing.T, s *session) {
		args := []string{"--model", s.agent.model, "first"}
		if s.agent != gemini {
			args = append(args, "--effort", "low")
		}
		s.start(args...)
		s.await(board.StateIdle)
		got := s.lastRequest()
		if got.Model != path.Base(s.agent.model) || got.Effort != "low" && !s.agent.noEffort {
			t.Errorf("the agent asked for %q with effort %q", got.Model, got.Effort)
		}
	})
}

func TestRateLimitIsRetried(t *testing.T) {
	forEach(t, agents, func(t *testing.T, s *session) {
		// Gemini and opencode 1 retry by themselves. opencode gives up after six tries.
		failures := 2
		if s.agent == opencode && !s.isOpencode2() {
			failures *= 6
		}
		s.model.When(func(model.Request) bool { return true }, model.Say("Recovered.")).
			FailFirst(failures, http.StatusTooManyRequests, "slow down")
		s.start("first")
		s.AwaitView(s.id, "recovered", func(v api.View) bool { return v.State == board.StateIdle && v.Reply == "Recovered." })

		want := []string{"first"}
		for _, m := range s.Queue(s.id) {
			if m.Author == board.SourceSystem {
				want = append(want, m.Text)
			}
		}
		s.wantPrompts(want...)
		if len(want) != 3 && s.agent != gemini {
			t.Errorf("muster said continue %d times, want 2", len(want)-1)
		}
	})
}

func TestBadKeyGoesToThePerson(t *testing.T) {
	forEach(t, agents, func(t *testing.T, s *session) {
		s.model.On("first", model.Fail(http.StatusUnauthorized, "the key is revoked"))
		s.start("first")
		v := s.await(board.StateFailed)
		if v.Reason != board.Reason(board.FailureAuth) || !strings.Contains(v.Summary, "log in again") {
			t.Errorf("the row says %s: %q", v.Reason, v.Summary)
		}
		s.send("second")
		s.await(board.StateIdle)
		s.wantPrompts("first", "second")
	})
}

func TestKillAndResume(t *testing.T) {
	forEach(t, agents, func(t *testing.T, s *session) {
		before := s.startIdle("first")
		barrier := s.hold("second")
		second := s.send("second")
		s.awaitModel(barrier)
		s.AwaitStage(s.id, second, board.Confirmed)
		s.send("third")
		s.Stays(aWhile, "the turn runs while the agent stores its prompt", func() bool { return s.View(s.id).State == board.StateWorking })
		s.Kill(before.AgentPID)

		after := s.AwaitView(s.id, "resumed and drained", func(v api.View) bool {
			return v.Instance > before.Instance && v.State == board.StateIdle && v.Queued == 0
		})
		if after.Conversation != before.Conversation || !s.lastRequest().Recalls("first") {
			t.Errorf("the conversation %s came back as %s, with %q", before.Conversation, after.Conversation, s.lastRequest().Prompts)
		}
		got := s.model.Prompts()
		if len(got) != 4 || !strings.HasPrefix(got[2], "Continue") {
			t.Fatalf("the model has seen %q; want a continue after the second", got)
		}
		s.wantPrompts("first", "second", got[2], "third")
		s.wantAllConfirmed()
	})
}

func TestKillJustAfterTheFirstReceipt(t *testing.T) {
	forEach(t, agents, func(t *testing.T, s *session) {
		s.hold("first")
		s.start()
		pid := s.AwaitView(s.id, "started", func(v api.View) bool { return v.AgentPID != 0 }).AgentPID
		first := s.send("first", "--wait", string(board.Confirmed))
		s.Kill(pid)

		s.AwaitView(s.id, "resumed, or asking", func(v api.View) bool {
			return v.Reason == board.ReasonDelivery && v.State == board.StateNeedsInput || v.Instance > 1 && v.State == board.StateIdle && v.Queued == 0
		})
		if s.Message(s.id, first).Stage == board.Unknown {
			s.Must("queue", "drop", first)
		} else if !s.lastRequest().Recalls("first") {
			t.Errorf("the prompt counts as confirmed, but the conversation is %q", s.lastRequest().Prompts)
		}
		s.AwaitStage(s.id, s.send("second"), board.Confirmed)
	})
}

func TestClearThenParkAndResume(t *testing.T) {
	forEach(t, agents, func(t *testing.T, s *session) {
		old := s.startIdle("before the clear").Conversation
		s.send(s.agent.clear, "--command")
		s.send("after the clear")
		cleared := s.await(board.StateIdle).Conversation
		if cleared == old {
			t.Fatalf("the conversation is still %s", old)
		}

		s.Set("sessions.park_after", "1s")
		s.AwaitView(s.id, "parked", func(v api.View) bool { return v.Parked && v.AgentPID == 0 })
		s.Unset("sessions.park_after")
		s.send("after the parking")
		v, request := s.await(board.StateIdle), s.lastRequest()
		if v.Conversation != cleared || !request.Recalls("after the clear") || request.Recalls("before the clear") {
			t.Errorf("%s came back as %s, with %q", cleared, v.Conversation, request.Prompts)
		}
		s.wantPrompts("before the clear", "after the clear", "after the parking")
	})
}

func TestResumeBeforeAnyPrompt(t *testing.T) {
	forEach(t, agents, func(_ *testing.T, s *session) {
		s.start()
		s.await(board.StateIdle)
		s.Must("stop", s.id)
		s.await(board.StateStopped)
		s.send("first")
		s.await(board.StateIdle)
		s.wantPrompts("first")
	})
}

func TestThePersonsPromptLiftsDone(t *testing.T) {
	forEach(t, agents, func(_ *testing.T, s *session) {
		s.startIdle("first")
		s.Must("done", s.id)
		s.hold("one more thing")
		terminal := s.Terminal(120, 40, "attach", s.id)
		terminal.AwaitText(model.DefaultReply)
		terminal.Type("one more thing")
		terminal.AwaitText("one more thing")
		s.Stays(aWhile, "typing lifts nothing", func() bool { return s.View(s.id).State == board.StateDone })
		terminal.Press("Enter")
		s.await(board.StateWorking)
	})
}

// Without hooks, an agent still takes follow-ups and comes back after a stop.
func TestWithoutHooks(t *testing.T) {
	bareClaude, bareGemini := *claude, *gemini
	bareGemini.logIn = logInToGemini
	bareClaude.logIn = func(w *world) {
		claude.logIn(w)
		w.writeHome(claude.settings, `{"disableAllHooks":true,"permissions":{"defaultMode":"default"}}`)
	}
	forEach(t, []*realAgent{&bareClaude, &bareGemini}, func(t *testing.T, s *session) {
		// A turn that ends within one frame goes unreported, so each of these lasts.
		lasting := func(prompt string) {
			barrier := s.hold(prompt)
			s.AwaitStage(s.id, s.send(prompt), board.Confirmed)
			s.awaitModel(barrier)
			s.Stays(aWhile, "the turn runs while the agent stores its prompt", func() bool { return s.View(s.id).State == board.StateWorking })
			barrier.Release()
		}
		s.start()
		lasting("first")
		lasting("second")
		if v := s.await(board.StateIdle); s.agent == &bareClaude && v.Degraded == "" {
			t.Error("the row does not say that hooks are silent")
		}
		s.Must("stop", s.id)
		s.await(board.StateStopped)
		lasting("third")
		s.await(board.StateIdle)
		s.wantPrompts("first", "second", "third")
		s.wantAllConfirmed()
		if !s.lastRequest().Recalls("first") {
			t.Error("the conversation has not come back")
		}
	})
}

func TestClaudeKeepsThePersonsSettingsFlag(t *testing.T) {
	forEach(t, []*realAgent{claude}, func(t *testing.T, s *session) {
		s.start("first", "--", "--settings", `{"model":"`+claude.model+`"}`)
		s.await(board.StateIdle)
		if got, reply := s.lastRequest().Model, s.View(s.id).Reply; got != claude.model || reply != model.DefaultReply {
			t.Errorf("the model is %q, and the hooks gave the reply %q", got, reply)
		}
	})
}

func TestRebootKeepsTheConversation(t *testing.T) {
	forEach(t, agents, func(t *testing.T, s *session) {
		before := s.startIdle("first")
		s.Reboot()
		s.send("second")
		if after := s.await(board.StateIdle); after.Conversation != before.Conversation || !s.lastRequest().Recalls("first") {
			t.Errorf("the conversation %s came back as %s, with %q", before.Conversation, after.Conversation, s.lastRequest().Prompts)
		}
		s.wantPrompts("first", "second")
	})
}
