package tui

import (
	"fmt"

	"muster/board"
	"muster/tui/paint"
)

// page is a tab that is read by scrolling.
type page struct {
	name tabName
	of   rowID
	fill func(*pageText)
	// fetch, if set, is called at every change, to get what the state does not hold.
	fetch func(*model)
	// grows is set if it opens at its end, and follows while it is scrolled there.
	grows, follows bool
	top            int
	// sought is the hit of a search that it was opened for, if any.
	sought *sought
	// waits, if set, reports whether it is still without what fetch gets.
	waits func() bool

	lines []string
	laid  layoutKey
}

// layoutKey is all that a page's lines depend on.
type layoutKey struct {
	width   int
	theme   *paint.Theme
	row     *row
	fetches int
}

func (*page) scopes() []scope { return []scope{scopePage, scopeSession, scopeBoard} }
func (p *page) tab() tabName  { return p.name }

func (p *page) changed(m *model) {
	if m.selectedID() != p.of {
		m.close(p)
	} else if p.fetch != nil {
		p.fetch(m)
	}
}

// scroll moves by some lines, having laid the page out again if it must.
func (p *page) scroll(m *model, by int) {
	pane := m.layout.side.Inside()
	if key := (layoutKey{pane.Width, m.theme, m.list.selected, m.fetches}); key != p.laid {
		out := pageText{Theme: m.theme, cache: &m.markdown, width: pane.Width - 2, sought: p.sought}
		p.fill(&out)
		if s := p.sought; s != nil && (p.waits == nil || !p.waits()) {
			if top := out.markSought(); !s.reached {
				p.top, p.follows, s.reached = top, false, true
			}
		}
		p.lines, p.laid = out.lines, key
	}
	last := max(len(p.lines)-pane.Height, 0)
	if p.follows {
		p.top = last
	}
	p.top = clamp(p.top+by, 0, last)
	p.follows = p.grows && p.top == last
}

func (p *page) draw(m *model, box *paint.Box, _, height int) block {
	end := min(p.top+height, len(p.lines))
	if len(p.lines) > height {
		box.Position = m.theme.Faint.Paint(fmt.Sprintf("line %d of %d", end, len(p.lines)))
	}
	return block{lines: paint.Hang(" ", " ", p.lines[p.top:end])}
}

// itemPage returns a page about the selected item.
func (m *model) itemPage(name tabName, fill func(*pageText, *board.Item)) *page {
	return &page{name: name, of: m.selectedID(), fill: func(t *pageText) { fill(t, m.selectedItem()) }}
}
