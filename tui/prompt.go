package tui

import (
	"fmt"

	tea "charm.land/bubbletea/v2"

	"muster/board"
	"muster/tui/field"
	"muster/tui/paint"
)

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

// prompt asks for one line.
type prompt struct {
	title, placeholder string
	line               *field.Line
	accept             func(*prompt)
	// typed and cancel are optional.
	typed  func(string)
	cancel func()
}

func (*prompt) scopes() []scope { return []scope{scopePrompt} }

func (p *prompt) input(_ *model, msg tea.Msg) {
	before := p.line.Value()
	if p.line.Input(msg); p.typed != nil && p.line.Value() != before {
		p.typed(p.line.Value())
	}
}

func (p *prompt) enter(*model) { p.accept(p) }

func (p *prompt) escape(m *model) {
	if m.close(p); p.cancel != nil {
		p.cancel()
	}
}

func (p *prompt) dock(m *model) block {
	line, column := p.line.Draw(m.theme, p.placeholder, m.dockWidth(), true)
	return m.dockBox(paint.Box{Title: m.theme.Strong.Paint(p.title), Ink: m.theme.Accent}, []string{line}, &tea.Position{X: column})
}

// halt says why nothing can be written, and takes keys until it has been read.
type halt struct{ why string }

func (*halt) scopes() []scope { return []scope{scopeHalt} }

func (h *halt) dock(m *model) block {
	t := m.theme
	return m.dockBox(paint.Box{Ink: t.Danger}, t.Wrap(h.why, m.dockWidth(), maxNoticeLines), nil)
}

// question asks before something that could lose or repeat work.
type question struct {
	title, stakes string
	act           func()
	// top is the first line in sight, and unread counts those below the last.
	top, unread int
}

func (m *model) confirm(title, stakes string, act func()) {
	m.open(&question{title: board.Plain(title), stakes: board.Printable(stakes), act: act})
}

func (*question) scopes() []scope { return []scope{scopeQuestion} }

// yes turns the page of a long question, which must be seen to its end.
func (q *question) yes(m *model) {
	if q.unread > 0 {
		q.top += q.height(m)
		return
	}
	m.close(q)
	q.act()
}

func (*question) height(m *model) int { return max(m.size.Rows/3, 1) }

func (q *question) dock(m *model) block {
	t := m.theme
	lines := t.Flow(m.dockWidth(), paint.Span{Text: q.stakes})
	height := min(q.height(m), len(lines))
	q.top = clamp(q.top, 0, len(lines)-height)
	box := paint.Box{Title: (t.Alert + t.Strong).Paint(q.title), Ink: t.Alert}
	if q.unread = len(lines) - height - q.top; q.unread > 0 {
		box.Position = t.Alert.Paint(fmt.Sprintf("↓ %d more, which %s shows first", q.unread, m.keys.first(scopeQuestion, "yes")))
	}
	return m.dockBox(box, lines[q.top:q.top+height], nil)
}
