package tui

import (
	"slices"

	tea "charm.land/bubbletea/v2"

	"muster/tui/field"
)

// textBox is a text of several lines being written, with the history and the
// person's editor at hand.
type textBox struct {
	text *field.Text
	// recalled is the history being leafed through, with the text that was
	// there before as its last page.
	recalled []string
	page     int
}

// textMode is a mode that has a text box.
type textMode interface {
	mode
	// focusText returns the box, having given it the cursor.
	focusText() *textBox
}

func newTextBox(text string) textBox { return textBox{text: field.NewText(text)} }

func newline(md textMode, _ *model) { md.focusText().text.Insert("\n") }

// up moves up a line, or from the first to an earlier text.
func (b *textBox) up(m *model) {
	if !b.text.AtTop() {
		b.text.Input(tea.KeyPressMsg{Code: tea.KeyUp})
		return
	}
	if b.recalled == nil {
		b.recalled, b.page = append(slices.Clone(m.memory.Texts), ""), len(m.memory.Texts)
	}
	b.turn(-1)
}

// down moves down a line, or from the last to a later text. It reports whether
// there was anywhere to go.
func (b *textBox) down() bool {
	if !b.text.AtBottom() {
		b.text.Input(tea.KeyPressMsg{Code: tea.KeyDown})
		return true
	}
	return b.turn(1)
}

func (b *textBox) turn(by int) bool {
	if b.page+by < 0 || b.page+by >= len(b.recalled) {
		return false
	}
	b.recalled[b.page] = b.text.Value()
	b.page += by
	b.text.Set(b.recalled[b.page])
	return true
}

// setAside moves to the history a text that was left for a recalled one.
func (b *textBox) setAside(m *model) {
	if last := len(b.recalled) - 1; b.page < last {
		m.memory.addText(b.recalled[last])
	}
	b.recalled, b.page = nil, 0
}

func openEditor(md textMode, m *model) {
	box := md.focusText()
	text := box.text.Value()
	m.goAway(func() outcome {
		edited, err := m.terminal.Edit(text)
		return func(m *model) {
			if err != nil {
				m.complain("%v; the text is unchanged", err)
			} else {
				box.text.Set(edited)
			}
		}
	})
}
