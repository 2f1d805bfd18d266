package vt

import (
	"math/rand/v2"
	"strings"
	"testing"
)

// A sequence that arrives byte by byte is never looked up, and so shows what is right.
func TestRememberedSGRDoesWhatItsNumbersSay(t *testing.T) {
	parts := []string{
		"", "0", "1", "2", "4", "4:3", "4:0", "7", "21", "22", "24", "31", "39", "44", "49", "59", "97", "105", "999",
		"38;5;9", "48;5;200", "58:5:1", "38;2;255;128;100", "48:2::1:2:3", "38;5;256", "38;2;1", "38", "\x00", "\n", "é", " ",
	}
	random := rand.New(rand.NewPCG(1, 2))
	pick := func(from ...string) string { return from[random.IntN(len(from))] }
	whole, bytewise := New(40, 2, Options{}), New(40, 2, Options{})
	for range 20_000 {
		params := make([]string, 1+random.IntN(4))
		for i := range params {
			params[i] = pick(parts...)
		}
		sequence := "\x1b" + pick("[", "[", "[", "[", "[>", "[?", "m") + strings.Join(params, ";") + pick("m", "m", "m", "m", "\"q", "K")
		text := []byte(sequence + strings.Repeat("\r", sgrWindow))
		_, _ = whole.Write(text)
		for i := range text {
			_, _ = bytewise.Write(text[i : i+1])
		}
		if whole.cursor.pen != bytewise.cursor.pen {
			t.Fatalf("after %q the pen is %+v, want %+v", sequence, whole.cursor.pen, bytewise.cursor.pen)
		}
	}
	if whole.parser.effects == nil || bytewise.parser.effects != nil {
		t.Error("the two terminals took the same way")
	}
}
