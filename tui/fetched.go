package tui

import (
	tea "charm.land/bubbletea/v2"

	"muster/board"
)

// fetched is something about the selected row that takes I/O to get.
type fetched[T any] struct {
	value T
	err   error
	known bool

	// asked is the row as it stood at the last fetch.
	asked *row
	busy  bool
}

// refresh fetches it again if the row has changed, one fetch at a time. Request
// runs in Update, and may read the model. The function that it returns runs in a
// command, and may block.
func (f *fetched[T]) refresh(m *model, request func() func() (T, error)) {
	if f.busy || f.asked == m.list.selected || m.lent() {
		return
	}
	f.busy, f.asked = true, m.list.selected
	get := request()
	m.start(func() tea.Msg {
		value, err := get()
		return outcome(func(m *model) {
			f.value, f.err, f.known, f.busy = value, err, true, false
			m.fetches++
		})
	})
}

// whyEmpty says why there is no value to show, if there is none.
func (f *fetched[T]) whyEmpty() string {
	switch {
	case !f.known:
		return "Reading…"
	case f.err != nil:
		return board.Plain(f.err.Error())
	}
	return ""
}
