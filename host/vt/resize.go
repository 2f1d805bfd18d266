package vt

import (
	"math"
	"slices"
)

// Resize changes the size. The main screen and the history are wrapped anew,
// and rows that no longer fit go to the history. The alternate screen is
// cropped, since its program will redraw it.
func (t *Terminal) Resize(cols, rows int) {
	cols, rows = clampSize(cols, rows)
	if cols == t.cols && rows == t.rows {
		return
	}
	if t.screen == &t.main {
		t.reflow(cols, rows, &t.cursor)
		t.cropAlt(cols, rows, &t.alt.saved)
	} else {
		t.reflow(cols, rows, &t.main.saved)
		t.cropAlt(cols, rows, &t.cursor)
	}
	for _, c := range []*cursor{&t.cursor, &t.main.saved, &t.alt.saved} {
		c.x, c.y = min(c.x, cols-1), clamp(c.y, 0, rows-1)
		c.pendingWrap = c.pendingWrap && c.x == cols-1
	}
	t.cols, t.rows, t.top, t.bottom = cols, rows, 0, rows-1
	t.tabs = resizeTabs(t.tabs, cols)
	t.afterText = false
	t.tidySymbols()
	if t.reportsSize {
		t.reportSize()
	}
}

// cropAlt keeps the top left of the alternate screen, less the rows that must
// go to keep c in view.
func (t *Terminal) cropAlt(cols, rows int, c *cursor) {
	if t.alt.rows == nil {
		return
	}
	above := max(0, c.y-(rows-1))
	c.y -= above
	kept := make([]row, rows)
	copy(kept, t.alt.rows[above:])
	for y := range kept {
		if t.cols == 1 { // wide characters were clipped, and now have room
			kept[y].unpacked = encodeRow(nil, &kept[y], &t.symbols).decode(nil, &t.symbols, cols)
		}
		kept[y].truncate(cols)
		kept[y].wrapped = false
	}
	t.alt.rows = kept
}

// screenAllowance is the room that the screen's rows have beside the history's,
// while both are wrapped anew.
const screenAllowance = 32 << 20

// reflow wraps the history and the main screen to a new size, and keeps c on
// the same character.
func (t *Terminal) reflow(cols, rows int, c *cursor) {
	w := rewrapper{from: t.cols, to: cols, out: newHistory(t.history.maxLines)}
	w.out.maxLines += min(rows, math.MaxInt-w.out.maxLines)
	w.out.maxBytes += screenAllowance
	for r := range t.history.records() {
		w.add(r, noCursor)
	}
	firstRow := w.rows
	used := max(usedRows(t.main.rows), c.y+1)
	var r record
	for y, line := range t.main.rows[:used] {
		x := noCursor
		if y == c.y {
			x = c.x
			if c.pendingWrap {
				x++
			}
		}
		line.wrapped = line.wrapped && y < used-1
		r = encodeRow(r, &line, &t.symbols)
		w.add(r, x)
	}

	// A full screen stays full, by taking rows back from the history. One with
	// room to spare, as after clear, keeps its first row.
	top := max(w.rows-rows, w.rows-w.out.count)
	if used < t.rows {
		top = max(top, firstRow)
	}
	t.history = newHistory(t.history.maxLines)
	t.main.rows = make([]row, rows)
	y := w.rows - w.out.count - top
	for r := range w.out.records() {
		if y < 0 {
			t.history.add(r)
		} else {
			t.main.rows[y] = row{unpacked: r.decode(nil, &t.symbols, cols), wrapped: r.wrapped()}
		}
		y++
	}
	c.x, c.y, c.pendingWrap = min(w.cursorX, cols-1), w.cursorRow-top, w.cursorX == cols
}

const noCursor = -1

// rewrapper turns rows of one width into rows of another. It holds little more
// than a row at a time, however long the line.
type rewrapper struct {
	from, to int
	out      history
	rows     int // written to out, which may have dropped some

	line    []cell // the part of the current line that is not yet written
	next    []cell
	symbols symbols
	gap     bool // the last row left its last cell empty

	hasCursor          bool // in line, at cursorX
	cursorX, cursorRow int
}

// add takes the next row, and the cursor's column if it is in that row.
func (w *rewrapper) add(r record, cursorX int) {
	// No record is shorter than its row is wide, so this one fits as it is.
	fits := len(r)-headerSize <= w.to && !r.wrapped() || w.from == w.to
	if fits && len(w.line) == 0 && cursorX <= w.to {
		if cursorX != noCursor {
			w.cursorX, w.cursorRow = cursorX, w.rows
		}
		w.out.add(r)
		w.rows++
		return
	}
	if w.symbols.due() {
		w.symbols.sweep([]row{{unpacked: w.line}})
	}
	next := row{unpacked: r.decode(w.next[:0], &w.symbols, w.to)}
	if w.gap && next.at(0).glyph&wide != 0 {
		w.line = w.line[:len(w.line)-1] // it was left because this did not fit
	}
	if cursorX != noCursor {
		w.hasCursor, w.cursorX = true, len(w.line)+cursorX
	}
	width := cursorX
	if r.wrapped() {
		width = w.from
	}
	if n := len(next.cells()); n < width {
		clear(next.claim(n, width))
	}
	w.gap = r.wrapped() && next.at(w.from-1).glyph == 0
	w.line, w.next = append(w.line, next.cells()...), next.cells()
	w.flush(!r.wrapped())
}

// flush writes the rows that are complete.
func (w *rewrapper) flush(lineEnds bool) {
	line := w.line
	// Erased cells at the end of a line are cropped, not wrapped.
	length := len(line) - 1
	if lineEnds {
		length = textEnd(line)
		if w.hasCursor {
			length = max(length, min(w.cursorX, len(line)))
		}
	}
	for length > w.to {
		n := w.to
		if line[n].glyph == wideTail {
			n--
		}
		w.write(row{unpacked: line[:n], wrapped: true})
		line, length = line[n:], length-n
	}
	if lineEnds {
		w.write(row{unpacked: line[:min(len(line), w.to)]})
		line = nil
	}
	w.line = slices.Delete(w.line, 0, len(w.line)-len(line))
}

func (w *rewrapper) write(r row) {
	if w.hasCursor {
		if r.wrapped && w.cursorX >= len(r.cells()) {
			w.cursorX -= len(r.cells())
		} else {
			w.hasCursor, w.cursorRow = false, w.rows
		}
	}
	w.out.push(&r, &w.symbols)
	w.rows++
}
