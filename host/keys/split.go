// Package keys understands what a terminal sends: it splits input into keys,
// reports and pastes, and encodes the keys that tmux has names for.
package keys

import (
	"bytes"
	"strconv"
	"strings"
)

// Kind is the meaning of a piece of input.
type Kind int

const (
	Text   Kind = iota // printable characters
	Other              // any key that has no kind of its own
	Pasted             // part of a bracketed paste, or one of its marks
	Report             // not a keystroke: focus, mouse, a key's release or the answer to a query
	Enter
	Escape
	CtrlC
	CtrlU
	Detach // ctrl+q or ctrl+\
	Next   // ctrl+]
)

// LeavingEnds has every byte that can be the last of a [Detach] or a [Next], in any encoding.
const LeavingEnds = "\x11\x1c\x1du~"

// Piece is a run of input with one meaning.
type Piece struct {
	Kind  Kind
	Bytes []byte
}

// maxSequence bounds an unfinished escape sequence, which is then passed on as it is.
const maxSequence = 2 << 20

const (
	esc        = 0x1b
	del        = 0x7f
	pasteStart = "\x1b[200~"
	pasteEnd   = "\x1b[201~"
)

// Splitter splits a stream that may be cut anywhere.
type Splitter struct {
	held    []byte
	pasting bool
}

// Split returns the whole pieces that p completes. They are valid until p is reused.
func (s *Splitter) Split(p []byte) []Piece {
	if len(s.held) > 0 {
		p, s.held = append(s.held, p...), nil
	}
	var pieces []Piece
	for len(p) > 0 {
		kind, n := s.next(p)
		if n == 0 && len(p) < maxSequence {
			s.held = bytes.Clone(p)
			break
		}
		if n == 0 {
			kind, n = Other, len(p)
		}
		pieces, p = append(pieces, Piece{kind, p[:n]}), p[n:]
	}
	return pieces
}

// Pending counts the bytes that are held in case more follows, as Escape alone
// is. Those of a paste do not count: it takes however long it takes.
func (s *Splitter) Pending() int {
	if s.pasting {
		return 0
	}
	return len(s.held)
}

// Flush gives up waiting for the rest of a sequence.
func (s *Splitter) Flush() []Piece {
	if s.Pending() == 0 {
		return nil
	}
	piece := Piece{Other, s.held}
	s.held = nil
	if len(piece.Bytes) == 1 {
		piece.Kind = Escape
	}
	return []Piece{piece}
}

// Close returns what ends a paste that the stream has left open, if it has.
func (s *Splitter) Close() []byte {
	if !s.pasting {
		return nil
	}
	*s = Splitter{}
	return []byte(pasteEnd)
}

// next measures the piece at the start of p. Zero means that it is unfinished.
func (s *Splitter) next(p []byte) (Kind, int) {
	if s.pasting {
		return Pasted, s.paste(p)
	}
	if p[0] != esc {
		return unescaped(p)
	}
	if len(p) == 1 {
		return Escape, 0
	}
	switch p[1] {
	case '[':
		final := bytes.IndexFunc(p[2:], func(r rune) bool { return r < ' ' || r > '?' })
		if final < 0 {
			return Other, 0
		}
		return s.sequence(p, final+3)
	case ']', 'P', '_':
		return Report, stringLength(p)
	case 'O':
		return Other, ifWhole(p, 3)
	case esc:
		return Escape, 1
	}
	if p[1] < ' ' && control(p[1]) == Detach {
		return Escape, 1
	}
	return Other, 2
}

// unescaped measures the text, or the control character, that p starts with.
func unescaped(p []byte) (Kind, int) {
	switch n := bytes.IndexFunc(p, func(r rune) bool { return r < ' ' || r == del }); {
	case n < 0:
		return Text, len(p)
	case n > 0:
		return Text, n
	}
	return control(p[0]), 1
}

// paste measures pasted input, up to its end or to what may be the start of that.
func (s *Splitter) paste(p []byte) int {
	if end := bytes.Index(p, []byte(pasteEnd)); end >= 0 {
		s.pasting = false
		return end + len(pasteEnd)
	}
	if last := bytes.LastIndexByte(p, esc); last >= 0 && strings.HasPrefix(pasteEnd, string(p[last:])) {
		return last
	}
	return len(p)
}

// sequence classifies the control sequence that fills the first n bytes of p.
func (s *Splitter) sequence(p []byte, n int) (Kind, int) {
	params, final := string(p[2:n-1]), p[n-1]
	switch {
	case string(p[:n]) == pasteStart:
		s.pasting = true
		return Pasted, n
	case final == 'M' && params == "": // a mouse event in the X10 encoding
		return Report, ifWhole(p, n+3)
	case strings.IndexByte("IOMmcnyt", final) >= 0, strings.HasPrefix(params, "?"), final == 'R' && params != "": // focus, mouse, answers
		return Report, n
	}
	fields := strings.Split(params, ";")
	switch {
	case len(fields) > 1 && strings.HasSuffix(fields[1], ":3"): // a key's release
		return Report, n
	case final == 'u':
		return encoded(fields[0], append(fields, "1")[1]), n
	case final == '~' && len(fields) == 3 && fields[0] == "27":
		return encoded(fields[2], fields[1]), n
	}
	return Other, n
}

// encoded classifies a key in the kitty or modifyOtherKeys encoding.
func encoded(codeField, modifierField string) Kind {
	const lockBits = 64 | 128
	const firstFunctionKey, keypadEnter, firstModifierKey, lastModifierKey = 57344, 57414, 57441, 57454
	code, modifiers := firstNumber(codeField), (firstNumber(modifierField)-1)&^lockBits
	// On a layout that is not Latin, a shortcut goes by the key's place.
	if codes := strings.Split(codeField, ":"); modifiers == ctrlBit && code > '~' && len(codes) == 3 {
		code = firstNumber(codes[2])
	}
	switch {
	case code >= firstModifierKey && code <= lastModifierKey:
		return Report
	case modifiers == ctrlBit && code >= '@' && code <= '~':
		return control(byte(code) & 0x1f)
	case modifiers == 0 && code == keypadEnter:
		return Enter
	case modifiers == 0 && code < ' ':
		return control(byte(code))
	case modifiers&^shiftBit == 0 && code >= ' ' && code != del && code < firstFunctionKey:
		return Text
	}
	return Other
}

// firstNumber is a parameter without its subparameters, or 1 if it is left out.
func firstNumber(field string) int {
	field, _, _ = strings.Cut(field, ":")
	n, err := strconv.Atoi(field)
	if err != nil {
		return 1
	}
	return n
}

// control classifies a control character.
func control(b byte) Kind {
	switch b {
	case '\r':
		return Enter
	case esc:
		return Escape
	case 0x03:
		return CtrlC
	case 0x15:
		return CtrlU
	case 0x11, 0x1c:
		return Detach
	case 0x1d:
		return Next
	}
	return Other
}

// stringLength measures an OSC, DCS or APC string.
func stringLength(p []byte) int {
	end := bytes.IndexAny(p[2:], "\a\x1b")
	switch {
	case end < 0:
		return 0
	case p[2+end] == esc:
		return ifWhole(p, end+4)
	}
	return end + 3
}

// ifWhole is n, or zero if p is not yet that long.
func ifWhole(p []byte, n int) int {
	if len(p) < n {
		return 0
	}
	return n
}
