package tui

import (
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

// question asks before something that could lose or repeat work.
type question struct {
	title, stakes string
	act           func()
}

func (m *model) confirm(title, stakes string, act func()) {
	m.open(&question{board.Plain(title), board.Plain(stakes), act})
}

func (*question) scopes() []scope { return []scope{scopeQuestion} }

func (q *question) yes(m *model) {
	m.close(q)
	q.act()
}

func (q *question) dock(m *model) block {
	const maxLines = 4
	t := m.theme
	return m.dockBox(paint.Box{Title: (t.Alert + t.Strong).Paint(q.title), Ink: t.Alert}, t.Wrap(q.stakes, m.dockWidth(), maxLines), nil)
}
