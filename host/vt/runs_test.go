package vt

import (
	"encoding/binary"
	"strings"
	"testing"
	"unicode/utf8"
)

func TestTextEndsAtAnyOtherByte(t *testing.T) {
	for b := range 256 {
		for at := range 40 {
			text := []byte(strings.Repeat("~ ", 20))
			text[at] = byte(b)
			want := at
			if b >= ' ' && b <= '~' {
				want = len(text)
			}
			if got := printableLength(text); got != want {
				t.Fatalf("%q: got %d, want %d", text, got, want)
			}
		}
	}
}

func TestC1ControlsAreNotLone(t *testing.T) {
	if got := screenText(terminalAfter(9, 1, "é\u0080é\u0085é\u009bé\u009fé")); got != "ééééé" {
		t.Errorf("got %q", got)
	}
}

func TestThreeBytesDecodeAsInTheLibrary(t *testing.T) {
	for start := range 1 << 16 {
		for _, third := range []byte{0x7f, 0x80, 0xaa, 0xbf, 0xc0} {
			text := []byte{byte(start >> 8), byte(start), third, 0x80}
			want, length := utf8.DecodeRune(text)
			if length != 3 || want >= 0xd800 {
				want, length = 0, 0
			}
			if got, n := decodeThreeBytes(text); got != want || n != length {
				t.Fatalf("%x: got %U of %d bytes, want %U of %d", text, got, n, want, length)
			}
		}
	}
}

func TestScrollingTextStaysPacked(t *testing.T) {
	term := terminalAfter(9, 3, strings.Repeat("a\x1b[31m日本\x1b[m\x1b[K\r\nthis one wraps, é─\r\n", 5))
	for y, r := range term.main.rows {
		if cap(r.unpacked) > 0 {
			t.Errorf("row %d has had cells", y)
		}
	}
}

func TestIdeographsAreWideAndLone(t *testing.T) {
	for char := rune(0x800); char <= 0xffff; char++ {
		want := char >= 0x4e00 && char <= 0x9fff
		if isIdeograph(binary.BigEndian.Uint32([]byte(string(char)+"x"))) != want || want && classOf(char) != doubleWidth {
			t.Fatalf("%U", char)
		}
	}
	if isIdeograph(0xe5800078) || isIdeograph(0xe5c08078) {
		t.Error("a broken character is taken for one")
	}
}
