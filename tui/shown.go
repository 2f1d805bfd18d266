package tui

import (
	"time"

	"muster/board"
)

// timeToRead is how long a change to an item must have been on the board before a key can be meant for it.
const timeToRead = time.Second

// shownItems tells at which version the person saw each item, so that they never approve what they have not read.
type shownItems struct {
	// before holds the items that somebody else has just changed.
	before map[board.ItemID]superseded
	// editing is the item whose next change is the person's own.
	editing board.ItemID
}

type superseded struct {
	rowVersion int64
	until      time.Time
}

func (s *shownItems) note(old, it *board.Item, now time.Time) {
	switch {
	case it.SameTerms(old):
	case s.editing == it.ID:
		s.editing = 0
		delete(s.before, it.ID)
	case now.After(s.before[it.ID].until):
		s.before[it.ID] = superseded{old.RowVersion, now.Add(timeToRead)}
	}
}

// take returns the version that a key was meant for. Once its command has been refused
// for that, the person has been told, and the next key is for the item as it is.
func (s *shownItems) take(it *board.Item, now time.Time) int64 {
	before := s.before[it.ID]
	delete(s.before, it.ID)
	if now.Before(before.until) {
		return before.rowVersion
	}
	return it.RowVersion
}

// doAsShown returns a function that sends a command about an item as the person sees it now.
func (m *model) doAsShown(it *board.Item, command board.Command, did string) func() {
	return m.askAsShown(it, command, func() { m.tell("%s", did) })
}

// askAsShown is doAsShown with a function to call once the command has succeeded.
func (m *model) askAsShown(it *board.Item, command board.Command, done func()) func() {
	rowVersion := m.shown.take(it, m.now)
	return func() {
		// While a question was open, a push may have finished or the lead may have answered.
		if now := m.state.Item(it.ID); now != nil && rowVersion == it.RowVersion && now.SameWork(it) {
			rowVersion = now.RowVersion
		}
		m.doAt(rowVersion, command, done)
	}
}

// doToViewAsShown is doAsShown for a view. Being looked at changes a view too, which does not count.
func (m *model) doToViewAsShown(v *board.View, command board.Command, did string) func() {
	return func() {
		if now := m.state.View(v.ID); now != nil && now.SameWork(v) {
			v = now
		}
		if v.Unread && m.seen != nil && m.seen.ID == v.ID { // that change is still on its way
			m.do(command, did)
			return
		}
		m.doAt(v.RowVersion, command, func() { m.tell("%s", did) })
	}
}

func (m *model) doAt(rowVersion int64, command board.Command, done func()) {
	m.ask(func() (board.Result, error) { return m.machine.DoAt(m.ctx, rowVersion, command) }, func(_ board.Result, err error) {
		switch {
		case board.CodeOf(err) == board.VersionConflict:
			m.complain("%v, so nothing was done; look at it again (%s)", err, board.VersionConflict)
		case err != nil:
			m.complain("%v", err)
		default:
			done()
		}
	})
}
