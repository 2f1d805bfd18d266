package vt

// cursor is the state that DECSC saves.
type cursor struct {
	x, y        int
	pendingWrap bool // the last column was just filled
	origin      bool
	pen         Style
	charsets    charsets
}

const tabWidth = 8

// moveTo puts the cursor at a screen position, or as near as it may go.
func (t *Terminal) moveTo(x, y int) {
	c := &t.cursor
	if c.origin {
		y = clamp(y, t.top, t.bottom)
	}
	c.x, c.y, c.pendingWrap = clamp(x, 0, t.cols-1), clamp(y, 0, t.rows-1), false
}

// originRow is the screen row that the program calls the first.
func (t *Terminal) originRow() int {
	if t.cursor.origin {
		return t.top
	}
	return 0
}

func (t *Terminal) up(n int) {
	y := t.cursor.y - n
	if t.cursor.y >= t.top {
		y = max(y, t.top)
	}
	t.moveTo(t.cursor.x, y)
}

func (t *Terminal) down(n int) {
	y := t.cursor.y + n
	if t.cursor.y <= t.bottom {
		y = min(y, t.bottom)
	}
	t.moveTo(t.cursor.x, y)
}

func (t *Terminal) left(n int) {
	x, y := t.cursor.x-n, t.cursor.y
	if t.modes.ReverseWrap && !t.modes.NoWrap {
		if t.cursor.pendingWrap {
			x++
		}
		for x < 0 && y > t.originRow() && t.screen.rows[y-1].wrapped {
			x, y = x+t.cols, y-1
		}
	}
	t.moveTo(x, y)
}

func (t *Terminal) carriageReturn() { t.cursor.x, t.cursor.pendingWrap = 0, false }

// index moves down a row, scrolling at the bottom of the region.
func (t *Terminal) index() {
	c := &t.cursor
	c.pendingWrap = false
	if c.y == t.bottom {
		t.scrollUp(1)
	} else if c.y < t.rows-1 {
		c.y++
	}
}

func (t *Terminal) reverseIndex() {
	if t.cursor.y == t.top {
		t.insertRows(t.top, 1)
	}
	t.up(1)
}

// tab moves n tab stops forward. As in xterm, a pending wrap stays pending.
func (t *Terminal) tab(n int) {
	for c := &t.cursor; n > 0 && c.x < t.cols-1; {
		c.x++
		if t.tabs[c.x] {
			n--
		}
	}
}

func (t *Terminal) backTab(n int) {
	x := t.cursor.x
	for n > 0 && x > 0 {
		if x--; t.tabs[x] {
			n--
		}
	}
	t.moveTo(x, t.cursor.y)
}

func (t *Terminal) clearTabs(which int) {
	const atCursor, all = 0, 3
	switch which {
	case atCursor:
		t.tabs[t.cursor.x] = false
	case all:
		clear(t.tabs)
	}
}

// resizeTabs gives new columns the default stops.
func resizeTabs(old []bool, cols int) []bool {
	tabs := make([]bool, cols)
	for x := copy(tabs, old); x < cols; x++ {
		tabs[x] = x > 0 && x%tabWidth == 0
	}
	return tabs
}

// saveCursor is DECSC. It saves a pending wrap, as xterm 379 does. In the
// recorded screens of an older xterm the wrap is gone once the text has scrolled
// up, and that is followed too.
func (t *Terminal) saveCursor() { t.screen.saved = t.cursor }

func (t *Terminal) restoreCursor() {
	saved := t.screen.saved
	t.cursor = saved
	t.moveTo(saved.x, saved.y)
	t.cursor.pendingWrap = saved.pendingWrap
}
