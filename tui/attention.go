package tui

import (
	"strings"

	tea "charm.land/bubbletea/v2"

	"muster/board"
	"muster/coordinator/api"
	"muster/host/viewer"
	"muster/internal/config"
)

func (m *model) nextNeeding() {
	if !m.list.visitNext() {
		m.tell("nothing needs you")
	}
}

// hop goes from an attached session to the next one that needs the person. It
// stays on the board for a row that has no session to attach to.
func (m *model) hop(from board.ViewID) {
	before := m.list.selected
	if !m.list.visitNext() {
		m.tell("nothing else needs you")
		return
	}
	next := m.ofSelection()
	v := next.selectedView()
	if it := next.selectedItem(); it != nil {
		v = next.goToBlocked(it)
	}
	switch {
	case v != nil && next == m && v.ID == from:
		m.list.selectRow(m.list.find(before.key()))
		m.tell("nothing else needs you")
	case v != nil && v.Session.Life == board.Live && v.ID != next.inside && !next.stale():
		next.attach(v)
	}
}

// hopEarly is the key of [model.hop] where the board reads it: in the preview, or
// before the handover.
func (m *model) hopEarly() {
	_, attaching := m.top().(*attaching)
	m.closeTop()
	if v := m.selectedView(); attaching && v != nil {
		m.hop(v.ID)
	} else {
		m.nextNeeding()
	}
}

// markSeen clears the unread mark of a view that is in sight. It starts no coordinator.
func (m *model) markSeen(v *board.View) {
	if !v.Unread || v == m.seen || m.offline != nil {
		return
	}
	m.seen = v
	m.start(func() tea.Msg {
		_, _ = m.machine.Do(m.ctx, board.Seen{View: v.ID}) // the mark only stays
		return nil
	})
}

// announce tells the person what is new in an update, before it is taken in.
// While they are attached, [model.tellAttached] does that.
func (m *model) announce(update api.Update) {
	var news []string
	alerted := func(id rowID, name string, alert board.Alert, asker *board.View, after, by int64) {
		news = append(news, board.Plain(m.qualify(name)+": "+alert.Text))
		m.notifyOf(id, name, alert, asker, after, by)
	}
	for _, v := range update.Changes.Views {
		old := m.state.View(v.ID)
		if old == nil && v.Archived {
			continue // it has been read from the past
		} else if old == nil {
			old = &board.View{}
		}
		m.tellMerge(v.ID, old.Merging, v.Merging, v.Place.Base, v.MergeRefused)
		if old.ID != 0 {
			m.tellPull(v.ID, old.Pulling, v.Pulling)
			m.tellDrift(v.ID, old.Drift, v.Drift, v.Place.Base)
			m.tellUpdate(v.ID, old.Updating, v.Updating, v.Place.Base, v.Drift)
		}
		m.tellCleanup(v.ID, old.Cleanup, v.Cleanup)
		if v.Alert.Follows(old.Alert) && !v.Session.Status.Attached {
			alerted(v.ID, v.Name, v.Alert, v, old.RowVersion, v.RowVersion)
		}
	}
	for _, it := range update.Changes.Items {
		if old := m.state.Item(it.ID); old != nil {
			m.shown.note(old, it, m.now)
			m.tellMerge(it.ID, old.Merging, it.Merging, it.Place.Base, it.Question)
			m.tellPull(it.ID, old.Pulling, it.Pulling)
			m.tellDrift(it.ID, old.Drift, it.Drift, it.Place.Base)
			m.tellUpdate(it.ID, old.Updating, it.Updating, it.Place.Base, it.Drift)
			m.tellCleanup(it.ID, old.Cleanup, it.Cleanup)
			if it.Alert.Follows(old.Alert) {
				alerted(it.ID, it.Title, it.Alert, askerFor(it, update.Changes), old.RowVersion, it.RowVersion)
			}
		}
	}
	if len(news) > 0 && !m.lent() && m.ring != config.RingOff {
		m.signal(viewer.Ring(m.ring, news))
	}
}

// askerFor returns a Run's view that has come to a dialog among some changes, or nil.
func askerFor(it *board.Item, changes board.Changes) *board.View {
	for _, v := range changes.Views {
		if _, open := v.Session.OpenDialog(); open && v.Item == it.ID {
			return v
		}
	}
	return nil
}

func (m *model) tellAttached() {
	a, attached := m.top().(*attaching)
	if !attached || !a.awake() {
		return
	}
	var view board.ViewID
	if m.owners[a] == m {
		view = a.view
	}
	a.news.See(m.name, m.state.Needing(view))
}

// signal writes to the terminal what is not part of a frame.
func (m *model) signal(sequence string) {
	m.start(m.lending.then(func() tea.Msg {
		m.terminal.Send(tea.RawMsg{Msg: sequence})
		return nil
	}))
}

// setTitleAndStatus gives a frame the title and status that a tab or a task bar shows.
// Inside a session it reports no status, or the board would count itself among
// those that need the person.
func (m *model) setTitleAndStatus(view *tea.View) {
	status := tea.ProgramStatus{State: tea.ProgramStateIdle}
	switch groups := m.list.groups; {
	case groups[groupNeedsYou] > 0:
		status.State, status.Message = tea.ProgramStateBlocked, groupNeedsYou.counted(groups[groupNeedsYou])
	case groups[groupWorking] > 0:
		status.State, status.Message = tea.ProgramStateWorking, groupWorking.counted(groups[groupWorking])
	}
	view.WindowTitle = strings.TrimSuffix("muster: "+status.Message, ": ")
	if m.local().inside == 0 {
		view.ProgramStatus = &status
	}
}
