package tui

import (
	"errors"
	"sync"

	tea "charm.land/bubbletea/v2"

	"muster/board"
	"muster/host/protocol"
)

// keyBatch is keys that go in one request. Over a slow link, a request for each would fall behind a typist.
type keyBatch struct {
	session board.SessionID

	mu   sync.Mutex
	keys []protocol.Key
	// open is set while it takes more. Only text is added, since the timing of other keys can change their meaning.
	open bool
}

func (b *keyBatch) add(id board.SessionID, key protocol.Key) bool {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.open = b.open && b.session == id && key.Text != "" && len(b.keys) < maxBacklog; b.open {
		b.keys = append(b.keys, key)
	}
	return b.open
}

func (b *keyBatch) take() []protocol.Key {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.open = false
	return b.keys
}

// sendKey types into a session, after every earlier key. A key for a far session is never
// kept through a break, after which it might meet another screen than it was meant for.
// It is for a dialog alone if the mode that is answering one is given.
func (m *model) sendKey(id board.SessionID, key protocol.Key, answering *typing) {
	dialogOnly, dialog := answering != nil, ""
	dropped := errors.New(m.name + " is out of reach, so what you typed was dropped")
	switch {
	case m.cutOff():
		m.complain("%v", dropped)
		return
	case m.keystrokes.full():
		m.complain("%s is not taking keys", m.nameOf(id.View))
		return
	case m.unsent != nil && !dialogOnly && m.unsent.add(id, key):
		return
	}
	batch, source, breaks := &keyBatch{session: id, keys: []protocol.Key{key}, open: m.isFar() && key.Text != "" && !dialogOnly}, m.source(), m.breaks.Load()
	m.unsent = batch
	report := failure
	if dialogOnly {
		dialog, report = answering.first, answering.sends(key)
	}
	m.start(m.keystrokes.then(func() tea.Msg {
		keys := batch.take()
		if m.breaks.Load() != breaks {
			return report(dropped)
		}
		err := m.machine.Permit(m.ctx, board.PressKeys{View: id.View})
		switch {
		case err != nil:
		case dialogOnly && source == board.SourceUser:
			err = m.machine.Session(id).Answer(dialog, keys...)
		default:
			err = m.machine.Session(id).Type(source, keys...)
		}
		if err != nil && m.isFar() && (!dialogOnly || board.CodeOf(err) != board.Busy) {
			m.breaks.Add(1)
		}
		return report(err)
	}))
}
