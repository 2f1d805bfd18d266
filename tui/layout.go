package tui

import (
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"

	"muster/host/viewer"
	"muster/tui/paint"
)

const (
	// The panes stand side by side from this width. Below it they are stacked,
	// given this height; otherwise there is one at a time.
	sideBySideFrom, stackedFrom = 110, 20
	listPercent, maxListWidth   = 42, 84
	minListHeight               = 5
	// Below this width, as on a phone, labels are shorter or left out.
	narrowBelow = 50
	// Below this size nothing useful can be drawn.
	minCols, minRows = 30, 10
	maxNoticeLines   = 4
	// So few lines of the panes are not worth showing around a floating box.
	maxSliverRows = 3
)

// layout is where everything is. A pane that is out of sight has no area.
type layout struct {
	header, footer []string
	dock           block
	body           paint.Rect
	list, side     paint.Rect
	float          block
	floatArea      paint.Rect
}

func (m *model) narrow() bool   { return m.size.Cols < narrowBelow }
func (m *model) tooSmall() bool { return m.size.Cols < minCols || m.size.Rows < minRows }

// arrange lays the screen out, and scrolls the list to its selection.
func (m *model) arrange() {
	if m.tooSmall() {
		m.layout = layout{}
		return
	}
	l := layout{header: m.header(), footer: m.footer()}
	if d, ok := find[docked](m); ok {
		l.dock = d.dock(m.owners[d])
	}
	height := m.size.Rows - len(l.header) - len(l.dock.lines) - len(l.footer)
	l.body = paint.Rect{Y: len(l.header), Width: m.size.Cols, Height: max(height, 0)}
	l.list, l.side = m.split(l.body)
	if f, ok := find[floating](m); ok {
		l.float = f.float(m.owners[f], l.body)
		width, height := m.theme.Width(l.float.lines[0]), len(l.float.lines)
		l.floatArea = paint.Rect{X: (l.body.Width - width) / 2, Y: l.body.Y + max(l.body.Height-height, 0)/3, Width: width, Height: height}
	}
	m.layout = l
	m.fitSide()
	m.layout.footer = m.footer() // its height was known, but its keys depend on what is in sight
	if l.list.Height > 0 && m.digest != nil {
		m.digest.fit(l.list.Inside().Height)
	} else if l.list.Height > 0 {
		m.list.scroll(l.list.Inside().Height)
		m.list.spaced = l.side.X > 0 && m.list.height()+m.list.headings(len(m.list.shown)) <= l.list.Inside().Height
	}
}

func (m *model) listWidth() int { return min(m.size.Cols*listPercent/100, maxListWidth) }

func (m *model) split(body paint.Rect) (list, side paint.Rect) {
	list, side = body, body
	md, inSide := find[sideMode](m)
	switch {
	case m.list.selected == nil:
		return body, paint.Rect{}
	case m.zoomed:
		return paint.Rect{}, body
	case m.digest != nil:
		return m.splitForDigest(body, inSide)
	case m.size.Cols >= sideBySideFrom:
		list.Width = m.listWidth()
		side.X, side.Width = list.Width, body.Width-list.Width
	case m.size.Rows >= stackedFrom && body.Height >= 2*minListHeight:
		most := body.Height / 2
		if inSide && md.tab() != tabQueue {
			most = minListHeight
		} else if on := m.ofSelection(); on.asked != nil && !inSide {
			most = clamp(body.Height-on.asked.height(on, body.Width), minListHeight, most)
		}
		list.Height = clamp(m.list.height()+2, minListHeight, most)
		side.Y, side.Height = body.Y+list.Height, body.Height-list.Height
	case inSide:
		return paint.Rect{}, body
	default:
		return body, paint.Rect{}
	}
	return list, side
}

// sideRoom is about the area that the side pane has when it is in sight.
func (m *model) sideRoom() paint.Rect {
	room := paint.Rect{Width: m.size.Cols, Height: m.size.Rows - 2}
	if m.size.Cols >= sideBySideFrom {
		room.Width -= m.listWidth()
	}
	return room
}

// floatWidth is the width of a box that floats in a room. It takes all of the
// room rather than leave slivers of the panes at its sides.
func floatWidth(wanted int, room paint.Rect) int {
	const sliver = 10
	if room.Width-wanted < 2*sliver {
		return room.Width
	}
	return wanted
}

func (m *model) zoom() { m.zoomed = !m.zoomed }

func (m *model) View() (view tea.View) {
	defer func() {
		if problem := recover(); problem != nil {
			m.front().survive(problem)
			view = m.draw()
		}
	}()
	return m.draw()
}

func (m *model) draw() tea.View {
	view := tea.View{AltScreen: true, MouseMode: tea.MouseModeCellMotion}
	view.KeyboardEnhancements.ReportAlternateKeys = true
	m.setTitleAndStatus(&view)
	if m.tooSmall() {
		view.Content = strings.Join(m.theme.Wrap("The terminal is too small for the board.", m.size.Cols, max(m.size.Rows, 1)), "\n")
		return view
	}
	l := &m.layout
	place := func(cursor *tea.Position, x, y int) {
		if cursor != nil {
			view.Cursor = tea.NewCursor(x+cursor.X, y+cursor.Y)
		}
	}
	var list []string
	var side block
	if l.list.Height > 0 && m.digest != nil {
		list = m.drawDigest(l.list)
	} else if l.list.Height > 0 {
		list = m.drawList(l.list)
	}
	if l.side.Height > 0 {
		side = m.ofSelection().drawSide(l.side)
	}
	if l.side.X > 0 {
		for i := range list {
			list[i] += side.lines[i]
		}
		side.lines = nil
	}
	lines := slices.Concat(l.header, list, side.lines, l.dock.lines, l.footer)
	if len(l.float.lines) > 0 {
		m.theme.Fade(lines[l.body.Y : l.body.Y+len(list)+len(side.lines)])
		if l.floatArea.Width == l.body.Width && l.floatArea.Height+maxSliverRows >= l.body.Height {
			for y := range l.body.Height {
				lines[l.body.Y+y] = paint.Spaces(l.body.Width)
			}
		}
		m.theme.Overlay(lines, l.float.lines, l.floatArea)
	}
	place(side.cursor, l.side.X, l.side.Y)
	place(l.dock.cursor, 0, l.body.Y+l.body.Height)
	place(l.float.cursor, l.floatArea.X, l.floatArea.Y)
	view.Content = strings.Join(lines[:min(len(lines), m.size.Rows)], "\n")
	if len(m.machines) > 1 { // even a word such as a row's phase is a far machine's to choose
		view.Content = viewer.Styled(view.Content)
	}
	return view
}

// dockInset is what a docked box's border and padding take from each side.
const dockInset = 2

// dockBox frames lines across the screen, below the panes.
func (m *model) dockBox(box paint.Box, lines []string, cursor *tea.Position) block {
	for i, line := range lines {
		lines[i] = " " + line
	}
	if cursor != nil {
		cursor = &tea.Position{X: cursor.X + dockInset, Y: cursor.Y + 1}
	}
	return block{m.theme.Frame(box, lines, m.size.Cols, len(lines)+2), cursor}
}

func (m *model) dockWidth() int { return max(m.size.Cols-2*dockInset, 1) }

// pointAt puts a line behind the margin in which the cursor shows.
func (m *model) pointAt(selected bool, line string) string {
	if selected {
		return m.theme.Selected.Under(m.theme.Accent.Paint("▸") + line)
	}
	return " " + line
}
