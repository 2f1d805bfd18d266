package realagent

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"muster/board"
	"muster/coordinator/api"
	"muster/host/agent"
	"muster/internal/testing/rig/model"
)

func TestFirstPrompt(t *testing.T) {
	var prose strings.Builder
	for i := range 200 {
		fmt.Fprintf(&prose, "Step %d of a long reply is %x.\n", i, i*i*i)
	}
	reply := prose.String() + "```json\n{\"outcome\":\"success\"}\n```"
	forEach(t, agents, func(t *testing.T, s *session) {
		s.model.On("say hello", model.Say(reply))
		s.start("say hello")
		s.await(board.StateIdle)

		s.wantPrompts("say hello")
		s.wantAllConfirmed()
		v := s.View(s.id)
		if v.Reply != reply {
			t.Errorf("the reply is %d bytes, ending %q; want %d", len(v.Reply), board.Tail(v.Reply, 60), len(reply))
		}
		if v.Conversation == "" {
			t.Error("the conversation is not known")
		}
		s.wantSources(v.StateSource, v.Degraded)
		if s.without(s.agent, hooks) {
			return
		}

		s.Await("the person's own hook", func() bool { _, err := os.Stat(filepath.Join(s.UserHome, ownHookFile)); return err == nil })
		settings, err := os.ReadFile(filepath.Join(s.UserHome, s.agent.settings))
		s.Check(err)
		if strings.Contains(string(settings), s.Home.Dir) {
			t.Errorf("muster has found its way into the person's settings:\n%s", settings)
		}
	})
}

func TestOrderedQueue(t *testing.T) {
	forEach(t, agents, func(t *testing.T, s *session) {
		barrier := s.startHeld("first")
		second := s.send("second")
		s.send("third")
		s.send("third")
		s.wantWaiting(second, "a turn is running")
		if v := s.View(s.id); v.State != board.StateWorking {
			t.Errorf("a silent turn is %s", v.State)
		}

		barrier.Release()
		s.await(board.StateIdle)
		s.wantPrompts("first", "second", "third", "third")
		s.wantAllConfirmed()
	})
}

// asSent undoes the changes by which adapters keep a text from acting.
var asSent = strings.NewReplacer("Message: ", "", `\@`, "@", "␛", "\x1b", "␃", "\x03")

func TestAwkwardTexts(t *testing.T) {
	var long strings.Builder
	for i := 0; long.Len() < 20<<10; i++ {
		fmt.Fprintf(&long, "line %d\thas a tab, 日本語 and 😀, and runs on for a while\r\n\r\n/help\n!touch ran\n", i)
	}
	const gif = "GIF89a\x01\x00\x01\x00\x80\x00\x00\x00\x00\x00\xff\xff\xff,\x00\x00\x00\x00\x01\x00\x01\x00\x00\x02\x02D\x01\x00;"
	forEach(t, agents, func(t *testing.T, s *session) {
		image := filepath.Join(s.Dir, "dot.gif")
		s.write(image, gif)
		s.write(filepath.Join(s.Dir, "notes.txt"), "notes")
		texts := []string{
			long.String(), "a\x1b[201~b\r!touch ran\x03c",
			`ends in \`, "ends in $", "ends in @no", "ends in @notes.txt", "ask me@note now",
			"!touch ran", "\n!touch ran", "\u00a0!touch ran", "/model", "\u00a0/model",
			"/etc/hosts is a path", "exit", "?", image,
		}
		s.start()
		var messages []string
		for _, text := range texts {
			messages = append(messages, s.send(text))
		}
		for _, message := range messages { // one wait would not last through so many turns on a busy machine
			s.AwaitStage(s.id, message, board.Confirmed)
		}
		s.await(board.StateIdle)

		got := s.model.Prompts()
		if !slices.EqualFunc(got, texts, func(seen, sent string) bool { return sameWords(asSent.Replace(seen), sent) }) {
			t.Errorf("the model has seen %.60q\nwant %.60q", got, texts)
		}
		s.wantAllConfirmed()
		if s.exists("ran") {
			t.Error("a text was run as a command")
		}
	})
}

// A message of many lines cannot go in many pastes.
func TestVeryLongText(t *testing.T) {
	text := strings.Repeat("one of very many lines, as in a log that someone has piped in\n", 3500) + "the end"
	forEach(t, agents, func(t *testing.T, s *session) {
		s.start()
		s.send(text)
		s.await(board.StateIdle)
		if got := s.model.Prompts(); len(got) != 1 || !agent.Echoes(got[0], text) {
			t.Errorf("the model has seen %.100q", got)
		}
		s.wantAllConfirmed()
	})
}

func TestShellCommand(t *testing.T) {
	forEach(t, agents, func(t *testing.T, s *session) {
		s.startIdle("first")
		s.send("!touch ran", "--command")
		s.Await("the command to run", func() bool { return s.exists("ran") })
		s.AwaitStage(s.id, s.send("second"), board.Confirmed)
	})
}

func TestDialogHoldsTheQueue(t *testing.T) {
	forEach(t, agents, func(t *testing.T, s *session) {
		s.model.On("make the file", model.Escalate("touch made"), model.Say("Made."))
		s.start("make the file")
		s.AwaitView(s.id, "asking about the command", func(v api.View) bool {
			return v.Reason == board.ReasonPermission && strings.Contains(v.Summary, "touch made")
		})
		s.wantWaiting(s.send("y"), "a dialog is open")
		if s.exists("made") {
			t.Fatal("the follow-up has answered the dialog")
		}

		s.AwaitScreen(s.id, s.agent.dialogShows)
		s.press("Enter")
		s.await(board.StateIdle)
		s.wantPrompts("make the file", "y")
		if !s.exists("made") {
			t.Error("the approved command has not run")
		}
	})
}

func TestQuestionHoldsTheQueue(t *testing.T) {
	// pi has no such tool, and Codex only in its plan mode.
	forEach(t, []*realAgent{claude, gemini, opencode}, func(t *testing.T, s *session) {
		s.model.On("ask me", model.Ask("Shall I go on?"))
		s.start("ask me")
		if v := s.await(board.StateNeedsInput); !strings.Contains(v.Summary, "Shall I go on?") || v.Reason != board.ReasonQuestion {
			t.Errorf("the row says %s: %q", v.Reason, v.Summary)
		}
		s.wantWaiting(s.send("not an answer"), "a dialog is open")
		s.press("Enter")
		s.await(board.StateIdle)
		s.wantPrompts("ask me", "not an answer")
	})
}

func TestDraftHoldsTheQueue(t *testing.T) {
	forEach(t, agents, func(_ *testing.T, s *session) {
		s.startIdle("first")
		s.typeText("half a sentence")
		s.wantWaiting(s.send("after the submit"), "draft")
		s.press("Enter")
		s.await(board.StateIdle)

		s.typeText("zq")
		s.wantWaiting(s.send("after the erasing"), "draft")
		s.press("BSpace", "BSpace")
		s.await(board.StateIdle)
		s.wantPrompts("first", "half a sentence", "after the submit", "after the erasing")
	})
}

func TestMenuHoldsTheQueue(t *testing.T) {
	forEach(t, agents, func(_ *testing.T, s *session) {
		s.startIdle("first")
		s.send(s.agent.menu, "--command")
		s.AwaitScreen(s.id, s.agent.menuShows)
		s.wantWaiting(s.send("after the menu"), "is open")
		s.press("Escape")
		s.await(board.StateIdle)

		// A key that leaves nothing in the box holds nothing up.
		s.press("BTab")
		s.send("after the key")
		s.await(board.StateIdle)
		s.wantPrompts("first", "after the menu", "after the key")
	})
}

func TestTrustDialogHoldsTheFirstPrompt(t *testing.T) {
	asking := slices.DeleteFunc(slices.Clone(agents), func(a *realAgent) bool { return a.distrust == nil })
	forEach(t, asking, func(_ *testing.T, s *session) {
		s.agent.distrust(s.world)
		s.Set("timing.draft_patience", "1s")
		s.start("first")
		s.AwaitScreen(s.id, "rust")
		s.await(board.StateNeedsInput)
		s.wantWaiting(s.Queue(s.id)[0].ID.String(), "is open")
		s.wantPrompts()

		s.press(s.agent.trust...)
		s.await(board.StateIdle)
		s.wantPrompts("first")
		s.wantAllConfirmed()
	})
}

func TestEscapePausesTheQueue(t *testing.T) {
	forEach(t, agents, func(_ *testing.T, s *session) {
		barrier := model.NewBarrier()
		s.model.On("first", model.Say("Half of a reply\n\n").Until(barrier))
		s.start("first")
		s.AwaitScreen(s.id, "Half of a reply")
		push := s.send("commit and push")
		for i := range s.agent.escapes {
			if i > 0 {
				s.AwaitScreen(s.id, "again to interrupt")
			}
			s.press("Escape")
		}
		s.await(board.StateIdle)
		s.wantWaiting(push, "paused")

		s.Must("queue", "release", s.id)
		s.await(board.StateIdle)
		s.wantPrompts("first", "commit and push")
	})
}

func TestInterrupt(t *testing.T) {
	forEach(t, agents, func(t *testing.T, s *session) {
		s.startHeld("first")
		push := s.send("commit and push")
		s.Must("interrupt", s.id)
		s.await(board.StateIdle)

		// A later message passes the paused one, and an urgent one cuts its turn short.
		barrier := s.hold("second")
		s.send("second")
		s.awaitModel(barrier)
		s.send("urgent", "--now")
		s.AwaitView(s.id, "only the paused message is left", func(v api.View) bool { return v.State == board.StateIdle && v.Queued == 1 })
		s.wantPrompts("first", "second", "urgent")
		if m := s.Message(s.id, push); !m.Paused {
			t.Errorf("the message behind the interrupt is %s, and not paused", m.Stage)
		}
	})
}
