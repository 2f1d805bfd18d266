package board_test

import (
	"strings"
	"testing"

	"muster/board"
)

func TestSummarize(t *testing.T) {
	for text, want := range map[string]string{
		"  two\n\tlines ":                   "two lines",
		"\x1b[31mred\x1b[m \x1b]52;c;AA\a!": "red !",
		"a\x1b]0;never ended":               "a",
		"a\u009b\u202e\x00b":                "ab",
		strings.Repeat("日", 5000):           strings.Repeat("日", board.MaxSummaryLength-1) + "…",
	} {
		if got := board.Summarize(text); got != want {
			t.Errorf("%.40q: got %q, want %q", text, got, want)
		}
	}
}

func TestLooksLikeCommand(t *testing.T) {
	for text, want := range map[string]bool{
		"/compact": true, "/model opus": true, "/plugin:run\n": true, "!ls": true,
		"/usr/bin is missing": false, "/": false, "run /compact": false,
	} {
		if got := board.LooksLikeCommand(text); got != want {
			t.Errorf("%q: got %v", text, got)
		}
	}
}
