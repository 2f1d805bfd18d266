// Package keys understands what a terminal sends: it splits input into keys,
// reports and pastes, and encodes the keys that tmux has names for.
package keys

import (
	"bytes"
	"strings"
	"unicode/utf8"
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
	Detach // these two are the splitter's [Leaving] keys
	Next
)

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
	Leaving Leaving

	held    []byte
	pasting bool
	pieces  []Piece
}

// Split returns the whole pieces that p completes. They are valid until the next call, or until p is reused.
func (s *Splitter) Split(p []byte) []Piece {
	if len(s.held) > 0 {
		p, s.held = append(s.held, p...), nil
	}
	pieces := s.pieces[:0]
	for len(p) > 0 {
		kind, n := s.next(p)
		if n == 0 && len(p) < maxSequence {
			s.held = bytes.Clone(p)
			break
		}
		if n == 0 {
			kind, n = Other, len(p)
		}
		pieces, p = append(pieces, Piece{s.Leaving.classify(kind, p[:n]), p[:n]}), p[n:]
	}
	s.pieces = pieces
	return pieces
}

// Close returns what ends a paste that the stream has left open, if it has.
func (s *Splitter) Close() []byte {
	if !s.pasting {
		return nil
	}
	s.held, s.pasting = nil, false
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
		if !isFinal(p[final+2]) { // it was broken off, and this is the next key
			return Other, final + 2
		}
		return s.sequence(p, final+3)
	case ']', 'P', '_':
		return controlString(p)
	case 'O':
		if len(p) > 2 && !isFinal(p[2]) {
			return Other, 2
		}
		return Other, ifWhole(p, 3)
	case esc:
		return Escape, 1
	}
	if s.Leaving.classify(Other, p[1:2]) == Detach && s.Leaving.classify(Other, p[:2]) == Other {
		return Escape, 1
	}
	if !utf8.FullRune(p[1:]) {
		return Other, 0
	}
	_, size := utf8.DecodeRune(p[1:])
	return Other, 1 + size
}

func isFinal(b byte) bool { return b >= '@' && b < del }

// wholeRunes measures p without a character that its end cuts short.
func wholeRunes(p []byte) int {
	for at := len(p) - 1; at >= max(len(p)-utf8.UTFMax+1, 0); at-- {
		if !utf8.FullRune(p[at:]) {
			return at
		}
	}
	return len(p)
}

// unescaped measures the text, or the control character, that p starts with.
func unescaped(p []byte) (Kind, int) {
	switch n := bytes.IndexFunc(p, func(r rune) bool { return r < ' ' || r == del }); {
	case n < 0:
		return Text, wholeRunes(p)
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
	return wholeRunes(p)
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
	if fields := strings.Split(params, ";"); len(fields) > 1 && strings.HasSuffix(fields[1], ":3") { // a key's release
		return Report, n
	}
	return encoded(params, final).kind(), n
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
	}
	return Other
}

// controlString measures an OSC, DCS or APC string. Their first two bytes are also keys with alt,
// so what follows must look like a terminal's answer.
func controlString(p []byte) (Kind, int) {
	starts := "0123456789"
	switch p[1] {
	case 'P':
		starts += ">!"
	case '_':
		starts = "G"
	}
	if len(p) > 2 && strings.IndexByte(starts, p[2]) < 0 {
		return Other, 2
	}
	end := 2 + bytes.IndexFunc(p[2:], func(r rune) bool { return r < ' ' })
	switch {
	case end < 2, p[end] == esc && len(p) == end+1:
		return Report, 0
	case p[end] == '\a':
		return Report, end + 1
	case p[end] == esc && p[end+1] == '\\':
		return Report, end + 2
	}
	return Other, end // it was broken off
}

// ifWhole is n, or zero if p is not yet that long.
func ifWhole(p []byte, n int) int {
	if len(p) < n {
		return 0
	}
	return n
}
