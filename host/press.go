package host

import (
	"strings"
	"time"

	"muster/board"
	"muster/host/agent"
	"muster/host/keys"
	"muster/host/protocol"
)

// press types the keys of a request, or refuses them all.
func (s *session) press(now time.Time, request protocol.Request) *board.Refusal {
	switch dialog := s.machine.Status().Input == board.InputDialog; {
	case dialog && request.Source != board.SourceUser:
		return &board.Refusal{Code: board.Forbidden, Message: "a dialog is open, which only the person can answer"}
	case !dialog && request.DialogOnly:
		return &board.Refusal{Code: board.Busy, Message: "the dialog has closed"}
	case !s.input.hasRoom():
		return &board.Refusal{Code: board.Busy, Message: "the program is not reading its input"}
	}
	modes := s.screen.term.Modes()
	var splitter keys.Splitter
	for _, key := range request.Keys {
		raw := key.Text
		switch {
		case key.Name != "":
			raw = keys.Encode(key.Name, keys.Modes{AppCursor: modes.AppCursor, Extended: modes.KittyFlags != 0})
		case key.Paste != "" && modes.BracketedPaste:
			raw = agent.PasteStart + agent.Clean(key.Paste) + agent.PasteEnd
		case key.Paste != "":
			raw = strings.ReplaceAll(agent.Clean(key.Paste), "\n", "\r")
		}
		s.typeRaw(now, request.Source, []byte(raw), split(&splitter, []byte(raw)))
	}
	return nil
}

// split takes input that was cut at the end of a key.
func split(splitter *keys.Splitter, raw []byte) []keys.Piece {
	return append(splitter.Split(raw), splitter.Flush()...)
}

// typeRaw tells the machine first, so that its input is shut before a key lands.
func (s *session) typeRaw(now time.Time, source board.Source, raw []byte, pieces []keys.Piece) {
	s.machine.Keys(now, source, pieces)
	s.input.add(write{raw: raw})
}
