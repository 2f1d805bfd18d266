package tui

import (
	"cmp"
	"crypto/rand"

	"muster/board"
)

// leavesDraft complains if a text cannot even be tried, and so is known not to have arrived.
func (m *model) leavesDraft() bool {
	if m.cutOff() {
		m.complain("%v; your text is kept as a draft", m.offline)
		m.keepMemory(true)
	}
	return m.cutOff()
}

// takeDraft removes a draft that is about to be sent, and returns it with its key. It is
// in several parts if it holds texts that may have arrived already.
func (m *model) takeDraft(about, text string) []draft {
	parts := []draft{{Text: text, Key: m.memory.Drafts[about].Key}}
	if m.memory.mayHaveArrived(about, text) {
		parts = m.memory.parts(about, text)
	}
	for i := range parts {
		parts[i].Key = cmp.Or(parts[i].Key, rand.Text())
	}
	m.memory.dropTries(func(t try) bool { return t.About == about && t.Failed })
	m.memory.setDraft(about, draft{})
	m.memory.addText(text)
	return parts
}

// submit sends a command that carries a text, which becomes a draft again if that fails.
func (m *model) submit(about string, d draft, command board.Command, did string) {
	if m.isFar() && d.Text != "" && d.Key != "" {
		m.memory.beginTry(about, d)
	}
	m.send(command, func(result board.Result, err error) {
		if err == nil || d.Text == "" {
			m.memory.endTry(d.Key)
			m.discardFiles(d.Text)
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
	if !m.memory.failTry(d.Key) {
		if since := m.memory.Drafts[about].Text; since != "" {
			d = draft{Text: d.Text + draftGap + since}
		}
		m.memory.setDraft(about, d)
	}
	if open, ok := find[draftMode](m); ok && m.owners[open] == m && open.draftName() == about {
		open.focusText().text.Set(m.memory.Drafts[about].Text)
	}
}
