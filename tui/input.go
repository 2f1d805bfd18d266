package tui

import (
	"fmt"
	"slices"

	tea "charm.land/bubbletea/v2"
)

// input gives a key or a paste to whatever it is meant for.
func (m *model) input(msg tea.Msg) {
	m = m.front()
	var bound *binding
	key, pressed := msg.(tea.KeyPressMsg)
	if pressed {
		bound = m.bindingFor(key)
	}
	if m.quitting && (bound == nil || !bound.wayOut) {
		return // it was meant for the shell
	}
	m.notice = notice{}
	if pressed && key.String() == "ctrl+c" {
		m.typedAhead = nil // a way out, however long the wait
	}
	typist, types := m.top().(typist)
	paste, pasted := msg.(tea.PasteMsg)
	switch {
	case m.keysWait() && (len(m.typedAhead) > 0 || bound == nil || !bound.wayOut):
		if len(m.typedAhead) < maxBacklog {
			m.typedAhead = append(m.typedAhead, msg)
		}
	case bound != nil && m.offers(bound):
		m.dropped = ""
		m.runBinding(bound, key.String())
	case types && pasted:
		m.pasteInto(typist, paste)
	case types:
		typist.input(m, msg)
	case pasted && slices.Contains(m.scopes(), scopeBoard) && m.list.selected != nil:
		m.pasteOnList(paste)
	}
}

func (m *model) runBinding(b *binding, key string) {
	if m.marksApply() && b.actsOnOneRow() && !b.allowedAmidMarks {
		why := fmt.Sprintf("%s acts on one row, not on a selection. To use it, close this and end the selection with %s.", key, m.keys.first(scopeMarked, "select none"))
		m.open(&refusal{why})
		return
	}
	if b.actsOnOneRow() && m.digestHidesSelection() {
		m.open(&refusal{"No row of the digest is on the board, so " + key + " has nothing to act on."})
		return
	}
	if b.actsOnOneRow() {
		m.list.actedOn = m.list.selectedKey().owner()
	}
	m.tour.note(b)
	m.list.pointed = m.list.pointed || b.scope == scopeList || b.actsOnOneRow()
	m.pressed = key
	b.run(m)
	if b.textFollows && m.notice.complains() {
		m.open(&refusal{m.notice.text})
		m.notice = notice{}
	}
}

// pasteOnList opens the box that writes to the selection, and pastes into that.
func (m *model) pasteOnList(paste tea.PasteMsg) {
	switch _, it := m.lookUp(m.selectedID()); {
	case m.marksApply():
		m.writeToMarked()
	case it != nil:
		m.talk(it)
	default:
		m.followUp()
	}
	if typist, ok := m.top().(typist); ok {
		m.front().pasteInto(typist, paste)
	}
}

// keysWait reports whether keys have to wait: those typed after the form's Enter
// are meant for the row that it is about to make, and those after a file belong behind its label.
func (m *model) keysWait() bool {
	md, ok := find[formMode](m)
	return ok && md.asForm().sent || m.takingFiles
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

// maxBacklog bounds the keys that wait for a session, or for the board.
const maxBacklog = 8192
