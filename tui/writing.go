package tui

import (
	"slices"

	tea "charm.land/bubbletea/v2"

	"muster/tui/field"
)

// writing is a text of several lines being written, with the history and the
// person's editor at hand.
type writing struct {
	text *field.Text
	// recalled is the history being leafed through, with the text that was
	// there before as its last page.
	recalled []string
	page     int
}

// writer is a mode that has a writing.
type writer interface {
	mode
	// pen returns the writing, having given it the cursor.
	pen() *writing
}

func newWriting(text string) writing { return writing{text: field.NewText(text)} }

func newline(w writer, _ *model) { w.pen().text.Insert("\n") }

// up moves up a line, or from the first to an earlier text.
func (w *writing) up(m *model) {
	if !w.text.AtTop() {
		w.text.Input(tea.KeyPressMsg{Code: tea.KeyUp})
		return
	}
	if w.recalled == nil {
		w.recalled, w.page = append(slices.Clone(m.memory.Texts), ""), len(m.memory.Texts)
	}
	w.turn(-1)
}

// down moves down a line, or from the last to a later text. It reports whether
// there was anywhere to go.
func (w *writing) down() bool {
	if !w.text.AtBottom() {
		w.text.Input(tea.KeyPressMsg{Code: tea.KeyDown})
		return true
	}
	return w.turn(1)
}

func (w *writing) turn(by int) bool {
	if w.page+by < 0 || w.page+by >= len(w.recalled) {
		return false
	}
	w.recalled[w.page] = w.text.Value()
	w.page += by
	w.text.Set(w.recalled[w.page])
	return true
}

// setAside moves to the history a text that was left for a recalled one.
func (w *writing) setAside(m *model) {
	if last := len(w.recalled) - 1; w.page < last {
		m.memory.addText(w.recalled[last])
	}
	w.recalled, w.page = nil, 0
}

func openEditor(w writer, m *model) {
	pen := w.pen()
	text := pen.text.Value()
	m.goAway(func() outcome {
		edited, err := m.world.Edit(text)
		return func(m *model) {
			if err != nil {
				m.complain("%v; the text is unchanged", err)
			} else {
				pen.text.Set(edited)
			}
		}
	})
}
