package host

import (
	"errors"
	"strings"
	"time"

	"muster/board"
	"muster/host/agent"
	"muster/host/protocol"
)

// echoRecheck is the pause between looks for the echo of a key.
const echoRecheck = 5 * time.Millisecond

// answerDialog returns once the answer has been typed, or cannot be.
func (s *session) answerDialog(request protocol.Request) *board.Refusal {
	if request.Source != board.SourceUser {
		return errPersonOnly
	}
	result := make(chan error, 1)
	s.do(func(now time.Time) { s.machine.Answer(now, request.Choice, func(err error) { result <- err }) })
	refusal, _ := errors.AsType[*board.Refusal](<-result)
	return refusal
}

func (s *session) awaitEcho() {
	for waits := true; ; time.Sleep(echoRecheck) {
		if s.do(func(now time.Time) { waits = s.machine.AwaitsEcho(now) }); !waits {
			return
		}
	}
}

func (s *session) Dialog(reported agent.State) agent.Dialog {
	defer s.surviveEmulator()
	return s.adapter.Dialog(s.screen.term, reported)
}

func (s *session) Press(text, key string) {
	if !s.screen.term.Modes().BracketedPaste { // a line break would be Enter, and leave the rest to the next dialog
		text = strings.Join(strings.Fields(text), " ")
	}
	typed := []string{s.encode(protocol.Key{Name: key})}
	if text != "" { // Gemini CLI takes an Enter that comes with a paste for a new line
		typed = []string{s.encode(protocol.Key{Paste: text}), typed[0]}
	}
	s.input.add(write{run: func() { _ = agent.TypeApart(keyboard{pty: s.input.pty}, typed...) }}) // fails only once the program has gone
}
