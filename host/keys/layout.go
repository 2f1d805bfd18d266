package keys

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Flags of the kitty keyboard protocol.
const (
	// ReportPlaces has a terminal say where each key is on a US keyboard.
	ReportPlaces = 4
	// ReportAll has it encode the keys that type text too, and ReportText has it add that text.
	ReportAll, ReportText = 8, 16
)

// Place returns the US key in a letter's place on the usual Cyrillic layouts, or else the letter.
// It is for a shortcut whose terminal has not said where the key is.
func Place(letter rune) rune {
	const (
		cyrillic = "йцукенгшщзхъфывапролджэячсмитьбюёіїєўљњ"
		latin    = "qwertyuiop[]asdfghjkl;'zxcvbnm,.`s]'oqw"
	)
	if at := strings.IndexRune(cyrillic, letter); at >= 0 {
		return rune(latin[utf8.RuneCountInString(cyrillic[:at])])
	}
	return letter
}

// LacksPlace reports whether a piece is a shortcut that could only be recognised with [ReportPlaces].
func (p Piece) LacksPlace() bool {
	if !p.isKitty() {
		return false
	}
	c := chordOf(p.Bytes)
	return c.modifiers&^shiftBit != 0 && c.code > del && unicode.In(c.code, unicode.L, unicode.M)
}

// WithText returns a piece in which a key that has a place also says what it types. Some terminals
// leave that out, and a reader can then take the place for the text.
func (p Piece) WithText() []byte {
	const capsLockBit = 64
	if p.Kind != Text || !p.isKitty() {
		return p.Bytes
	}
	fields := p.fields()
	codes := strings.Split(fields[0], ":")
	if len(fields) != 2 || len(codes) != 3 {
		return p.Bytes
	}
	text := rune(firstNumber(codes[0]))
	switch held := firstNumber(fields[1]) - 1; {
	case held&shiftBit != 0 && codes[1] != "":
		text = rune(firstNumber(codes[1]))
	case held&(shiftBit|capsLockBit) != 0:
		text = unicode.ToUpper(text)
	}
	return fmt.Appendf(nil, "%s;%du", p.Bytes[:len(p.Bytes)-1], text)
}

// AsAsked returns a piece as a program with these kitty flags expects it, and whether that differs.
// A terminal can have more flags than that: [ReportPlaces] for the sake of the detach keys, and the
// board's own for the keys that were on their way when the person attached.
func (p Piece) AsAsked(flags int) (key []byte, differs bool) {
	if !p.isKitty() || p.Bytes[2] == '?' {
		return p.Bytes, false
	}
	fields := p.fields()
	if c := chordOf(p.Bytes); flags&ReportAll == 0 {
		switch spelt := (Piece{Bytes: p.WithText()}).fields(); {
		case p.Kind == Text && len(spelt) == 3 && flags&ReportText == 0:
			for code := range strings.SplitSeq(spelt[2], ":") {
				key = utf8.AppendRune(key, rune(firstNumber(code)))
			}
			return key, true
		case p.Kind != Report && c.modifiers == 0 && (c.code == '\r' || c.code == '\t' || c.code == del):
			return []byte{byte(c.code)}, true
		case c.kind() == Report: // shift, or the like, by itself
			return nil, true
		}
	}
	if code, _, has := strings.Cut(fields[0], ":"); has && flags&ReportPlaces == 0 {
		fields[0] = code
		return []byte("\x1b[" + strings.Join(fields, ";") + "u"), true
	}
	return p.Bytes, false
}
