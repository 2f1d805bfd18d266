package vt

import (
	"maps"
	"math"
	"slices"
	"strings"
)

const (
	resetPen = "\x1b[0m"
	endLink  = "\x1b]8;;" + st
	enterAlt = "\x1b[?1049h"
	leaveAlt = "\x1b[?1049l"
	endFrame = "\x1b[?2026l"

	// resetScreens ends on the main screen with both keyboard stacks empty.
	resetScreens = enterAlt + "\x1b[<99u" + leaveAlt + "\x1b[<99u"
	// resetDrawing moves the cursor. It must follow leaveAlt, which restores a pen.
	resetDrawing = resetPen + endLink + endSelective + "\x1b(B\x1b)B\x1b*B\x1b+B\x0f" +
		"\x1b[?6l\x1b[r\x1b[4l\x1b[20l\x1b[?7h"
	resetInput = "\x1b[?9l\x1b[?1000l\x1b[?1002l\x1b[?1003l\x1b[?1005l\x1b[?1006l\x1b[?1015l\x1b[?1016l" +
		"\x1b[?1l\x1b>\x1b[?1004l\x1b[?2004l\x1b[?2031l\x1b[>4m"
	// endShift uses up a single shift, on a cell that does not matter.
	endShift         = " \r"
	resetCursorShape = "\x1b[0 q"
	showCursor       = "\x1b[?25h"
	resetColors      = "\x1b]104" + st + "\x1b]110" + st + "\x1b]111" + st + "\x1b]112" + st
)

// Reset does what Leave does, for a terminal whose state is unknown. It ends
// on a new line at the bottom of the screen.
const Reset = "\x18" + endFrame + resetScreens + resetDrawing + resetInput + "\x1b[?5l\x1b[?45l" +
	resetCursorShape + showCursor + resetColors + "\x1b[9999;1H\n" + endShift

// Snapshot returns the bytes that bring a real terminal to this state, history
// included. That terminal must have the same size and be in its default modes.
// The text above its cursor moves into its scrollback. What Forward returns
// from now on can follow directly.
func (t *Terminal) Snapshot() []byte { return t.SnapshotWithin(math.MaxInt) }

// SnapshotWithin is Snapshot without the older half of the history, as often as it takes to keep that within a size.
func (t *Terminal) SnapshotWithin(limit int) []byte {
	for skip := 0; ; {
		p := &painter{cols: t.cols, out: make([]byte, 0, min(t.history.size(), limit)+t.cols*t.rows)}
		p.control(resetPen + "\r" + strings.Repeat("\n", t.rows-1) + "\x1b[H\x1b[J")
		rows := 0
		for r, s := range t.history.rows(t.cols) {
			if rows++; rows > skip && len(p.out) <= limit {
				p.row(&r, s)
			}
		}
		if len(p.out) <= limit || skip == rows {
			t.paint(p)
			t.resumeText(p)
			return p.out
		}
		skip += (rows - skip + 1) / 2
	}
}

// Repaint is like Snapshot without the history, for a real terminal that may
// be in any earlier state of this one.
func (t *Terminal) Repaint() []byte {
	p := &painter{cols: t.cols}
	p.control(resetScreens + resetDrawing + resetInput + resetCursorShape)
	p.control(enterAlt + "\x1b[H\x1b7" + leaveAlt)
	if t.colors.changed != nil {
		p.control(resetColors)
	}
	// Erasing row by row keeps the stale screen out of the scrollback. The
	// last erasure is for a terminal that is taller, as a second viewer's may be.
	p.control(endShift + strings.Repeat("\x1b[2K\x1b[B", t.rows) + "\x1b[J\x1b[H")
	t.paintTabs(p, resizeTabs(nil, t.cols))
	t.paint(p)
	p.control(endFrame)
	t.resumeText(p)
	return p.out
}

// paint draws everything but the history, on an empty main screen.
func (t *Terminal) paint(p *painter) {
	p.rows(t.main.rows, &t.symbols)
	if !slices.Equal(t.tabs, resizeTabs(nil, t.cols)) {
		t.paintTabs(p, t.tabs)
	}
	p.pushKeyboard(t.main.keyboard)
	if t.screen == &t.main && (t.alt.rows != nil || t.alt.keyboard != keyboardStack{} || t.alt.saved != cursor{}) {
		p.control(enterAlt)
		t.paintAlt(p)
		if t.alt.rows == nil {
			p.control(leaveAlt)
		} else {
			p.mode(altScreenKept, false)
		}
	}
	if t.screen == &t.main {
		t.paintSaved(p, &t.main, "\x1b7")
	} else {
		t.paintSaved(p, &t.main, enterAlt)
		p.control("\x1b[2J") // it was cleared with the saved pen
		t.paintAlt(p)
	}
	if t.titled {
		p.control(titleSequence(t.title))
	}
	for _, slot := range slices.Sorted(maps.Keys(t.colors.changed)) {
		p.control(slot.sequence(t.colors.changed[slot], st))
	}
	if t.top > 0 || t.bottom < t.rows-1 {
		p.controlf("\x1b[%d;%dr", t.top+1, t.bottom+1)
	}
	t.paintCursor(p, t.screen, t.cursor, t.originRow())
	p.setProtection(t.protection)
	t.paintModes(p)
}

func (t *Terminal) paintAlt(p *painter) {
	p.control("\x1b[H")
	p.rows(t.alt.rows, &t.symbols)
	p.pushKeyboard(t.alt.keyboard)
	t.paintSaved(p, &t.alt, "\x1b7")
}

func (t *Terminal) paintTabs(p *painter, tabs []bool) {
	p.control("\x1b[3g")
	for x, stop := range tabs {
		if stop {
			p.controlf("\x1b[%dG\x1bH", x+1)
		}
	}
	p.control("\r")
}

// paintSaved sets up a screen's saved cursor, saves it with the given sequence
// and returns to the defaults.
func (t *Terminal) paintSaved(p *painter, s *screen, save string) {
	saved := s.saved
	t.paintCursor(p, s, saved, 0)
	p.control(save)
	p.plainPen()
	p.charsets(saved.charsets, charsets{})
	if saved.origin {
		p.mode(modeOrigin, false)
	}
}

func (t *Terminal) paintCursor(p *painter, s *screen, c cursor, originRow int) {
	if c.origin {
		p.mode(modeOrigin, true)
	}
	if c.pendingWrap {
		// The only way to this state is to fill the last column again.
		var r row
		if s.rows != nil {
			r = s.rows[c.y]
		}
		if r.at(c.x).glyph == wideTail {
			c.x--
		}
		p.moveTo(c.x, c.y-originRow)
		p.cell(r.at(c.x), &t.symbols)
	} else {
		p.moveTo(c.x, c.y-originRow)
	}
	p.setPen(c.pen, &t.symbols)
	p.charsets(charsets{}, c.charsets)
}

// paintModes leaves alone the modes that the program never touched, so the
// person's own settings for them stand.
func (t *Terminal) paintModes(p *painter) {
	m := &t.modes
	for i, f := range flags {
		if t.touched[i] && f.number != modeSynchronized && f.number != modeKeypad {
			p.mode(f.number, *f.changed(m) != f.initially)
		}
	}
	if m.AppKeypad {
		p.control("\x1b=")
	}
	if m.Mouse != MouseOff {
		p.mode(int(m.Mouse), true)
	}
	if m.MouseEncoding != MouseX10 {
		p.mode(int(m.MouseEncoding), true)
	}
	if m.ModifyOtherKeys != 0 {
		p.controlf("\x1b[>4;%dm", m.ModifyOtherKeys)
	}
	if m.CursorShape != 0 {
		p.controlf("\x1b[%d q", m.CursorShape)
	}
	if m.Insert {
		p.control("\x1b[4h")
	}
	if m.NewLine {
		p.control("\x1b[20h")
	}
}

// resumeText prepares for the next character. If the stream stands in the
// middle of text, the last character is printed again, because what follows may
// be the rest of its cluster, or REP.
func (t *Terminal) resumeText(p *painter) {
	p.endText()
	if t.singleShift != 0 {
		p.controlf("\x1b%c", 'N'+t.singleShift-2)
	}
	if !t.afterText {
		return
	}
	x := t.previous()
	c := t.screen.rows[t.cursor.y].at(x)
	p.moveTo(x, t.cursor.y-t.originRow())
	if t.modes.Insert {
		p.plainPen()
		p.controlf("\x1b[%dP", c.glyph.width())
	}
	p.cell(c, &t.symbols)
}

// Leave returns the bytes that bring a real terminal that mirrors this one back
// to its defaults, with the cursor on a fresh line below the main screen's text.
func (t *Terminal) Leave() []byte {
	p := &painter{}
	p.control(endFrame)
	c := t.cursor
	if t.screen == &t.alt {
		c = t.main.saved
	} else if t.alt.keyboard != (keyboardStack{}) {
		p.control(enterAlt)
	}
	if t.screen == &t.alt || t.alt.keyboard != (keyboardStack{}) {
		p.popKeyboard(t.alt.keyboard)
		p.control(leaveAlt)
	}
	p.popKeyboard(t.main.keyboard)
	p.control(resetDrawing + resetInput + showCursor)
	for _, f := range flags {
		if *f.changed(&t.modes) {
			p.mode(f.number, f.initially)
		}
	}
	if t.modes.CursorShape != 0 {
		p.control(resetCursorShape)
	}
	for _, slot := range slices.Sorted(maps.Keys(t.colors.changed)) {
		p.control(slot.resetSequence())
	}
	if tabs := resizeTabs(nil, t.cols); !slices.Equal(t.tabs, tabs) {
		t.paintTabs(p, tabs)
	}
	y := max(usedRows(t.main.rows), c.y)
	p.moveTo(0, min(y, t.rows-1))
	if y == t.rows {
		p.control("\n")
	}
	if t.singleShift != 0 {
		p.control(endShift)
	}
	return p.out
}
