package tui

import (
	"slices"

	tea "charm.land/bubbletea/v2"
)

// input gives a key or a paste to whatever it is meant for.
func (m *model) input(msg tea.Msg) {
	m.notice = notice{}
	var bound *binding
	if key, ok := msg.(tea.KeyPressMsg); ok {
		if bound = m.keys.lookUp(m.scopes(), key.String()); key.String() == "ctrl+c" {
			m.typedAhead = nil // a way out, however long the wait
		}
	}
	typist, types := m.top().(typist)
	paste, pasted := msg.(tea.PasteMsg)
	switch {
	case m.keysWait() && (len(m.typedAhead) > 0 || bound == nil || bound.name != "close"):
		if len(m.typedAhead) < maxBacklog {
			m.typedAhead = append(m.typedAhead, msg)
		}
	case bound != nil:
		bound.run(m)
	case types:
		typist.input(m, msg)
	case pasted && slices.Contains(m.scopes(), scopeBoard) && m.list.selected != nil:
		m.pasteOnList(paste)
	}
}

// pasteOnList opens what the selection is written to with.
func (m *model) pasteOnList(paste tea.PasteMsg) {
	switch _, it := m.lookUp(m.selectedID()); {
	case slices.Contains(m.scopes(), scopeMarked):
		m.writeToMarked()
	case it != nil:
		m.talk(it)
	default:
		m.followUp()
	}
	if typist, ok := m.top().(typist); ok {
		typist.input(m, paste)
	}
}

// keysWait reports whether keys have to wait: those typed after the form's Enter
// are meant for the row that it is about to make.
func (m *model) keysWait() bool {
	md, ok := find[formMode](m)
	return ok && md.asForm().sent
}

func (m *model) replayTypedAhead() {
	if m.keysWait() || len(m.typedAhead) == 0 {
		return
	}
	held := m.typedAhead
	m.typedAhead = nil
	for _, msg := range held {
		m.input(msg)
		m.notifyModes()
	}
}
