package tui

import (
	"slices"

	tea "charm.land/bubbletea/v2"

	"muster/board"
	"muster/tui/paint"
)

// mode is something that has the keyboard. Modes stack on top of the list, and
// each holds its own target, so that rows may move beneath it.
type mode interface {
	// scopes are the parts of the key table that apply, nearest first.
	scopes() []scope
}

// A mode may be any of these too.
type (
	// typist takes pastes, and the keys that the table does not bind.
	typist interface{ input(*model, tea.Msg) }
	// watcher hears of every change to the model.
	watcher interface{ changed(*model) }
	// closer has something to end or keep when it closes.
	closer interface{ closed(*model) }
	// docked is drawn below the panes, and floating over them.
	docked interface {
		mode
		dock(*model) block
	}
	floating interface {
		mode
		float(m *model, room paint.Rect) block
	}
)

// block is something drawn, and the cursor's place in it if it has one.
type block struct {
	lines  []string
	cursor *tea.Position
}

// open gives the keyboard to a mode, which from then on is always called with this model.
func (m *model) open(md mode) { m.modes, m.owners[md] = append(m.modes, md), m }

func (m *model) isOpen(md mode) bool { return slices.Contains(m.modes, md) }

// close ends a mode, if it is open.
func (m *model) close(md mode) {
	at := slices.Index(m.modes, md)
	if at < 0 {
		return
	}
	owner := m.owners[md]
	m.modes = slices.Delete(m.modes, at, at+1)
	delete(m.owners, md)
	if c, ok := md.(closer); ok {
		c.closed(owner)
	}
}

func (m *model) closeTop() { m.close(m.top()) }

// top returns the mode that has the keyboard, or nil for the list.
func (m *model) top() mode {
	if len(m.modes) == 0 {
		return nil
	}
	return m.modes[len(m.modes)-1]
}

// find returns the uppermost mode of a type.
func find[M any](m *model) (found M, ok bool) {
	for _, md := range slices.Backward(m.modes) {
		if found, ok = md.(M); ok {
			break
		}
	}
	return found, ok
}

// scopes returns the parts of the key table that apply. Where a mode names
// scopeSession, those of the selected row's kind take its place.
func (m *model) scopes() []scope {
	scopes := []scope{scopeList, scopeSession, scopeBoard}
	if top := m.top(); top != nil {
		scopes = top.scopes()
	}
	if at := slices.Index(scopes, scopeSession); at >= 0 {
		switch m.ofSelection().selectedID().(type) {
		case board.ItemID:
			scopes[at] = scopeItem
		case stepID:
			scopes = slices.Insert(scopes, at+1, scopeItem)
		default:
			scopes = slices.Insert(scopes, at+1, scopeView)
		}
	}
	if m.marksApply() {
		scopes = slices.Insert(scopes, 0, scopeMarked)
	}
	return scopes
}

func (m *model) notifyModes() {
	for _, md := range slices.Clone(m.modes) {
		if w, ok := md.(watcher); ok && m.isOpen(md) {
			w.changed(m.owners[md])
		}
	}
}
