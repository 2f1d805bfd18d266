package board

import (
	"slices"
	"strings"
	"testing"
)

func TestOpenTasks(t *testing.T) {
	for text, want := range map[string][]string{
		"- [ ] a\n* [ ] b\n+ [ ] c\n1. [ ] d\n2) [ ] e": {"a", "b", "c", "d", "e"},
		"- [x] done\n- [X] done\n  more\n- [ ] a":       {"a"},
		"- [ ] a\r\n\t- [ ] b \r\n":                     {"a", "b"},
		"- [ ] a\n  goes on\n  - a note\nprose":         {"a goes on"},
		"- plain\n- [] no\n- [ ]\n- [ ](link)\n[ ] no":  nil,
		"````\n```\n- [ ] no\n```\n````\n- [ ] a":       {"a"},
		"~~~md\n- [ ] no\n~~~\n```x``` y\n- [ ] a":      {"a"},
		"<!--\n- [ ] no\n-->\n- [ ] a <!-- no -->":      {"a"},
		strings.Repeat("- [ ] a\n", MaxCriteria+1):      slices.Repeat([]string{"a"}, MaxCriteria),
	} {
		if got := OpenTasks(text); !slices.Equal(got, want) {
			t.Errorf("OpenTasks(%q) = %q, want %q", text, got, want)
		}
	}
}
