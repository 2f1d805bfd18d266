package tui

import (
	"slices"
	"time"

	tea "charm.land/bubbletea/v2"

	"muster/tui/paint"
)

const (
	doubleClickTime = 400 * time.Millisecond
	wheelLines      = 3
)

// click is the last click on a row.
type click struct {
	row rowKey
	at  time.Time
}

// mouse acts only where the keys could: it cannot change the target of an open
// composer, prompt or question.
func (m *model) mouse(msg tea.MouseMsg) {
	m = m.front()
	event := msg.Mouse()
	direction := map[tea.MouseButton]int{tea.MouseWheelUp: -1, tea.MouseWheelDown: 1}[event.Button]
	_, pressed := msg.(tea.MouseClickMsg)
	h, inHelp := m.top().(*help)
	switch {
	case inHelp:
		h.top += direction * wheelLines
	case !slices.Contains(m.scopes(), scopeBoard):
	case direction != 0 && m.layout.list.Contains(event.X, event.Y) && m.digest != nil:
		m.digest.scroll(m, direction*wheelLines)
	case direction != 0 && m.layout.list.Contains(event.X, event.Y):
		m.list.move(direction)
	case direction != 0 && m.layout.side.Contains(event.X, event.Y):
		m.wheelSide(direction)
	case !pressed || event.Button != tea.MouseLeft:
	case m.layout.list.Inside().Contains(event.X, event.Y) && m.digest != nil:
		m.digest.click(m, event.Y-m.layout.list.Inside().Y)
	case m.layout.list.Inside().Contains(event.X, event.Y):
		m.clickRow(event.Y - m.layout.list.Inside().Y)
	case m.layout.side.Contains(event.X, event.Y) && event.Y == m.layout.side.Y:
		m.clickTab(event.X - m.layout.side.X - paint.TitleIndent)
	case m.layout.side.Inside().Contains(event.X, event.Y):
		if d, ok := m.top().(*diffTab); ok {
			d.move(d.top + event.Y - m.layout.side.Inside().Y - d.cursor)
		}
	}
}

func (m *model) wheelSide(direction int) {
	switch side := m.top().(type) {
	case *queueTab:
		side.move(m, direction)
	case *scrollback:
		side.scroll(m, direction*wheelLines)
		if direction > 0 && side.back == 0 {
			m.close(side)
		}
	case scrolled:
		side.scroll(m, direction*wheelLines)
	default:
		m.scrollFirstPage(direction * wheelLines)
		if m.firstPage == nil && direction < 0 {
			m.scrollBack(m.selectedView(), wheelLines)
		}
	}
}

func (m *model) clickRow(y int) {
	lines := m.list.visible(m.layout.list.Inside().Height)
	if y >= len(lines) || lines[y].row == nil {
		return
	}
	r, last := lines[y].row, m.clicked
	m.notice, m.clicked, m.list.pointed = notice{}, click{r.key(), m.now}, true
	m.closeSide()
	m.list.selectRow(r)
	if last.row == r.key() && m.now.Sub(last.at) < doubleClickTime {
		m.clicked = click{}
		if _, it := r.on.lookUp(r.id); it != nil {
			r.on.toggleFold(it)
		} else {
			onView((*model).attach)(r.on)
		}
	}
}

// clickTab leaves the tab in front as it is, but for going from a history to the live screen.
func (m *model) clickTab(x int) {
	tabs, front := m.tabs()
	for i, t := range tabs {
		width := m.theme.Width(t.label())
		if x >= 0 && x < width && (i != front || t.name == tabScreen) {
			m.showTab(t)
		}
		x -= width + m.theme.Width(tabGap)
	}
}
