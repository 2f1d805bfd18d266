package textutil

import (
	"fmt"
	"strings"
	"unicode/utf8"
)

// noticeRoom is set aside for saying what was left out.
const noticeRoom = 64

// Clip is a writer that takes everything, and keeps only so much.
type Clip struct {
	headRoom, tailRoom int
	head, tail         []byte
	total              int64
}

// ClipStart returns a clip that keeps the start, in at most limit bytes.
func ClipStart(limit int) *Clip { return &Clip{headRoom: limit - noticeRoom} }

// ClipEnds returns a clip that keeps the start and the end, in at most limit bytes.
func ClipEnds(limit int) *Clip {
	half := (limit - noticeRoom) / 2
	return &Clip{headRoom: half, tailRoom: half}
}

func (b *Clip) Write(p []byte) (int, error) {
	b.total += int64(len(p))
	n := min(len(p), b.headRoom-len(b.head))
	b.head = append(b.head, p[:n]...)
	b.tail = append(b.tail, last(p[n:], b.tailRoom)...)
	b.tail = b.tail[:copy(b.tail, last(b.tail, b.tailRoom))]
	return len(p), nil
}

func last(p []byte, n int) []byte { return p[max(len(p)-n, 0):] }

// Whole returns the bytes that were kept, and whether those are all.
func (b *Clip) Whole() (string, bool) {
	kept := string(b.head) + string(b.tail)
	return kept, int64(len(kept)) == b.total
}

// String returns what was kept as valid UTF-8, and says what was left out.
func (b *Clip) String() string {
	text, whole := b.Whole()
	if !whole {
		head, tail := b.head, b.tail
		for range utf8.UTFMax - 1 { // the rest of a character that was cut
			if r, size := utf8.DecodeLastRune(head); r == utf8.RuneError && size == 1 {
				head = head[:len(head)-1]
			}
			if len(tail) > 0 && !utf8.RuneStart(tail[0]) {
				tail = tail[1:]
			}
		}
		text = fmt.Sprintf("%s\n[%d bytes left out]\n%s", head, b.total-int64(len(head)+len(tail)), tail)
	}
	return strings.ToValidUTF8(text, "?") // one byte, so that the limit holds
}

// BeforeCut returns what a [ClipStart] kept, and whether it left anything out. No other line of the text may begin with "[", as none of a diff does.
func BeforeCut(text string) (kept string, cut bool) {
	kept, _, cut = strings.Cut(text, "\n[")
	return kept, cut
}
