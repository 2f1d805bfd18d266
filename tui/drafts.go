package tui

import (
	"crypto/rand"

	"muster/board"
)

// takeDraft removes a draft that is about to be sent, and returns it with its key.
func (m *model) takeDraft(about, text string) draft {
	d := draft{Text: text, Key: m.memory.Drafts[about].Key}
	if d.Key == "" {
		d.Key = rand.Text()
	}
	m.memory.setDraft(about, draft{})
	m.memory.addText(text)
	m.keepMemory(true)
	return d
}

// submit sends a command that carries a text, which becomes a draft again if that fails.
func (m *model) submit(about string, d draft, command board.Command, did string) {
	m.send(command, func(result board.Result, err error) {
		if err == nil || d.Text == "" {
			m.report(did)(result, err)
			return
		}
		m.restoreDraft(about, d)
		m.complain("%v; your text is kept as a draft", err)
	})
}

// draftMode is a text mode whose text is a draft.
type draftMode interface {
	textMode
	draftName() string
}

// restoreDraft puts a text back ahead of whatever has been written since.
func (m *model) restoreDraft(about string, d draft) {
	if since := m.memory.Drafts[about].Text; since != "" {
		d = draft{Text: d.Text + "\n\n" + since}
	}
	m.memory.setDraft(about, d)
	if open, ok := find[draftMode](m); ok && m.owners[open] == m && open.draftName() == about {
		open.focusText().text.Set(d.Text)
	}
}
