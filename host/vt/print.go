package vt

import "unicode/utf8"

func (t *Terminal) printRune(r rune) {
	shift := t.singleShift
	t.singleShift = 0
	if r < utf8.RuneSelf {
		slot := t.cursor.charsets.active
		if shift != 0 {
			slot = shift
		}
		t.put(glyph(t.cursor.charsets.sets[slot].translate(r)), &t.cursor.pen)
		// A shifted character could not be printed again to the same effect.
		t.afterText = shift == 0
		return
	}
	if !t.join(r) {
		t.put(runeGlyph(r), &t.cursor.pen)
		t.afterText = true
	}
}

// put writes a glyph at the cursor and moves past it.
func (t *Terminal) put(g glyph, style *Style) {
	c := &t.cursor
	if t.cols == 1 {
		g &^= wide
	}
	width := g.width()
	if !t.fits(width) {
		t.wrap(width)
	}
	r := &t.screen.rows[c.y]
	if t.modes.Insert {
		r.insert(c.x, width, t.cols, Style{})
	}
	cells := r.claim(c.x, c.x+width)
	cells[0].glyph, cells[0].style = g, *style
	if width == 2 {
		cells[1].glyph, cells[1].style = wideTail, *style
	}
	t.advance(width)
}

func (t *Terminal) fits(width int) bool { return !t.cursor.pendingWrap && t.cursor.x+width <= t.cols }

func (t *Terminal) advance(n int) {
	c := &t.cursor
	c.x += n
	if c.x >= t.cols {
		c.x, c.pendingWrap = t.cols-1, true
	}
}

// wrap makes room for a glyph that does not fit in the rest of the row.
func (t *Terminal) wrap(width int) {
	c := &t.cursor
	if t.modes.NoWrap {
		c.x, c.pendingWrap = t.cols-width, false
		return
	}
	// Below the scroll region, the last row has no next one.
	t.screen.rows[c.y].wrapped = c.y == t.bottom || c.y < t.rows-1
	c.x = 0
	t.index()
}

// mayJoin reports whether a lone character could join the one before the cursor.
func (t *Terminal) mayJoin() bool {
	r := &t.screen.rows[t.cursor.y]
	return t.afterText && r.packed.width == 0 && r.at(max(t.previous(), 0)).glyph.isSticky()
}

// previous returns the column of the character before the cursor, or -1.
func (t *Terminal) previous() int {
	x := t.cursor.x
	if !t.cursor.pendingWrap {
		x--
	}
	if x > 0 && t.screen.rows[t.cursor.y].at(x).glyph == wideTail {
		x--
	}
	return x
}

// join adds r to the character before the cursor if that is where it belongs.
// It needs no lookahead, so it does not matter where the stream is split.
func (t *Terminal) join(r rune) bool {
	class := classOf(r)
	spacing := class&zeroWidth == 0
	x := t.previous()
	if x < 0 || spacing && !t.afterText {
		return !spacing
	}
	line := &t.screen.rows[t.cursor.y]
	if !t.afterText && line.at(x).isBlank() && !line.at(t.cursor.x).isBlank() {
		x = t.cursor.x // as xterm does with a mark that follows no text
	}
	base := line.at(x)
	if spacing && class&sticky == 0 && !base.glyph.isSticky() {
		return false
	}
	text := utf8.AppendRune(t.symbols.appendText(t.parser.cluster[:0], base.glyph), r)
	if spacing && !isCluster(text) {
		return false
	}
	if len(text) > maxClusterBytes {
		return true
	}
	t.tidySymbols()
	g := t.symbols.cluster(text)
	if g&wide != 0 && base.glyph&wide == 0 && t.cols > 1 {
		t.widen(x, cell{g, base.style})
		return true
	}
	if base.glyph == 0 {
		line.claim(x, x+1)
	}
	line.cells()[x] = cell{g&^wide | base.glyph&wide, base.style}
	return true
}

// widen takes back the narrow character at x and prints a wide one instead.
func (t *Terminal) widen(x int, c cell) {
	line := &t.screen.rows[t.cursor.y]
	if t.modes.Insert {
		line.remove(x, 1, t.cols, Style{})
	} else {
		line.erase(x, x+1, Style{})
	}
	t.cursor.x, t.cursor.pendingWrap = x, false
	t.put(c.glyph, &c.style)
}

// repeat is REP. Repeats that would only scroll past are left out, in whole
// rows, so the screen ends the same.
func (t *Terminal) repeat(n int) {
	if !t.afterText {
		return
	}
	c := t.screen.rows[t.cursor.y].at(t.previous())
	perRow := t.cols / c.glyph.width()
	if enough := perRow * 2 * t.rows; n > enough {
		n = enough + (n-enough)%perRow
	}
	for range n {
		t.put(c.glyph, &t.cursor.pen)
	}
}
