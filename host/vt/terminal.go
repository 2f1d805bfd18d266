// Package vt is a terminal emulator without a display. It keeps the screen,
// history and modes of a program, answers the program's queries, and can bring
// a real terminal to the same state at any point in the stream.
//
// Where terminals disagree it follows xterm. A cell holds one grapheme
// cluster. No input costs more than bounded time per byte and bounded memory.
//
// Output goes from parser.go to runs.go and print.go, if it is text, and else to
// dispatch.go, which acts through cursor.go, screen.go, erase.go, modes.go, osc.go
// and query.go. A screen is rows of cells (row.go, packed.go), whose longer strings
// are in symbols.go, and the rows that leave it are records (record.go) in
// history.go. The way back, from this state to the bytes for a real terminal, is
// snapshot.go.
package vt

// Sizes beyond these are clamped.
const (
	MaxCols = 1000
	MaxRows = 500
)

// Options configure a Terminal. The callbacks may be nil. They run inside
// Write, Forward and Resize, and must not call those.
type Options struct {
	// History is the number of scrolled-off lines to keep. A line that wraps
	// counts once.
	History int
	// Reply receives the answers to the program's queries.
	Reply func(answer []byte)
	// Title is called whenever the program sets the window title.
	Title func(title string)
	// OSC receives the commands that the emulator does not interpret. Data is
	// what follows "code;" and is valid only during the call. A consumed
	// command is not forwarded.
	OSC func(code int, data []byte) (consumed bool)
	// Version is the answer to XTVERSION.
	Version string
}

// Terminal is an emulated terminal. It is not safe for concurrent use.
type Terminal struct {
	options    Options
	cols, rows int

	main, alt screen
	screen    *screen // the one that shows
	history   history
	symbols   symbols

	cursor      cursor
	top, bottom int // the scroll region, inclusive
	tabs        []bool
	protection  protection
	singleShift uint8 // the character set for the next character only, or 0
	// afterText is set while the last thing forwarded was text: only then can
	// the cell before the cursor be repeated, or grow by a spacing character.
	afterText bool

	modes       Modes
	touched     flagSet // the flags that the program has ever set or reset
	savedFlags  flagSet
	reportsSize bool // mode 2048

	title  string
	titled bool
	titles []string
	colors colors

	parser parser
}

// Cursor is the zero-based position of the cursor.
type Cursor struct {
	X, Y    int
	Visible bool
}

// New returns a blank terminal.
func New(cols, rows int, o Options) *Terminal {
	t := &Terminal{options: o}
	t.cols, t.rows = clampSize(cols, rows)
	t.history = newHistory(max(o.History, 0))
	t.hardReset()
	return t
}

func clampSize(cols, rows int) (int, int) {
	return clamp(cols, 1, MaxCols), clamp(rows, 1, MaxRows)
}

func clamp(n, low, high int) int { return max(low, min(n, high)) }

// hardReset is RIS. History, title, colours and the alternate screen's saved
// cursor survive it.
func (t *Terminal) hardReset() {
	t.main, t.alt = screen{rows: make([]row, t.rows)}, screen{saved: t.alt.saved}
	t.alt.saved.pen.link = 0 // its symbol goes
	t.screen = &t.main
	t.history.endLine()
	t.symbols = symbols{}
	t.cursor, t.singleShift, t.protection = cursor{}, 0, fromNone
	t.top, t.bottom = 0, t.rows-1
	t.tabs = resizeTabs(nil, t.cols)
	t.modes, t.reportsSize = Modes{}, false
}

// softReset is DECSTR.
func (t *Terminal) softReset() {
	t.cursor = cursor{x: t.cursor.x, y: t.cursor.y, pendingWrap: t.cursor.pendingWrap}
	t.screen.saved, t.singleShift, t.protection = cursor{}, 0, fromNone
	t.top, t.bottom = 0, t.rows-1
	m := &t.modes
	m.HideCursor, m.Insert, m.NoWrap, m.ReverseWrap = false, false, false, false
	m.AppCursor, m.AppKeypad = false, false
	m.CursorShape, m.ModifyOtherKeys = 0, 0
}

// Size returns the size of the screen.
func (t *Terminal) Size() (cols, rows int) { return t.cols, t.rows }

// Cursor returns the cursor.
func (t *Terminal) Cursor() Cursor {
	return Cursor{X: t.cursor.x, Y: t.cursor.y, Visible: !t.modes.HideCursor}
}

// Title returns the window title.
func (t *Terminal) Title() string { return t.title }

// Cell is one position of the screen. A blank has the text " ". A wide
// character has width 2, and the cell after it has no text and width 0.
type Cell struct {
	Text  string
	Width int
	Style Style
	Link  string // the target of an OSC 8 hyperlink
}

// Cell returns the cell at a zero-based position, or the zero Cell outside the
// screen.
func (t *Terminal) Cell(x, y int) Cell {
	if x < 0 || x >= t.cols || y < 0 || y >= t.rows {
		return Cell{}
	}
	c := t.screen.rows[y].at(x)
	return Cell{
		Text:  string(t.symbols.appendText(nil, c.glyph)),
		Width: c.glyph.width(),
		Style: c.style.look(),
		Link:  linkTarget(t.symbols.links.get(uint32(c.style.link))),
	}
}

// Line returns the text of a screen row without trailing blanks.
func (t *Terminal) Line(y int) string {
	if y < 0 || y >= t.rows {
		return ""
	}
	return string(t.symbols.appendPlain(nil, t.screen.rows[y].cells()))
}

// Text returns every row of the screen, as Line does.
func (t *Terminal) Text() []string { return t.screenRows((*symbols).appendPlain) }

// Styled returns every row of the screen with SGR sequences and no others.
// Each row starts from the default style and leaves it in force.
func (t *Terminal) Styled() []string { return t.screenRows((*symbols).appendStyled) }

type rowFormat func(s *symbols, dst []byte, cells []cell) []byte

func (t *Terminal) screenRows(format rowFormat) []string {
	lines := make([]string, t.rows)
	var buf []byte
	for y := range lines {
		buf = format(&t.symbols, buf[:0], t.screen.rows[y].cells())
		lines[y] = string(buf)
	}
	return lines
}

// History returns the rows that scrolled off the main screen, oldest first, in
// the form of Styled or of Text.
func (t *Terminal) History(styled bool) []string {
	format := (*symbols).appendPlain
	if styled {
		format = (*symbols).appendStyled
	}
	lines := make([]string, 0, t.history.count)
	var buf []byte
	for r, s := range t.history.rows(t.cols) {
		buf = format(s, buf[:0], r.cells())
		lines = append(lines, string(buf))
	}
	return lines
}

// Wraps returns the rows whose line goes on in the next, counted through the
// history and then the screen. Each has the number of spaces that were written
// at its end, which Styled leaves out.
func (t *Terminal) Wraps() map[int]int {
	wraps, y := map[int]int{}, 0
	note := func(r row) {
		if r.wrapped {
			wraps[y] = max(textEnd(r.cells())-len(trimBlanks(r.cells())), 0)
		}
		y++
	}
	for r := range t.history.rows(t.cols) {
		note(r)
	}
	if t.screen == &t.alt {
		delete(wraps, y-1) // it goes on in the main screen
	}
	for _, r := range t.screen.rows {
		note(r)
	}
	return wraps
}
