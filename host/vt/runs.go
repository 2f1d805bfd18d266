package vt

import (
	"encoding/binary"
	"math/bits"
	"unicode/utf8"
)

// printableLength is the length of the printable ASCII that p starts with. It
// looks at sixteen bytes at a time.
func printableLength(p []byte) int {
	n := 0
	for ; n < len(p)-15; n += 16 {
		block := (*[16]byte)(p[n : n+16])
		low, high := unprintable(binary.LittleEndian.Uint64(block[:])), unprintable(binary.LittleEndian.Uint64(block[8:]))
		if low|high != 0 {
			first := bits.TrailingZeros64(low)
			return n + (first+first/64*bits.TrailingZeros64(high))/8
		}
	}
	for n < len(p) && isPrintableASCII(p[n]) {
		n++
	}
	return n
}

// unprintable sets the top bit of the first byte that is below a space, or from DEL up.
func unprintable(word uint64) uint64 {
	const ones = 0x0101010101010101
	return ((word - ' '*ones) | (word + ones)) & (0x80 * ones)
}

// printLines is the usual case in one loop: ASCII that is added to packed rows, with
// SGR and line ends between. It returns the length that it printed, which can be 0.
func (t *Terminal) printLines(p []byte) (used int) {
	c := &t.cursor
	r := &t.screen.rows[c.y]
	if !t.canPack(r) || c.pendingWrap || !t.printsAsIs() {
		return 0
	}
	for {
		rest := p[used:]
		n := printableLength(rest)
		if n >= t.cols-c.x {
			return used
		}
		if n > 0 {
			r.packed.add(rest[:n], n, &c.pen)
			c.x, used, rest, t.afterText = c.x+n, used+n, rest[n:], true
		}
		switch {
		case len(rest) < 2:
			return used
		case rest[0] == esc:
			if n = t.applySGR(rest); n == 0 {
				return used
			}
			used, t.afterText = used+n, false
		case rest[0] == '\r' && rest[1] == '\n':
			c.x, used, t.afterText = 0, used+2, false
			t.index()
			if r = &t.screen.rows[c.y]; !t.canPack(r) {
				return used
			}
		default:
			return used
		}
	}
}

// printsAsIs reports whether ASCII is neither translated nor inserted.
func (t *Terminal) printsAsIs() bool {
	sets := &t.cursor.charsets
	return sets.sets[sets.active] == 0 && t.singleShift == 0 && !t.modes.Insert
}

// printASCII prints printable ASCII, a row's worth at a time.
func (t *Terminal) printASCII(text []byte) {
	c := &t.cursor
	if !t.printsAsIs() {
		for _, b := range text {
			t.printRune(rune(b))
		}
		return
	}
	for len(text) > 0 {
		if c.pendingWrap {
			t.wrap(1)
		}
		n := min(len(text), t.cols-c.x)
		if r := &t.screen.rows[c.y]; t.canPack(r) {
			r.packed.add(text[:n], n, &c.pen)
		} else {
			writeASCII(r.claim(c.x, c.x+n), text, c.pen)
		}
		t.advance(n)
		text = text[n:]
	}
	t.afterText = true
}

func writeASCII(cells []cell, text []byte, pen Style) {
	for ; len(cells) > 4; cells, text = cells[4:], text[4:] {
		to, from := (*[4]cell)(cells), (*[4]byte)(text)
		to[0].glyph, to[1].glyph, to[2].glyph, to[3].glyph = glyph(from[0]), glyph(from[1]), glyph(from[2]), glyph(from[3])
		to[0].style, to[1].style, to[2].style, to[3].style = pen, pen, pen, pen
	}
	for i, b := range text[:len(cells)] {
		cells[i].glyph, cells[i].style = glyph(b), pen
	}
}

// printLone prints characters that nothing before them could join, a row's worth
// at a time, until text has another kind. It returns the length that it printed.
func (t *Terminal) printLone(text []byte) (used int) {
	c := &t.cursor
	for {
		if r := &t.screen.rows[c.y]; t.canPack(r) && !c.pendingWrap {
			if n, width := measureLone(text[used:], t.cols-c.x); n > 0 {
				r.packed.add(text[used:used+n], width, &c.pen)
				t.advance(width)
				used += n
			}
		}
		char, n := utf8.DecodeRune(text[used:])
		class := classOf(char)
		if n < 2 || !class.isLone() {
			return used
		}
		if t.cols > 1 && !t.fits(class.width()) {
			t.wrap(class.width())
			continue
		}
		t.put(class.glyph(char), &c.pen)
		used += n
	}
}

// measureLone returns the length and the width of the lone characters that text
// starts with, up to those that fill room.
func measureLone(text []byte, room int) (length, width int) {
	for {
		for width+2 <= room && length+4 <= len(text) && isIdeograph(binary.BigEndian.Uint32(text[length:length+4])) {
			length, width = length+3, width+2
		}
		char, n := decodeThreeBytes(text[length:])
		class, ok := cachedClass(char)
		if n == 0 || !ok {
			char, n = utf8.DecodeRune(text[length:])
			class = classOf(char)
		}
		next := width + class.width()
		if n < 2 || !class.isLone() || next > room {
			return length, width
		}
		length, width = length+n, next
	}
}

// isIdeograph reports whether four bytes begin with one of U+4E00 to U+9FFF, which are all wide and lone.
func isIdeograph(word uint32) bool {
	const first, afterLast = 0xe4b88000, 0xea000000
	return word-first < afterLast-first && word&0xc0c000 == 0x808000
}

// decodeThreeBytes is utf8.DecodeRune for the characters of CJK and box drawing,
// and small enough to be inlined. For any others the length is 0.
func decodeThreeBytes(text []byte) (char rune, length int) {
	if len(text) < 4 {
		return 0, 0
	}
	word := binary.BigEndian.Uint32(text)
	char = rune(word>>12&0xf000 | word>>10&0xfc0 | word>>8&0x3f)
	if word&0xf0c0c000 != 0xe0808000 || char < 0x800 || char >= 0xd800 { // overlong, or from the surrogates on
		return 0, 0
	}
	return char, 3
}
