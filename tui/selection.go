package tui

import "muster/board"

// row returns the machine's row with an id, or nil. For a step that has no row, it returns the item's.
func (m *model) row(id rowID) *row { return m.list.find(rowKey{m, id}) }

// selectedID returns the id of the selected row, or nil if the machine has none that is selected.
func (m *model) selectedID() rowID {
	if m.list.selected == nil || m.list.selected.on != m {
		return nil
	}
	return m.list.selected.id
}

// selectedView returns the view of the selected row or of its Run, or nil.
func (m *model) selectedView() *board.View {
	if run := m.selectedRun(); run != nil {
		return m.state.View(run.View)
	}
	v, _ := m.lookUp(m.selectedID())
	return v
}

// selectedItem returns the item that is selected or has a step selected, or nil.
func (m *model) selectedItem() *board.Item {
	_, it := m.lookUp(ownerOf(m.selectedID()))
	return it
}

func (m *model) selectedRun() *board.Run {
	if step, ok := m.selectedID().(stepID); ok {
		return step.runIn(m.selectedItem())
	}
	return nil
}

// lookUp returns the view or the item that has an id.
func (m *model) lookUp(id rowID) (*board.View, *board.Item) {
	view, _ := id.(board.ViewID)
	item, _ := id.(board.ItemID)
	return m.state.View(view), m.state.Item(item)
}

// nameOf returns the name of a view or an item, fit to be drawn.
func (m *model) nameOf(id rowID) string {
	switch v, it := m.lookUp(id); {
	case v != nil:
		return board.Plain(m.qualify(v.Name))
	case it != nil:
		return board.Plain(m.qualify(it.ID.String()) + " " + it.Title)
	}
	return m.qualify(id.String())
}

// reveal selects a row whatever the filter, and whatever tab is in front.
func (m *model) reveal(r *row) {
	m.closeSide()
	m.list.setFilter(filter{})
	m.list.selectRow(r)
}

// goToExpected selects a new row once it is there, unless the person has gone on
// to something else.
func (m *model) goToExpected() {
	if r := m.row(m.expected); r != nil {
		m.expected = nil
		if m.top() == nil {
			m.reveal(r)
		}
	}
}
