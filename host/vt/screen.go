package vt

import "slices"

// screen is what the main and the alternate screen each have of their own.
type screen struct {
	rows     []row
	track    []row // the memory along which rows slides
	saved    cursor
	keyboard keyboardStack
}

// fill is the style of erased cells: the pen's colours, if it has a background.
func (t *Terminal) fill() Style {
	if pen := &t.cursor.pen; pen.BG != 0 {
		return Style{FG: pen.FG, BG: pen.BG}
	}
	return Style{}
}

// scrollUp scrolls the region. Rows that leave the top of the main screen go
// to the history, also when the region is not the whole screen.
func (t *Terminal) scrollUp(n int) {
	t.screen.saved.pendingWrap = false // see saveCursor
	if t.top > 0 {
		t.endLineAbove(t.top)
	} else if t.screen == &t.main {
		for y := range min(n, t.bottom+1) {
			r := &t.main.rows[y]
			if r.wrapped && r.length() < t.cols { // it stands for a full row, so it must count as one
				r.claim(t.cols, t.cols)
			}
			t.history.push(r, &t.symbols)
		}
	}
	t.shiftUp(t.top, n)
}

func (t *Terminal) deleteRows(y, n int) {
	t.endLineAbove(y)
	t.shiftUp(y, n)
}

func (t *Terminal) shiftUp(y, n int) {
	rows := t.screen.rows[y : t.bottom+1]
	n = min(n, len(rows))
	if n == 1 && len(rows) == t.rows {
		t.screen.slide()
		rows = t.screen.rows
	} else {
		rotate(rows, n)
	}
	t.resetRows(rows[len(rows)-n:])
}

func (t *Terminal) insertRows(y, n int) {
	t.endLineAbove(y)
	rows := t.screen.rows[y : t.bottom+1]
	n = min(n, len(rows))
	rotate(rows, len(rows)-n)
	t.resetRows(rows[:n])
	rows[len(rows)-1].wrapped = false
}

// slide moves the first row to the end. The others stay where they are in
// memory, but for once in each screenful.
func (s *screen) slide() {
	if n := len(s.rows); cap(s.rows) == n {
		if len(s.track) != 2*n {
			s.track = make([]row, 2*n)
		}
		s.rows = append(s.track[:0], s.rows...)
	}
	s.rows = append(s.rows[1:], s.rows[0])
}

// rotate moves the first n rows to the end.
func rotate(rows []row, n int) {
	if n == 1 {
		first := rows[0]
		copy(rows, rows[1:])
		rows[len(rows)-1] = first
		return
	}
	slices.Reverse(rows[:n])
	slices.Reverse(rows[n:])
	slices.Reverse(rows)
}

func (t *Terminal) resetRows(rows []row) {
	for i := range rows {
		rows[i].reset(t.cols, t.fill())
	}
}

// endLineAbove records that row y no longer continues the row above it.
func (t *Terminal) endLineAbove(y int) {
	if y > 0 {
		t.screen.rows[y-1].wrapped = false
	} else if t.screen == &t.main {
		t.history.endLine()
	}
}

// editRow returns the cursor's row for an edit, which cancels a pending wrap.
func (t *Terminal) editRow() *row {
	t.cursor.pendingWrap = false
	return &t.screen.rows[t.cursor.y]
}

// shiftColumns inserts or removes n columns at x in every row of the region.
func (t *Terminal) shiftColumns(x, n int, shift func(r *row, x, n, cols int, fill Style)) {
	if !t.inRegion() {
		return
	}
	for y := t.top; y <= t.bottom; y++ {
		shift(&t.screen.rows[y], x, n, t.cols, t.fill())
	}
}

// alignmentTest is DECALN.
func (t *Terminal) alignmentTest() {
	t.top, t.bottom, t.cursor.origin = 0, t.rows-1, false
	t.moveTo(0, 0)
	for y := range t.screen.rows {
		r := &t.screen.rows[y]
		r.wrapped = false
		for x := range r.claim(0, t.cols) {
			r.cells()[x] = cell{glyph: 'E'}
		}
	}
}

// The three modes that switch screens.
const (
	altScreenKept    = 47
	altScreenCleared = 1047
	altScreenSaving  = 1049
)

func (t *Terminal) enterAlt(mode int) {
	if mode == altScreenSaving {
		t.saveCursor()
	}
	if t.alt.rows == nil {
		t.alt.rows = make([]row, t.rows)
	}
	t.screen = &t.alt
	if mode == altScreenSaving {
		t.eraseInDisplay(eraseAll, false)
	}
}

func (t *Terminal) leaveAlt(mode int) {
	if t.screen == &t.alt && mode != altScreenKept {
		t.alt.rows, t.alt.track, t.cursor.pendingWrap = nil, nil, false
	}
	t.screen = &t.main
	if mode == altScreenSaving {
		t.restoreCursor()
	}
}

func (t *Terminal) setMargins(top, bottom int) {
	bottom = min(bottom, t.rows-1)
	if top < bottom {
		t.top, t.bottom = top, bottom
		t.moveTo(0, 0)
	}
}

func (t *Terminal) inRegion() bool { return t.cursor.y >= t.top && t.cursor.y <= t.bottom }
