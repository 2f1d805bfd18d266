package realagent

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"muster/board"
	"muster/coordinator/api"
	"muster/internal/testing/rig"
	"muster/internal/testing/rig/model"
)

func TestADeletedConversationNeedsThePerson(t *testing.T) {
	forEach(t, agents, func(t *testing.T, s *session) {
		before := s.startIdle("first")
		s.Must("stop", s.id)
		s.deleteConversation(before.Conversation)
		kept := s.send("carry on with that")
		gone := s.await(board.StateNeedsInput)
		rig.Expect(t, "reason", gone.Reason, board.ReasonConversation)
		rig.ExpectIn(t, "summary", gone.Summary, "muster resume --fresh "+s.id)
		rig.Expect(t, "stage", s.Message(s.id, kept).Stage, board.Queued)
		s.wantPrompts("first")

		s.Must("resume", "--fresh", s.id)
		s.Must("queue", "release", s.id)
		s.AwaitStage(s.id, kept, board.Confirmed)
		if after := s.await(board.StateIdle); after.Conversation == before.Conversation || s.lastRequest().Recalls("first") {
			t.Errorf("the conversation is still %s", after.Conversation)
		}
		s.wantPrompts("first", "carry on with that")
	})
}

// choose gives a command of the agent's own, and waits for what that shows.
func (s *session) choose(command, shows string) {
	s.T.Helper()
	s.typeText(command)
	s.pressFor(shows, "Enter")
}

func (s *session) pressFor(shows string, keys ...string) {
	s.T.Helper()
	s.press(keys...)
	s.AwaitScreen(s.id, shows)
}

// awaitLeft waits until the host has seen the choices, as it must before a crash.
func (s *session) awaitLeft(model, effort, mode string) {
	s.T.Helper()
	s.AwaitView(s.id, "left with "+model+" "+effort+" "+mode, func(v api.View) bool {
		return v.Model == model && v.Effort == effort && v.Mode == mode
	})
}

// comeBack has a follow-up answered, and returns what the model was asked.
func (s *session) comeBack(prompt string) model.Request {
	s.T.Helper()
	s.AwaitStage(s.id, s.send(prompt), board.Confirmed)
	s.await(board.StateIdle)
	return s.lastRequest()
}

// No prompt follows any of these choices, so no request or prompt hook tells of them.

func TestClaudeComesBackAsItWasLeft(t *testing.T) {
	forEach(t, []*realAgent{claude}, func(t *testing.T, s *session) {
		s.start("--model", claude.model, "--effort", "high", "first", "--", "--permission-mode", "acceptEdits")
		s.await(board.StateIdle)
		s.choose("/model opus", "Switch model?")
		s.pressFor("Set model to", "Enter")
		s.choose("/effort low", "Set effort level to")
		s.pressFor("plan mode on", "BTab")
		chosen := "opus"
		if s.without(claude, hooks) { // only an answer then names the model
			s.converse("and now")
			chosen = s.AwaitView(s.id, "left with opus", func(v api.View) bool { return strings.Contains(v.Model, chosen) }).Model
		}
		s.awaitLeft(chosen, "low", board.ModePlan)
		s.Reboot()
		claude.logIn(s.world) // as if another session had changed the saved defaults back

		request := s.comeBack("second")
		rig.ExpectIn(t, "model", request.Model, "opus")
		rig.Expect(t, "effort", request.Effort, "low")
		s.AwaitScreen(s.id, "plan mode on")
	})
}

func TestCodexComesBackAsItWasLeft(t *testing.T) {
	forEach(t, []*realAgent{codex}, func(t *testing.T, s *session) {
		s.start("--model", codex.model, "--effort", "high", "first", "--", "--yolo")
		s.await(board.StateIdle)
		s.choose("/permissions", "Update Model Permissions")
		sandbox := "`read-only`"
		if strings.Contains(s.AwaitScreen(s.id, "esc back"), "Read Only") {
			s.pressFor("requested: Read Only", "4")
		} else { // an older version does not offer that
			sandbox = "`workspace-write`"
			s.press("1")
			s.AwaitView(s.id, "the menu to close", func(v api.View) bool { return !strings.Contains(s.Must("peek", s.id), "esc back") })
		}
		s.choose("/model", codex.menuShows)
		s.pressFor("Select Reasoning Level", "Enter")
		s.pressFor("Model changed to", "s")
		left := s.AwaitView(s.id, "left with another model", func(v api.View) bool { return v.Model != codex.model })
		s.Kill(s.View(s.id).AgentPID)
		s.await(board.StateFailed)

		request := s.comeBack("second")
		rig.Expect(t, "model and effort", request.Model+" "+request.Effort, left.Model+" low")
		modes := strings.Split(request.Context, "`sandbox_mode` is ")
		if last := modes[len(modes)-1]; !strings.HasPrefix(last, sandbox) {
			t.Errorf("the sandbox is %.30s", last)
		}
	})
}

func TestPiComesBackAsItWasLeft(t *testing.T) {
	forEach(t, []*realAgent{pi}, func(t *testing.T, s *session) {
		s.start("--model", "scripted/scripted-model", "--effort", "low", "first")
		s.await(board.StateIdle)
		s.Must("send", s.id, "--command", "/model "+pi.model)
		s.AwaitScreen(s.id, "Model: other-model")
		s.press("BTab")
		s.awaitLeft(pi.model, "medium", "")
		s.Set("sessions.park_after", "1s")
		s.AwaitView(s.id, "parked", func(v api.View) bool { return v.Parked && v.AgentPID == 0 })
		s.Unset("sessions.park_after")

		rig.Expect(t, "model", s.comeBack("second").Model, "other-model")
		s.AwaitScreen(s.id, "other-model • medium")
	})
}

func (s *session) deleteConversation(id string) {
	s.T.Helper()
	short, _, _ := strings.Cut(id, "-")
	for _, files := range []string{
		".claude/projects/*/" + id + ".jsonl", ".codex/sessions/*/*/*/*" + id + ".jsonl", ".pi/agent/sessions/*/*" + id + ".jsonl",
		".gemini/tmp/*/chats/*" + short + ".jsonl", ".local/share/opencode/opencode*.db*",
	} {
		if found, _ := filepath.Glob(filepath.Join(s.UserHome, files)); found != nil {
			for _, file := range found {
				s.Check(os.Remove(file))
			}
			return
		}
	}
	s.T.Fatalf("%s is stored nowhere", id)
}
