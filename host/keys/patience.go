package keys

import (
	"strings"
	"time"
)

const (
	// escapeWait is how long an Escape may be the start of a longer sequence.
	escapeWait = 50 * time.Millisecond
	// IntroducerWait is the same for two bytes that could also be a key with alt, as ESC [ could.
	IntroducerWait = 250 * time.Millisecond
	// SequenceWait is the same for what can only be the start of a sequence or a character.
	SequenceWait = 2 * time.Second
)

// Pending counts the bytes that are held in case more follows, as Escape alone
// is. Those of a paste do not count: it takes however long it takes.
func (s *Splitter) Pending() int {
	if s.pasting {
		return 0
	}
	return len(s.held)
}

// Patience is how long to wait for the rest of what is pending, before [Splitter.Flush].
func (s *Splitter) Patience() time.Duration {
	switch {
	case s.Pending() == 0:
		return 0
	case s.held[0] != esc || len(s.held) > 2:
		return SequenceWait
	case len(s.held) == 2:
		return IntroducerWait
	}
	return escapeWait
}

// Flush gives up waiting for the rest of a sequence.
func (s *Splitter) Flush() []Piece {
	if s.Pending() == 0 {
		return nil
	}
	piece := Piece{Other, s.held}
	s.held = nil
	switch {
	case piece.Bytes[0] != esc:
		piece.Kind = Text
	case len(piece.Bytes) == 1:
		piece.Kind = Escape
	}
	return []Piece{piece}
}

// Continues reports whether p is the late rest of what was flushed. It must have the
// shape of a mouse report or a key, which nobody types within one read.
func Continues(flushed, p []byte) bool {
	if len(flushed) == 0 {
		return false
	}
	whole := string(flushed) + string(p)
	if rest, ok := strings.CutPrefix(whole, "\x1bO"); ok {
		return len(rest) == 1 && strings.ContainsAny(rest, "ABCDFHPQRS")
	}
	body, ok := strings.CutPrefix(whole, "\x1b[")
	rest, finals := strings.TrimLeft(body, "0123456789:;<"), "ABCDFHMZ"
	switch {
	case strings.HasPrefix(body, "<"):
		return ok && (rest == "" || rest[0] == 'M' || rest[0] == 'm')
	case rest != body:
		finals += "u~"
	}
	return ok && rest != "" && strings.IndexByte(finals, rest[0]) >= 0
}
