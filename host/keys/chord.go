package keys

import (
	"bytes"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// chord is a key and its modifiers, however the terminal encoded them.
type chord struct {
	// code is the key's character without shift, or firstFunction and up.
	code      rune
	modifiers int
}

// firstFunction stands for F1. It is beyond Unicode.
const firstFunction = unicode.MaxRune + 1

// functionNumbers are the numbers of F1 to F12 in CSI n ~.
var functionNumbers = []int{11, 12, 13, 14, 15, 17, 18, 19, 20, 21, 23, 24}

// chordOf decodes one key. It is zero for those that cannot be [Leaving] keys.
func chordOf(key []byte) chord {
	last := key[len(key)-1]
	switch {
	case len(key) == 1 && last == 0:
		return chord{' ', ctrlBit}
	case len(key) == 1 && last < ' ':
		return chord{unicode.ToLower(rune(last) + '@'), ctrlBit}
	case len(key) == 1 || key[0] != esc:
		return chord{}
	case len(key) == 2 && last < ' ':
		return chord{chordOf(key[1:]).code, ctrlBit | altBit}
	case len(key) == 2 || key[1] >= utf8.RuneSelf:
		r, _ := utf8.DecodeRune(key[1:])
		return chord{Place(r), altBit}
	case len(key) == 3 && last >= 'P' && last <= 'S':
		return chord{code: firstFunction + rune(last-'P')}
	case key[1] != '[':
		return chord{}
	}
	return encoded(string(key[2:len(key)-1]), last)
}

// encoded decodes a control sequence: a function key, or any key in the kitty or modifyOtherKeys encoding.
func encoded(params string, final byte) chord {
	const lockBits = 64 | 128
	codes, rest, _ := strings.Cut(params, ";")
	held, third, _ := strings.Cut(rest, ";")
	modifiers := (firstNumber(held) - 1) &^ lockBits
	switch function := slices.Index(functionNumbers, firstNumber(codes)); {
	case final == '~' && codes == "27" && third != "":
		codes = third
	case final == '~' && function >= 0:
		return chord{firstFunction + rune(function), modifiers}
	case final >= 'P' && final <= 'S':
		return chord{firstFunction + rune(final-'P'), modifiers}
	case final != 'u':
		return chord{}
	}
	code := rune(min(firstNumber(codes), unicode.MaxRune))
	// On a layout that is not Latin, a shortcut goes by the key's place.
	if modifiers&^shiftBit != 0 && code > del {
		code = Place(code)
		if strings.Count(codes, ":") == 2 {
			code = rune(min(firstNumber(codes[strings.LastIndexByte(codes, ':')+1:]), unicode.MaxRune))
		}
	}
	return chord{code, modifiers}
}

// kind classifies a key that came as a control sequence.
func (c chord) kind() Kind {
	const firstPrivateKey, keypadEnter, firstModifierKey, lastModifierKey = 57344, 57414, 57441, 57454
	switch code := c.code; {
	case code >= firstModifierKey && code <= lastModifierKey:
		return Report
	case c.modifiers == ctrlBit && code >= '@' && code <= '~':
		return control(byte(code) & 0x1f)
	case c.modifiers == 0 && code == keypadEnter:
		return Enter
	case c.modifiers == 0 && code < ' ':
		return control(byte(code))
	case c.modifiers&^shiftBit == 0 && code >= ' ' && code != del && code < firstPrivateKey:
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

// isKitty reports whether a piece is a key in the kitty encoding.
func (p Piece) isKitty() bool {
	return p.Kind != Pasted && p.Bytes[len(p.Bytes)-1] == 'u' && bytes.HasPrefix(p.Bytes, []byte("\x1b["))
}

// fields are the parameters of such a key.
func (p Piece) fields() []string { return strings.Split(string(p.Bytes[2:len(p.Bytes)-1]), ";") }
