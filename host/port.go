package host

import (
	"fmt"
	"log/slog"
	"os"
	"slices"
	"strings"
	"syscall"
	"time"

	"muster/board"
	"muster/host/agent"
	"muster/host/delivery"
	"muster/host/vt"
	"muster/internal/crash"
	"muster/internal/proc"
)

// The session is its machine's [delivery.Port]. All of this runs under the mutex.

func (s *session) Commit(r board.Record) error {
	s.noteBaseline()
	if err := s.journal.Commit(r); err != nil {
		return fmt.Errorf("the session's journal cannot be written: %w", err)
	}
	s.control.notify()
	return nil
}

func (s *session) Append(r board.Record) {
	defer s.control.notify()
	switch r.Kind {
	case board.RecordProgress:
		s.control.progress = r
		return
	case board.RecordTurnEnded:
		s.control.progress = board.Record{}
		s.noteLeft()
	case board.RecordStatus:
		if r.Status.Activity == board.ActivityWorking {
			s.noteBaseline()
		} else {
			s.saveScreenSoon()
		}
	default:
	}
	if err := s.journal.Append(r); err != nil {
		slog.Error("cannot write the journal", "error", err)
	}
}

func (s *session) Look() (look delivery.Look) {
	defer s.surviveEmulator()
	term := s.screen.term
	cursor := term.Cursor()
	look.Prompt = delivery.Prompt{Line: term.Line(cursor.Y), Column: cursor.X}
	if !term.Modes().Synchronized {
		look.Box = s.adapter.Box(term)
	}
	if look.Box != agent.BoxUnknown || !s.machine.Traits.Boxed {
		look.Signs = s.adapter.Signs(term)
	}
	return look
}

func (s *session) JobRunning() bool {
	group := s.pty.foreground()
	return group != 0 && group != s.program.PID
}

func (s *session) Suspended() bool { return proc.Suspended(s.program.PID) }

func (s *session) Continue() {
	if group := s.pty.foreground(); group != 0 {
		_ = syscall.Kill(-group, syscall.SIGCONT) // it may just have ended
	}
}

// noteBaseline remembers the helpers that an agent starts for itself, such as
// MCP servers, so that they are not taken for work in the background.
func (s *session) noteBaseline() {
	if s.baseline == nil && s.launch.Program.Resumes {
		s.baseline = append(s.family(), s.program)
	}
}

func (s *session) family() []board.Process { return proc.Family(s.home.Marker(s.id), s.program) }

func (s *session) Background() bool {
	if s.launch.Program.Plain() { // such as a shell's suspended editor
		return slices.ContainsFunc(s.family(), func(p board.Process) bool { return p.PID != s.program.PID })
	}
	return s.baseline != nil && slices.ContainsFunc(s.family(), func(p board.Process) bool { return !slices.Contains(s.baseline, p) })
}

func (s *session) Mark(c board.Conversation) board.TranscriptMark {
	mark := board.TranscriptMark{Transcript: c.Transcript}
	if info, err := os.Stat(c.Transcript); err == nil {
		mark.Offset = info.Size()
	}
	return mark
}

func (s *session) Stored(mark board.TranscriptMark, now board.Conversation, text string) bool {
	found, _ := agent.Stored(s.adapter, mark, now, text) // one that cannot be read proves nothing
	return found
}

func (s *session) Recount(q agent.Inquiry) agent.Account { return agent.Recount(s.adapter, q) }

func (s *session) Fits(text string) error {
	if len(text) <= maxCanonicalLine || !s.pty.canonical() {
		return nil
	}
	for line := range strings.SplitSeq(text, "\n") {
		if len(line) > maxCanonicalLine {
			return fmt.Errorf("the program reads lines of at most %d bytes, and this has one of %d", maxCanonicalLine, len(line))
		}
	}
	return nil
}

func (s *session) keyboard() keyboard {
	return keyboard{pty: s.pty.stream, pastes: s.screen.term.Modes().BracketedPaste, look: func(read func(*vt.Terminal)) {
		s.mu.Lock()
		defer s.mu.Unlock()
		defer s.surviveEmulator()
		s.rest.stir(time.Now())
		read(s.screen.term)
	}}
}

func (s *session) Submit(message agent.Input) {
	k := s.keyboard()
	s.input.add(write{run: func() {
		crash.At(crash.BeforeWrite)
		err := s.adapter.Submit(k, message)
		crash.At(crash.AfterWrite)
		s.do(func(now time.Time) { s.machine.Written(now, err) })
	}})
}

func (s *session) PressEnter() { s.input.add(write{raw: []byte("\r")}) }

func (s *session) Interrupt() {
	k := s.keyboard()
	s.input.add(write{run: func() {
		if err := s.adapter.Interrupt(k); err != nil {
			slog.Warn("cannot interrupt", "error", err)
		}
	}})
}

// Stop may also be called without the mutex.
func (s *session) Stop(ending board.Ending) {
	select {
	case s.stopping <- ending:
	default:
	}
}
