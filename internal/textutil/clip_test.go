package textutil

import (
	"strings"
	"testing"
)

func TestClip(t *testing.T) {
	const limit = noticeRoom + 8
	for _, c := range []struct {
		buffer     func(int) *Clip
		text, want string
	}{
		{ClipEnds, "", ""},
		{ClipEnds, "ab日本", "ab日本"},
		{ClipEnds, "a\xffb", "a?b"},
		{ClipEnds, "123456789", "1234\n[1 bytes left out]\n6789"},
		{ClipEnds, "日本語日本語", "日\n[12 bytes left out]\n語"},
		{ClipStart, "日本語日本語", "日本\n[12 bytes left out]\n"},
	} {
		for size := 1; size <= max(len(c.text), 1); size++ {
			b := c.buffer(limit)
			for rest := c.text; rest != ""; rest = rest[min(size, len(rest)):] {
				_, _ = b.Write([]byte(rest[:min(size, len(rest))]))
			}
			_, whole := b.Whole()
			if got := b.String(); got != c.want || whole == strings.Contains(c.want, "left out") {
				t.Errorf("%q in writes of %d: got %q (whole: %v), want %q", c.text, size, got, whole, c.want)
			}
		}
	}
}
