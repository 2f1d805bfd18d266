package host

import (
	"strings"
	"time"

	"muster/board"
	"muster/host/agent"
	"muster/host/keys"
	"muster/host/protocol"
)

var errPersonOnly = &board.Refusal{Code: board.Forbidden, Message: "a dialog is open, which only the person can answer"}

// press types the keys of a request, or refuses them all.
func (s *session) press(now time.Time, request protocol.Request) *board.Refusal {
	switch dialog := s.machine.Status().Input == board.InputDialog; {
	case dialog && request.Source != board.SourceUser:
		return errPersonOnly
	case request.Dialog == "" && request.DialogOnly && !dialog, request.Dialog != "" && !s.machine.Takes(now, request.Dialog):
		return &board.Refusal{Code: board.Busy, Message: "the dialog has closed"}
	case !s.input.hasRoom():
		return &board.Refusal{Code: board.Busy, Message: "the program is not reading its input"}
	}
	var splitter keys.Splitter
	for _, key := range request.Keys {
		raw := []byte(s.encode(key))
		s.typeRaw(now, request.Source, raw, split(&splitter, raw))
	}
	return nil
}

// encode returns a key as the program has asked for it.
func (s *session) encode(key protocol.Key) string {
	switch modes := s.screen.term.Modes(); {
	case key.Name != "":
		return keys.Encode(key.Name, keys.Modes{AppCursor: modes.AppCursor, Extended: modes.KittyFlags != 0})
	case key.Paste != "" && modes.BracketedPaste:
		return agent.PasteStart + agent.Clean(key.Paste) + agent.PasteEnd
	case key.Paste != "":
		return strings.ReplaceAll(agent.Clean(key.Paste), "\n", "\r")
	}
	return key.Text
}

// split takes input that was cut at the end of a key.
func split(splitter *keys.Splitter, raw []byte) []keys.Piece {
	return append(splitter.Split(raw), splitter.Flush()...)
}

// typeRaw holds the mutex from before a key lands until the machine knows of it, so no message can come between.
func (s *session) typeRaw(now time.Time, source board.Source, raw []byte, pieces []keys.Piece) {
	rest := s.input.offer(raw)
	s.machine.Keys(now, source, pieces)
	if len(rest) > 0 {
		s.input.add(write{raw: rest})
	}
}
