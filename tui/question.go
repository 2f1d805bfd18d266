package tui

import (
	"fmt"

	"muster/board"
	"muster/tui/paint"
)

// question asks before something that could lose or repeat work.
type question struct {
	title, stakes string
	act           func()
	// top is the first line in sight, and below counts those after the last.
	top, below int
	// drawn is false in a terminal that is too small to show it.
	drawn bool
}

func (m *model) confirm(title, stakes string, act func()) {
	m.open(&question{title: board.Plain(title), stakes: board.Printable(stakes), act: act})
}

func (*question) scopes() []scope { return []scope{scopeQuestion} }

// yes turns the page of a long question, which must be seen to its end.
func (q *question) yes(m *model) {
	switch {
	case !q.drawn:
	case q.below > 0:
		q.top += q.height(m)
	default:
		m.close(q)
		q.act()
	}
}

func (*question) height(m *model) int { return max(m.size.Rows/3, 1) }

func (q *question) dock(m *model) block {
	t := m.theme
	lines := t.Flow(m.dockWidth(), paint.Span{Text: q.stakes})
	height := min(q.height(m), len(lines))
	q.top, q.drawn = clamp(q.top, 0, len(lines)-height), true
	box := paint.Box{Title: (t.Alert + t.Strong).Paint(q.title), Ink: t.Alert}
	if m.isFar() {
		box.Status = t.Alert.Paint("on " + m.name)
	}
	q.below = len(lines) - height - q.top
	if q.below > 0 {
		box.Position = t.Alert.Paint(fmt.Sprintf("↓ %d more; %s scrolls to the end first", q.below, m.keys.first(scopeQuestion, "yes")))
	}
	return m.dockBox(box, lines[q.top:q.top+height], nil)
}

// refusal says why a key did nothing, and takes the keyboard until it has been read.
type refusal struct{ why string }

func (*refusal) scopes() []scope { return []scope{scopeRefusal} }

func (h *refusal) dock(m *model) block {
	t := m.theme
	return m.dockBox(paint.Box{Ink: t.Danger}, t.Wrap(h.why, m.dockWidth(), maxNoticeLines), nil)
}
