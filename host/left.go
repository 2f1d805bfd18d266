package host

import (
	"errors"
	"log/slog"
	"time"

	"muster/board"
	"muster/host/agent"
	"muster/internal/home"
)

// leftDelay is how long after something has happened the agent's choices are looked at.
const leftDelay = 200 * time.Millisecond

// noteLeftSoon and noteLeft run under the mutex.
func (s *session) noteLeftSoon() {
	if s.leftDue || !s.launch.Program.Builtin() {
		return
	}
	s.leftDue = true
	time.AfterFunc(leftDelay, func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.leftDue = false
		s.noteLeft()
	})
}

// noteLeft journals what has changed of how the next session is to begin.
func (s *session) noteLeft() {
	if s.hasEnded() || !s.launch.Program.Builtin() {
		return
	}
	defer s.surviveEmulator()
	left := s.launch.Left
	if keeper, ok := s.adapter.(agent.Keeper); ok {
		news := keeper.Left(s.screen.term)
		if s.launch.Program.Access == board.AccessRead {
			news.Mode = "" // which is muster's, and must not outlast the session
		}
		left = left.With(news)
	}
	if c := s.machine.Conversation; c.ID != left.Stored {
		if found, _ := s.adapter.Holds(c.Transcript, 0, ""); found { // one that cannot be read proves nothing
			left.Stored = c.ID
		}
	}
	if left == s.launch.Left {
		return
	}
	if err := s.journal.Commit(board.Record{Kind: board.RecordLeft, At: time.Now(), Left: left}); err != nil {
		slog.Error("cannot write the journal", "error", err)
		return
	}
	s.launch.Left = left
	s.control.notify()
}

// forgot reports whether the program has ended because it could not find the conversation.
func (s *session) forgot(ending board.Ending) bool {
	defer s.surviveEmulator()
	forgetter, ok := s.adapter.(agent.Forgetter)
	return ok && ending == board.EndCrashed && s.launch.Conversation.ID != "" && forgetter.Forgot(s.screen.term)
}

// unstarted is the last record of a session whose program could not be started.
func (s *session) unstarted(cause error) board.Record {
	last := board.Record{Kind: board.RecordExited, At: time.Now(), Ending: board.EndUnborn, Text: cause.Error()}
	if errors.Is(cause, agent.ErrGone) {
		last.Ending = board.EndForgotten
		last.Text += ": begin a new one with `muster resume --fresh " + s.id.View.String() + "`"
		if transcript := s.launch.Conversation.Transcript; transcript != "" {
			last.Text += ", or restore " + home.Abbreviate(transcript)
		}
	}
	return last
}
