package tui

import (
	"cmp"
	"strings"

	tea "charm.land/bubbletea/v2"

	"muster/board"
	"muster/tui/paint"
)

// maxQuoteLines is how much of what a message answers stands above it.
const maxQuoteLines = 4

// messageBox writes a text that is not one session's follow-up: to an item's lead,
// to several rows, about a line.
type messageBox struct {
	textBox
	// about names its draft.
	about              string
	title, placeholder string
	// quote is what it answers, if anything.
	quote string
	// initial is the text that is being changed, if any. It is no draft until it has been.
	initial string
	// optional lets it be sent empty. A gathered one is kept, to be sent later with others.
	optional, gathered bool
	// prospect, if set, says what sending it would lead to.
	effect func() string
	send   func(draft)
}

func (m *model) openMessageBox(b *messageBox) {
	b.textBox = newTextBox(cmp.Or(m.memory.Drafts[b.about].Text, b.initial))
	m.open(b)
}

func (*messageBox) scopes() []scope               { return []scope{scopeMessage, scopeText} }
func (b *messageBox) focusText() *textBox         { return &b.textBox }
func (b *messageBox) draftName() string           { return b.about }
func (b *messageBox) input(_ *model, msg tea.Msg) { b.text.Input(msg) }

func (b *messageBox) changed(m *model) {
	text := b.text.Value()
	if text == b.initial {
		text = ""
	}
	m.memory.keepText(b.about, text)
}

func (b *messageBox) closed(m *model) {
	b.changed(m)
	b.setAside(m)
}

func (b *messageBox) submit(m *model) {
	text := b.text.Value()
	if b.optional && strings.TrimSpace(text) == "" {
		text = ""
	} else if err := board.CheckText(text); err != nil {
		m.complain("%v", err)
		return
	}
	if m.close(b); text != "" && !b.gathered && m.leavesDraft() {
		return
	}
	for _, d := range m.takeDraft(b.about, text) {
		b.send(d)
	}
	m.keepMemory(true)
}

func (b *messageBox) dock(m *model) block {
	t := m.theme
	box := paint.Box{Title: b.title, Ink: t.Accent}
	if b.effect != nil {
		box.Status = t.Faint.Paint(b.effect())
	}
	var lines []string
	if b.quote != "" {
		for _, line := range t.Wrap(board.Printable(b.quote), m.dockWidth()-2, clamp(m.size.Rows/6, 1, maxQuoteLines)) {
			lines = append(lines, t.Line.Paint("│ ")+t.Alert.Paint(line))
		}
	}
	text, cursor := b.text.Draw(t, b.placeholder, m.dockWidth(), 1, m.composerLines())
	cursor.Y += len(lines)
	return m.dockBox(box, append(lines, text...), &cursor)
}
