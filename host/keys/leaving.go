package keys

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// The keys that end an attach, unless the person has chosen others.
const (
	DetachKeys = `ctrl+q ctrl+\`
	NextKeys   = "ctrl+]"
)

// Leaving is the keys that end an attach. The zero value has none.
type Leaving struct {
	detach, next []chord
	detachNames  []string
}

// DetachKey names the first of the keys that detach.
func (l Leaving) DetachKey() string {
	return strings.Join(l.detachNames[:min(len(l.detachNames), 1)], "")
}

// NewLeaving takes keys by the board's names for them.
func NewLeaving(detach, next []string) (l Leaving, err error) {
	l.detachNames = detach
	if l.detach, err = parseChords(detach); err == nil {
		l.next, err = parseChords(next)
	}
	return l, err
}

func parseChords(names []string) ([]chord, error) {
	chords := make([]chord, len(names))
	for i, name := range names {
		if chords[i] = parseChord(name); chords[i] == (chord{}) {
			return nil, fmt.Errorf(`%q cannot be told from what a session needs; use ctrl with \, ], space or a letter other than h, i, j and m, `+
				`alt with a letter or a digit, or f1 to f12`, name)
		}
	}
	return chords, nil
}

// parseChord is zero unless every terminal sends the key as something of its own.
func parseChord(name string) chord {
	const letters = "abcdefgklnopqrstuvwxyz" // with ctrl, the others are Backspace, Tab and Enter
	for n := range functionNumbers {
		if name == "f"+strconv.Itoa(n+1) {
			return chord{code: firstFunction + rune(n)}
		}
	}
	for prefix, allowed := range map[string]struct {
		modifiers int
		keys      string
	}{"ctrl+": {ctrlBit, letters + `\]`}, "ctrl+alt+": {ctrlBit | altBit, letters}, "alt+": {altBit, letters + "hijm0123456789"}} {
		if key, ok := strings.CutPrefix(name, prefix); ok && len(key) == 1 && strings.Contains(allowed.keys, key) {
			return chord{rune(key[0]), allowed.modifiers}
		}
	}
	if name == "ctrl+space" {
		return chord{' ', ctrlBit}
	}
	return chord{}
}

// Ends has the bytes that can be the last of one of the keys, in any encoding.
func (l Leaving) Ends() string {
	ends := []byte("u~")
	for _, c := range slices.Concat(l.detach, l.next) {
		switch {
		case c.code >= firstFunction:
			ends = append(ends, "PQRS"...)
		case c.modifiers&ctrlBit != 0:
			ends = append(ends, byte(c.code)&0x1f)
		default:
			ends = append(ends, byte(c.code))
		}
	}
	return string(ends)
}

// classify makes one key a [Detach] or a [Next] if it is one.
func (l Leaving) classify(kind Kind, key []byte) Kind {
	if kind == Text || kind == Pasted || kind == Report || l.detach == nil {
		return kind
	}
	switch c := chordOf(key); {
	case slices.Contains(l.detach, c):
		return Detach
	case slices.Contains(l.next, c):
		return Next
	}
	return kind
}
