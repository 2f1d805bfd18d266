package tui

import (
	"os"
	"testing"
)

func TestInputReachesBubbleTeaOnlyInWholeKeys(t *testing.T) {
	in, terminal, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	defer in.Close()
	defer terminal.Close()
	w, buffer := wholeKeys{File: in}, make([]byte, 4096)
	const escape = "\x1b[27u"
	for _, read := range [][2]string{
		{"j\x1b[<0;1", "j"}, {"0;5", ""}, {"Mk", "\x1b[<0;10;5Mk"},
		{"\xe6", ""}, {"\x97\xa5\xf0\x9f", "日"}, {"\x99\x82", "🙂"},
		{"\x1b[200~a\xe6", "\x1b[200~a"}, {"\x97\xa5\x1b", "日"}, {"[201~", "\x1b[201~"},
		{"\x1b]11;rgb:d", ""}, {"/d/d\x1b", ""}, {"\\", "\x1b]11;rgb:d/d/d\x1b\\"},
		{"\x1b", escape}, {"[<64;1;1M", "\x1b[<64;1;1M"},
		{"\x1b", escape}, {"[A", "\x1b[A"},
		{"\x1b", escape}, {"[1] first", "[1] first"},
		{"\x1b[106:74:99;2u", "\x1b[106:74:99;2;74u"}, {"\x1b[1086::106;65u", "\x1b[1086::106;65;1054u"},
		{"\x1bP", "\x1bP"}, {"x", "x"},
	} {
		if _, err := terminal.WriteString(read[0]); err != nil {
			t.Fatal(err)
		}
		if n, err := w.Read(buffer); err != nil || string(buffer[:n]) != read[1] {
			t.Fatalf("after %q got %q, want %q: %v", read[0], buffer[:n], read[1], err)
		}
	}
}
