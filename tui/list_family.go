package tui

import (
	"slices"
	"strings"

	"muster/board"
)

// A view that an agent has started stands beneath that agent's view, and a sidecar beneath its row, whatever its own group.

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

// beneath reports whether a row is in the family that another is at the top of.
func (r *row) beneath(head *row) bool {
	return r.top != nil && r.top.on == head.on && r.top.serial == head.serial
}

// joinParent leaves a row where it is if beneath its parent it would be overlooked.
func (m *model) joinParent(r *row, v *board.View) {
	var parent rowID = v.Parent
	if v.Sidecar.Item != 0 {
		parent = v.Sidecar.Item
	} else if v.Parent == 0 || v.Parent >= v.ID {
		return
	}
	if !slices.Contains(m.children[parent], v.ID) {
		m.children[parent] = append(m.children[parent], v.ID)
	}
	above := m.parentRow(parent)
	if above == nil || v.Archived || v.Pinned {
		return
	}
	section, sidecar := above.place().group, v.Sidecar.Kind != ""
	if sidecar {
		r.repo, r.dir = above.repo, above.dir
	}
	buried := r.group < section && (r.group == groupNeedsYou || section >= groupHeld && !sidecar)
	if above.repo == r.repo && !buried {
		r.top, r.lineage = above.place(), append(slices.Clip(above.lineage), v.ID)
	}
}

// parentRow returns nil for one that can have no rows beneath it. An item's come after its steps.
func (m *model) parentRow(id rowID) *row {
	switch v, it := m.lookUp(id); {
	case v != nil && v.Item == 0 && !v.Archived:
		return m.viewRow(v)
	case it != nil && !it.Archived:
		r := m.itemRow(it)
		r.step = far
		return r
	}
	return nil
}

// putWithChildren takes the rows beneath one along, if that has moved or is to.
func (m *model) putWithChildren(r *row) {
	old := m.row(r.id)
	m.list.put(r)
	if old == nil || compareRows(old, r) != 0 || old.place().group != r.place().group || old.place().asks != r.place().asks {
		for _, child := range m.children[r.id] {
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
