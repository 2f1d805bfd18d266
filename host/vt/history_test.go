package vt

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

func TestHistory(t *testing.T) {
	for name, test := range map[string]struct{ input, want string }{
		"oldest first":           {"1\r\n2\r\n3\r\n4\r\n5", "1|2"},
		"from a region on top":   {"\x1b[1;2r1\r\n2\r\n3", "1"},
		"not from a lower one":   {"\x1b[2;3r\n1\r\n2\r\n3", ""},
		"not from the alternate": {"\x1b[?1049h1\r\n2\r\n3\r\n4", ""},
		"not by deleting":        {"1\x1b[M", ""},
		"erased by ED 3":         {"1\r\n2\r\n3\r\n4\x1b[3J", ""},
		"styled":                 {"\x1b[1m日\x1b[m\n\n\n", "\x1b[0;1m日\x1b[0m"},
	} {
		if got := strings.Join(terminalAfter(5, 3, test.input).History(true), "|"); got != test.want {
			t.Errorf("%s: got %q, want %q", name, got, test.want)
		}
	}
}

func TestHistoryKeepsTheNewest(t *testing.T) {
	const lines = 20_000
	for _, limit := range []int{0, 1, 10_000} {
		term := New(10, 1, Options{History: limit})
		var want []string
		for i := range lines {
			want = append(want, fmt.Sprint(i))
			feed(term, want[i]+"\r\n")
		}
		requireLines(t, "history", term.History(false), want[lines-limit:])
	}
}

func TestHistoryCountsAWrappedLineOnce(t *testing.T) {
	for name, test := range map[string]struct{ input, want string }{
		"two lines are kept":       {"aaab\r\ncccdddeee\r\n", "aaa|b|ccc|ddd|eee"},
		"a line goes whole":        {"aaabbbc\r\nddde\r\nf\r\n", "ddd|e|f"},
		"one that has not ended":   {"a\r\nb\r\ncccddde", "b|ccc|ddd"},
		"one that a clear ended":   {"aaab\x1b[2J\rcccd\x1b[2J\re\r\n", "ccc|e"},
		"after an erased history":  {"aaab\x1b[3J\r\nc\r\n", "b|c"},
		"a full row does not wrap": {"aaa\r\nbbb\r\nccc\r\n", "bbb|ccc"},
	} {
		term := New(3, 1, Options{History: 2})
		feed(term, test.input)
		if got := strings.Join(term.History(false), "|"); got != test.want {
			t.Errorf("%s: got %q, want %q", name, got, test.want)
		}
	}
}

func TestANarrowTerminalLosesNoHistory(t *testing.T) {
	const lines = 9000
	term := New(140, 24, Options{History: 10_000})
	var want []string
	for i := range lines {
		want = append(want, fmt.Sprintf("%0130d", i))
		feed(term, want[i]+"\r\n")
	}
	for _, narrow := range []int{40, 1} {
		term.Resize(narrow, 24)
		term.Resize(140, 24)
		requireLines(t, fmt.Sprint("after a width of ", narrow), slices.Concat(term.History(false), term.Text()[:23]), want)
	}
}

func TestAnEndlessLineKeepsItsEnd(t *testing.T) {
	var line []byte
	for i := 0; len(line) < 2*maxHistoryBytes; i++ {
		line = fmt.Appendf(line, "%d,", i)
	}
	term := terminalAfter(100, 3, string(line))
	term.Resize(70, 3)
	kept := strings.Join(slices.Concat(term.History(false), term.Text()), "")
	if !strings.HasSuffix(string(line), kept) || len(kept) < maxHistoryBytes || len(kept) > maxHistoryBytes+70*3 {
		t.Errorf("%d bytes are kept, which end in %q", len(kept), term.Text())
	}
}

func TestErasedRowsOfAnEndlessLineCountInFull(t *testing.T) {
	term := terminalAfter(MaxCols, 2, "\n"+strings.Repeat("\x1b[999Cxx\x1b[A\x1b[999C\x1b[1K\x1b[B", 2*maxHistoryBytes/MaxCols))
	if got, want := len(term.History(false)), maxHistoryBytes/MaxCols; got != want {
		t.Errorf("%d rows are kept, want %d", got, want)
	}
}

func TestASnapshotWithinASizeHasTheScreenAndTheNewestHistory(t *testing.T) {
	term := New(20, 3, Options{History: 1000})
	for n := range 1000 {
		fmt.Fprintf(term, "\x1b[3%dmline %d\r\n", n%8, n)
	}
	whole := term.History(true)
	for limit, least := range map[int]int{0: 0, 4000: 100, 1 << 20: len(whole)} {
		painting, shown := term.SnapshotWithin(limit), New(20, 3, Options{History: 1000})
		_, _ = shown.Write(painting)
		got := slices.DeleteFunc(shown.History(true), func(row string) bool { return row == "" })
		if len(painting) > limit+200 || len(got) < least || !slices.Equal(got, whole[len(whole)-len(got):]) || !slices.Equal(shown.Styled(), term.Styled()) {
			t.Errorf("within %d: %d bytes, with %d rows of history and the screen %q", limit, len(painting), len(got), shown.Text())
		}
	}
}
