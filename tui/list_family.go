package tui

import (
	"slices"
	"strings"

	"muster/board"
)

// A view that an agent has started stands beneath that agent's view, whatever its own group.

const (
	signChild = "↳"
	// maxIndents is how many generations are told apart by their indent.
	maxIndents = 3
)

// place returns the order that decides a row's section: its own, or that of the row at the top of its family.
func (r *row) place() *order {
	if r.top != nil {
		return r.top
	}
	return &r.order
}

// joinParent leaves a row where it is if beneath its parent it would be overlooked.
func (m *model) joinParent(r *row, v *board.View) {
	if r.leads = len(m.children[v.ID]) > 0; v.Parent == 0 || v.Parent >= v.ID {
		return
	}
	if !slices.Contains(m.children[v.Parent], v.ID) {
		m.children[v.Parent] = append(m.children[v.Parent], v.ID)
	}
	parent := m.state.View(v.Parent)
	if parent == nil || parent.Item != 0 || parent.Archived || v.Archived || v.Pinned {
		return
	}
	above := m.viewRow(parent)
	section := above.place().group
	buried := r.group < section && (r.group == groupNeedsYou || section >= groupHeld)
	if above.repo == r.repo && !buried {
		r.top, r.lineage = above.place(), append(slices.Clip(above.lineage), v.ID)
	}
}

// relistView takes the rows of a view's children along, if its own has moved.
func (m *model) relistView(v *board.View) {
	old, r := m.row(v.ID), m.viewRow(v)
	m.list.put(r)
	if old == nil || compareRows(old, r) != 0 {
		for _, child := range m.children[v.ID] {
			m.relist(child)
		}
	}
}

func (r *row) familyIndent() string {
	if r.top == nil {
		return ""
	}
	return strings.Repeat("  ", min(len(r.lineage), maxIndents)-1) + signChild + " "
}
