package vt

import "fmt"

// protection says which erasures spare the protected cells. As in xterm, it is
// one setting for both screens, and the latest of DECSCA and SPA decides it.
type protection uint8

const (
	fromNone      protection = iota
	fromSelective            // after DECSCA: from DECSED and DECSEL
	fromAll                  // after SPA: also from ED, EL and ECH
)

// The sequences that turn protection on and off for the pen.
const (
	startSelective, endSelective = "\x1b[1\"q", "\x1b[0\"q" // DECSCA
	startGuarded, endGuarded     = "\x1bV", "\x1bW"         // SPA and EPA
)

// selectProtection is DECSCA.
func (t *Terminal) selectProtection(value int) {
	t.protection = fromSelective
	if value <= 2 {
		t.cursor.pen.protect(value == 1)
	}
}

// The parts of a row or screen that EL and ED erase.
const (
	eraseAfter = iota
	eraseBefore
	eraseAll
	eraseHistory
)

// eraseSelectively is DECSED and DECSEL. It reports whether to forward c.
func (t *Terminal) eraseSelectively(c *csi) bool {
	spare := t.protection != fromNone
	if c.final == 'J' {
		t.eraseInDisplay(c.params[0], spare)
	} else {
		t.eraseInLine(c.params[0], spare)
	}
	if !spare { // painting leaves a real terminal at fromSelective, where it would spare them
		t.forward(fmt.Appendf(nil, "\x1b[%d%c", c.params[0], c.final))
	}
	return spare
}

// eraseCharacters is ECH.
func (t *Terminal) eraseCharacters(n int, spare bool) {
	c := &t.cursor
	t.eraseCells(t.editRow(), c.x, min(c.x+n, t.cols), spare)
}

func (t *Terminal) eraseInLine(part int, spare bool) {
	r := &t.screen.rows[t.cursor.y]
	switch part {
	case eraseAfter:
		t.eraseCharacters(t.cols, spare)
		r.wrapped = false
	case eraseBefore:
		t.eraseCells(r, 0, t.cursor.x+1, spare)
	case eraseAll:
		t.eraseRows(t.cursor.y, t.cursor.y+1, spare)
	}
}

func (t *Terminal) eraseInDisplay(part int, spare bool) {
	c := &t.cursor
	if part == eraseAfter && c.x == 0 && c.y == 0 || part == eraseBefore && c.x == t.cols-1 && c.y == t.rows-1 {
		part = eraseAll
	}
	switch part {
	case eraseAfter:
		t.eraseRows(c.y+1, t.rows, spare)
		t.eraseInLine(part, spare)
	case eraseBefore:
		t.eraseRows(0, c.y, spare)
		t.eraseInLine(part, spare)
		t.endLineAbove(0)
	case eraseAll:
		if spared := t.eraseRows(0, t.rows, spare); spare && !spared {
			t.protection = fromNone // as xterm does, whatever the pen and the other screen hold
		}
		t.endLineAbove(0)
	case eraseHistory:
		t.history = newHistory(t.history.maxLines)
	}
}

// eraseRows erases rows from..to, and reports whether it spared a cell.
func (t *Terminal) eraseRows(from, to int, spare bool) (spared bool) {
	for y := from; y < to; y++ {
		r := &t.screen.rows[y]
		spared = t.eraseCells(r, 0, t.cols, spare) || spared
		r.wrapped = false
	}
	return spared
}

// eraseCells erases cells from..to, but for the protected ones if spare is set,
// and reports whether it spared any. Erasing a cell cancels a pending wrap.
func (t *Terminal) eraseCells(r *row, from, to int, spare bool) (spared bool) {
	erase := func(end int) {
		if from < end {
			r.erase(from, end, t.fill())
			t.cursor.pendingWrap = false
		}
	}
	for x := from; spare && x < to; x++ {
		if r.at(x).style.isProtected() {
			erase(x)
			from, spared = x+1, true
		}
	}
	erase(to)
	return spared
}
