package keys

import (
	"fmt"
	"strings"
	"unicode/utf8"
)

// Modes are the terminal modes that change how keys are sent.
type Modes struct {
	AppCursor bool
	// Extended is set when the program understands the kitty encoding.
	Extended bool
}

const shiftBit, altBit, ctrlBit = 1, 2, 4

var (
	modifierBits = map[string]int{"S-": shiftBit, "M-": altBit, "C-": ctrlBit}
	plainKeys    = map[string]rune{"Enter": '\r', "Escape": esc, "Tab": '\t', "BSpace": del, "Space": ' '}
	letterKeys   = map[string]byte{
		"Up": 'A', "Down": 'B', "Right": 'C', "Left": 'D', "End": 'F', "Home": 'H',
		"F1": 'P', "F2": 'Q', "F3": 'R', "F4": 'S',
	}
	numberKeys = map[string]int{
		"IC": 2, "Insert": 2, "DC": 3, "Delete": 3,
		"PPage": 5, "PageUp": 5, "PgUp": 5, "NPage": 6, "PageDown": 6, "PgDn": 6,
		"F5": 15, "F6": 17, "F7": 18, "F8": 19, "F9": 20, "F10": 21, "F11": 23, "F12": 24,
	}
)

// Encode returns what a terminal sends for a key that is named as in tmux. Any
// other name is returned as it is, to be typed.
func Encode(name string, modes Modes) string {
	key, modifiers := name, 0
	for len(key) > 2 && modifierBits[key[:2]] != 0 {
		key, modifiers = key[2:], modifiers|modifierBits[key[:2]]
	}
	if key == "BTab" || key == "Tab" && modifiers == shiftBit {
		return "\x1b[Z"
	}
	if letter, ok := letterKeys[key]; ok {
		switch {
		case modifiers != 0:
			return fmt.Sprintf("\x1b[1;%d%c", modifiers+1, letter)
		case modes.AppCursor || key[0] == 'F':
			return "\x1bO" + string(letter)
		}
		return "\x1b[" + string(letter)
	}
	if number, ok := numberKeys[key]; ok {
		if modifiers != 0 {
			return fmt.Sprintf("\x1b[%d;%d~", number, modifiers+1)
		}
		return fmt.Sprintf("\x1b[%d~", number)
	}
	r, named := plainKeys[key]
	if !named {
		if utf8.RuneCountInString(key) != 1 {
			return name
		}
		r, _ = utf8.DecodeRuneInString(key)
	}
	if named && modes.Extended && modifiers&^altBit != 0 {
		return fmt.Sprintf("\x1b[%d;%du", r, modifiers+1)
	}
	return legacy(r, modifiers)
}

// legacy encodes a key as a terminal does without the kitty protocol.
func legacy(r rune, modifiers int) string {
	key := string(r)
	switch {
	case modifiers&ctrlBit != 0 && (r == ' ' || r >= '@' && r <= '~'):
		key = string(r & 0x1f)
	case modifiers&shiftBit != 0:
		key = strings.ToUpper(key)
	}
	if modifiers&altBit != 0 {
		return "\x1b" + key
	}
	return key
}
