package realagent

import (
	"testing"

	"muster/board"
	"muster/internal/testing/rig"
	"muster/internal/testing/rig/model"
)

const task = "fix the login bug"

// openBoard starts a session from an empty board, as a newcomer would.
func (s *session) openBoard() *rig.Terminal {
	s.T.Helper()
	screen := s.Terminal(160, 45)
	screen.AwaitText("n new")
	screen.Press("n")
	screen.AwaitText("enter start", s.agent.name)
	screen.Type(task)
	screen.Press("Enter")
	s.Await("the view", func() bool { return len(s.Views()) == 1 })
	s.id = s.Views()[0].ID.String()
	return screen
}

// followUp queues a text through the composer, and returns the message's id.
func (s *session) followUp(screen *rig.Terminal, text string) string {
	s.T.Helper()
	before := len(s.Queue(s.id))
	screen.AwaitText("space follow-up")
	screen.Press("Space")
	screen.AwaitText("enter queue")
	screen.Type(text)
	screen.Press("Enter")
	s.Await("the follow-up", func() bool { return len(s.Queue(s.id)) > before })
	return s.Queue(s.id)[before].ID.String()
}

func TestNewcomersWalk(t *testing.T) {
	forEach(t, []*realAgent{claude}, func(t *testing.T, s *session) {
		barrier := model.NewBarrier()
		s.model.On(task, model.Say("Reading the login code.\n\n").Until(barrier))
		s.model.On("then the changelog", model.Say("All three are finished."))

		screen := s.openBoard()
		screen.AwaitText("WORKING", "Reading the login code.") // live, in the side pane
		s.followUp(screen, "add a test")
		s.followUp(screen, "then the changelog")

		screen.AwaitText("enter attach")
		screen.Press("Enter")
		screen.AwaitGone("WORKING")
		screen.AwaitText("Claude Code", "Reading the login code.")
		screen.Press("C-q")
		screen.AwaitText("WORKING")
		screen.Press("q")
		if code := screen.Exit(); code != 0 {
			t.Fatalf("the board exited with %d", code)
		}
		s.wantPrompts(task)

		barrier.Release()
		s.await(board.StateIdle)
		screen = s.Terminal(160, 45)
		screen.AwaitText("IDLE", "All three are finished.")
		screen.Press("d")
		screen.AwaitText("DONE")
		s.await(board.StateDone)
		s.wantPrompts(task, "add a test", "then the changelog")
		s.wantAllConfirmed()
	})
}

func TestTheBoardSaysWhyAFollowUpWaits(t *testing.T) {
	forEach(t, []*realAgent{claude}, func(t *testing.T, s *session) {
		s.model.On(task, model.Shell("touch made"), model.Say("Made the file."))
		screen := s.openBoard()
		screen.AwaitText("NEEDS YOU", "Do you want to proceed?")
		s.wantWaiting(s.followUp(screen, "behind the dialog"), "a dialog is open")
		screen.AwaitText("a dialog is open")
		if s.exists("made") {
			t.Fatal("the follow-up has answered the dialog")
		}

		screen.Press("i")
		screen.AwaitText("back to the board")
		screen.Press("Enter")
		s.await(board.StateIdle)

		screen.AwaitText("IDLE", "enter attach")
		screen.Press("Enter")
		screen.AwaitGone("IDLE")
		screen.AwaitText("Made the file.")
		screen.Type("half a sentence")
		screen.AwaitText("half a sentence")
		screen.Press("C-q")
		s.wantWaiting(s.followUp(screen, "behind the draft"), "draft")
		screen.AwaitText("there may be a draft")

		s.press("C-u")
		s.await(board.StateIdle)
		s.wantPrompts(task, "behind the dialog", "behind the draft")
	})
}
