package board

import (
	"slices"
	"strings"
)

// Filter chooses rows by the words that a person typed. Each word must occur in
// a row's text, and one of those after "state:" must begin its state or group.
type Filter struct{ words, states []string }

// ParseFilter reads words such as "login state:idle,failed". Case does not count.
func ParseFilter(text string) (f Filter) {
	for word := range strings.FieldsSeq(strings.ToLower(text)) {
		if states, ok := strings.CutPrefix(word, "state:"); ok {
			f.states = append(f.states, strings.FieldsFunc(states, func(r rune) bool { return r == ',' })...)
		} else {
			f.words = append(f.words, word)
		}
	}
	return f
}

// Names reports whether the filter asks for a state or a group by name.
func (f Filter) Names(state string) bool {
	return slices.ContainsFunc(f.states, func(prefix string) bool { return strings.HasPrefix(state, prefix) })
}

// Allows reports whether a row passes, given the names of its state and group.
func (f Filter) Allows(states ...string) bool {
	return len(f.states) == 0 || slices.ContainsFunc(states, f.Names)
}

// Finds reports whether a row passes, given its text in lower case.
func (f Filter) Finds(text string) bool {
	return !slices.ContainsFunc(f.words, func(word string) bool { return !strings.Contains(text, word) })
}
