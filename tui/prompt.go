package tui

import (
	tea "charm.land/bubbletea/v2"

	"muster/tui/field"
	"muster/tui/paint"
)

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
	p.line.Input(msg)
	if p.typed != nil && p.line.Value() != before {
		p.typed(p.line.Value())
	}
}

func (p *prompt) enter(*model) { p.accept(p) }

func (p *prompt) escape(m *model) {
	m.close(p)
	if p.cancel != nil {
		p.cancel()
	}
}

func (p *prompt) dock(m *model) block {
	line, column := p.line.Draw(m.theme, p.placeholder, m.dockWidth(), true)
	return m.dockBox(paint.Box{Title: m.theme.Strong.Paint(p.title), Ink: m.theme.Accent}, []string{line}, &tea.Position{X: column})
}
