package vt

// glyph is what a cell shows: a rune or the number of a cluster, and flags.
// Zero is a cell that was never written, or was erased.
type glyph uint32

const (
	glyphValue glyph = 1<<21 - 1
	clustered  glyph = 1 << 21 // the value is a number in symbols.clusters
	wide       glyph = 1 << 22
	wideTail   glyph = 1 << 23 // the right half of the wide cell before
)

func (g glyph) width() int {
	switch {
	case g&wide != 0:
		return 2
	case g == wideTail:
		return 0
	}
	return 1
}

// cell holds no pointer, so the garbage collector never scans a screen.
type cell struct {
	glyph glyph
	style Style
}

func (c cell) isBlank() bool { return c.glyph&^' ' == 0 && c.style == Style{} }

// row is one row of a screen. Cells beyond its length are empty, which makes
// clearing a row free and lets one that was never used take no memory.
type row struct {
	unpacked []cell // empty while the row is packed; read it through cells
	packed   packed
	wrapped  bool // the text continues on the next row
}

func (r *row) length() int { return len(r.unpacked) + r.packed.width }

func (r *row) at(x int) cell {
	if x < r.length() {
		return r.cells()[x]
	}
	return cell{}
}

// claim returns cells from..to for the caller to overwrite.
func (r *row) claim(from, to int) []cell {
	n := len(r.cells())
	if from < n {
		r.cut(from)
		r.cut(to)
	}
	if to > n {
		r.reserve(to)
		r.unpacked = r.unpacked[:to]
		if from > n {
			clear(r.unpacked[n:from])
		}
	}
	return r.unpacked[from:to]
}

func (r *row) reserve(n int) {
	const step = 32
	if n > cap(r.unpacked) {
		r.unpacked = append(make([]cell, 0, (n+step-1)/step*step), r.unpacked...)
	}
}

// cut erases a wide character that straddles the left edge of column x,
// in a row that is not packed.
func (r *row) cut(x int) {
	if x < len(r.unpacked) && r.unpacked[x].glyph == wideTail {
		erased := cell{style: Style{BG: r.unpacked[x].style.BG}}
		r.unpacked[x-1], r.unpacked[x] = erased, erased
	}
}

// truncate empties the cells from x on.
func (r *row) truncate(x int) {
	if x == 0 {
		r.unpacked, r.packed.width = r.unpacked[:0], 0
	} else if x < r.length() {
		r.unpack()
		r.cut(x)
		r.unpacked = r.unpacked[:x]
	}
}

// erase empties cells from..to and gives them a style, which is the default
// unless it has a background.
func (r *row) erase(from, to int, fill Style) {
	if fill.BG == 0 && to >= r.length() {
		r.truncate(from)
		return
	}
	cells := r.claim(from, to)
	n := copy(cells, []cell{{style: fill}})
	for n < len(cells) {
		n += copy(cells[n:], cells[:n])
	}
}

func (r *row) reset(cols int, fill Style) {
	r.truncate(0)
	r.wrapped = false
	if fill.BG != 0 {
		r.erase(0, cols, fill)
	}
}

// insert opens n erased cells at x and pushes the rest towards the edge.
func (r *row) insert(x, n, cols int, fill Style) {
	n = min(n, cols-x)
	r.unpack()
	r.cut(x)
	r.truncate(cols - n)
	if end := len(r.unpacked); x < end {
		r.claim(end, end+n)
		copy(r.unpacked[x+n:], r.unpacked[x:end])
		clear(r.unpacked[x : x+n])
	}
	r.erase(x, x+n, fill)
}

// remove takes out n cells at x and lets erased ones in at the edge.
func (r *row) remove(x, n, cols int, fill Style) {
	n = min(n, cols-x)
	if x+n < len(r.cells()) {
		r.cut(x)
		r.cut(x + n)
		r.unpacked = append(r.unpacked[:x], r.unpacked[x+n:]...)
	} else {
		r.truncate(x)
	}
	r.erase(cols-n, cols, fill)
}

// trimBlanks drops the trailing cells that show nothing.
func trimBlanks(cells []cell) []cell {
	for len(cells) > 0 && cells[len(cells)-1].isBlank() {
		cells = cells[:len(cells)-1]
	}
	return cells
}

// textEnd is the column after the last cell that was written, not erased.
func textEnd(cells []cell) int {
	n := len(cells)
	for n > 0 && cells[n-1].glyph == 0 {
		n--
	}
	return n
}

// usedRows is the number of rows down to the last one that shows something.
func usedRows(rows []row) int {
	n := len(rows)
	for n > 0 && len(trimBlanks(rows[n-1].cells())) == 0 {
		n--
	}
	return n
}
