package vt

import "fmt"

// painter writes the bytes that draw cells on a real terminal.
type painter struct {
	out  []byte
	cols int

	pen      Style // without its link
	link     string
	guarding bool  // the pen is protected by SPA, not by DECSCA
	previous glyph // printed with no control after it, or 0

	started bool // a row has been drawn
	flowing bool // that row is wrapped, and the next character will wrap it
	gap     bool // its last cell is empty and has not been drawn
}

func (p *painter) control(sequence string) {
	p.out, p.previous = append(p.out, sequence...), 0
}

func (p *painter) controlf(format string, args ...any) {
	p.out, p.previous = fmt.Appendf(p.out, format, args...), 0
}

func (p *painter) mode(number int, on bool) {
	p.out, p.previous = appendMode(p.out, number, on), 0
}

func (p *painter) moveTo(x, y int) { p.controlf("\x1b[%d;%dH", y+1, x+1) }

// setPen changes to a style whose link is in s.
func (p *painter) setPen(style Style, s *symbols) {
	if link := s.links.get(uint32(style.link)); link != p.link {
		p.link = link
		if link == "" {
			p.control(endLink)
		} else {
			p.control("\x1b]8;" + link + st)
		}
	}
	if style.isProtected() != p.pen.isProtected() {
		p.protect(style.isProtected())
	}
	if style.look() != p.pen.look() {
		p.out, p.previous = style.appendSGR(p.out), 0
	}
	p.pen, p.pen.link = style, 0
}

func (p *painter) protect(on bool) {
	switch {
	case p.guarding && on:
		p.control(startGuarded)
	case p.guarding:
		p.control(endGuarded)
	case on:
		p.control(startSelective)
	default:
		p.control(endSelective)
	}
}

// setProtection must follow the last erasure, which it could hold back. No
// sequence leads to fromNone alone; eraseSelectively makes up for that.
func (p *painter) setProtection(to protection) {
	p.guarding = to == fromAll
	if p.guarding {
		p.protect(true)
	}
	if to != fromNone {
		p.protect(p.pen.isProtected())
	}
}

func (p *painter) plainPen() { p.setPen(Style{}, &symbols{}) }

// endText keeps the next character from joining or repeating the last.
func (p *painter) endText() {
	if p.previous != 0 {
		p.out, p.previous = p.pen.appendSGR(p.out), 0
	}
}

func (p *painter) cell(c cell, s *symbols) {
	if c.glyph == wideTail {
		return
	}
	if c.style != p.pen || p.link != "" {
		p.setPen(c.style, s)
	}
	if c.glyph > del && (c.glyph.isSticky() || p.previous.isSticky()) {
		p.endText()
	}
	p.out, p.previous = s.appendText(p.out, c.glyph), max(c.glyph, ' ')
}

// row draws a row below the last one, on an empty line, scrolling if need be.
// A wrapped row is drawn by letting it wrap, so that the real terminal knows.
func (p *painter) row(r *row, s *symbols) {
	x := 0
	if p.flowing {
		x = p.flowInto(r, s)
	} else if p.started {
		p.plainPen()
		p.control("\r\n")
	}
	p.started, p.flowing = true, r.wrapped
	p.gap = r.wrapped && p.cols > 1 && r.at(p.cols-1) == cell{}
	cells := r.cells()
	shown, end := trimBlanks(cells), p.cols
	if !r.wrapped {
		end = textEnd(shown)
	} else if p.gap {
		end--
	}
	for ; x < min(end, len(cells)); x++ {
		p.cell(cells[x], s)
	}
	for ; x < end; x++ {
		p.cell(cell{}, s)
	}
	if !r.wrapped {
		p.erased(shown, x, s)
	}
}

// flowInto wraps to a row by drawing its first character, and returns the
// column after that.
func (p *painter) flowInto(r *row, s *symbols) int {
	first := r.at(0)
	if p.gap && first.glyph&wide == 0 {
		p.cell(cell{}, s)
	}
	p.cell(first, s)
	width := first.glyph.width()
	if first.style.BG != 0 && width < p.cols {
		// If that scrolled, it gave the whole row its background.
		p.plainPen()
		p.control("\x1b[K")
	}
	return width
}

// erased draws the backgrounds of the erased cells that end a row, from x on.
func (p *painter) erased(cells []cell, x int, s *symbols) {
	for x < len(cells) {
		n := 1
		for x+n < len(cells) && cells[x+n] == cells[x] {
			n++
		}
		p.setPen(cells[x].style, s)
		p.controlf("\x1b[%dG\x1b[%dX", x+1, n)
		x += n
	}
}

// rows draws the rest of a screen and ends with the default pen.
func (p *painter) rows(rows []row, s *symbols) {
	for y := range rows {
		p.row(&rows[y], s)
	}
	p.plainPen()
	p.started = false
}

func (p *painter) charsets(from, to charsets) {
	for slot, set := range to.sets {
		if set != from.sets[slot] {
			if set == 0 {
				set = 'B'
			}
			p.controlf("\x1b%c%c", '('+slot, set)
		}
	}
	if to.active != from.active {
		p.control([...]string{"\x0f", "\x0e", "\x1bn", "\x1bo"}[to.active])
	}
}

func (p *painter) pushKeyboard(k keyboardStack) {
	if k.entries[0] != 0 {
		p.controlf("\x1b[=%d;1u", k.entries[0])
	}
	for _, flags := range k.entries[1 : k.depth+1] {
		p.controlf("\x1b[>%du", flags)
	}
}

func (p *painter) popKeyboard(k keyboardStack) {
	if k.depth > 0 {
		p.controlf("\x1b[<%du", k.depth)
	}
	if k.entries[0] != 0 {
		p.control("\x1b[=0;1u")
	}
}
