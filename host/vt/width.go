package vt

import (
	"sync/atomic"
	"unicode"
	"unicode/utf8"

	"github.com/clipperhouse/displaywidth"
	"github.com/clipperhouse/uax29/v2/graphemes"
)

// class is what printing needs to know about a rune.
type class uint8

const (
	zeroWidth class = 1 << iota
	doubleWidth
	// sticky marks a rune that can share a cluster with a neighbour. Between
	// two runes that are not sticky there is always a break.
	sticky
)

// isLone reports whether a character always begins a cell, unless it follows a
// sticky one. Controls have no width, and so are not.
func (c class) isLone() bool { return c&(sticky|zeroWidth) == 0 }

// width is that of a character that has one.
func (c class) width() int { return 1 + int(c&doubleWidth/doubleWidth) }

const classPage = 128

// classPages caches the answers of the Unicode libraries, a page at a time as
// runes turn up, so that ordinary text costs one lookup a character.
var classPages [(unicode.MaxRune + 1) / classPage]atomic.Pointer[[classPage]class]

func classOf(r rune) class {
	if class, ok := cachedClass(r); ok {
		return class
	}
	return loadClasses(r / classPage)[r%classPage]
}

// cachedClass is the part of classOf that is small enough to be inlined.
func cachedClass(r rune) (_ class, ok bool) {
	if page := classPages[uint32(r)/classPage].Load(); page != nil {
		return page[uint32(r)%classPage], true
	}
	return 0, false
}

func loadClasses(number rune) *[classPage]class {
	page := new([classPage]class)
	var buf [2 * utf8.UTFMax]byte
	joins := func(a, b rune) bool { return isCluster(utf8.AppendRune(utf8.AppendRune(buf[:0], a), b)) }
	for i := range page {
		r := number*classPage + rune(i)
		switch displaywidth.Rune(r) {
		case 0:
			page[i] = zeroWidth
		case 2:
			page[i] = doubleWidth
		}
		if joins('a', r) || joins(r, r) {
			page[i] |= sticky
		}
	}
	classPages[number].Store(page)
	return page
}

// isCluster reports whether text is a single grapheme cluster.
func isCluster(text []byte) bool {
	n, _, _ := graphemes.SplitFunc(text, true)
	return n == len(text)
}

func runeGlyph(r rune) glyph { return classOf(r).glyph(r) }

func (c class) glyph(r rune) glyph {
	if c&doubleWidth != 0 {
		return glyph(r) | wide
	}
	return glyph(r)
}

// clusterWidthFlag returns wide for a cluster that takes two cells: one that
// starts with a wide character, or asks for that character as an emoji.
func clusterWidthFlag(text []byte) glyph {
	const emojiPresentation = '\uFE0F'
	first, n := utf8.DecodeRune(text)
	if second, _ := utf8.DecodeRune(text[n:]); second == emojiPresentation {
		return wide
	}
	return runeGlyph(first) & wide
}

// isSticky reports whether a glyph could share a cluster with a neighbour.
func (g glyph) isSticky() bool {
	return g >= utf8.RuneSelf && (g&clustered != 0 || classOf(rune(g&glyphValue))&sticky != 0)
}
