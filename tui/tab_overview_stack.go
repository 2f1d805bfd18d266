package tui

import (
	"slices"

	"muster/board"
	"muster/tui/paint"
)

// stack lists the items below and above one, in the order in which they land.
func (m *model) stack(t *pageText, it *board.Item) {
	members := []*board.Item{it}
	for below := m.state.Item(it.On); below != nil && !slices.Contains(members, below); below = m.state.Item(below.On) {
		members = slices.Insert(members, 0, below)
	}
	items := m.state.Items()
	for i := len(members) - 1; i < len(members); i++ {
		for _, above := range items {
			if above.On == members[i].ID && !above.Archived && !slices.Contains(members, above) {
				members = append(members, above)
			}
		}
	}
	if len(members) == 1 {
		return
	}
	t.heading("Stack", t.Faint.Paint("in the order of landing"))
	var widest int
	for _, member := range members {
		widest = min(max(widest, t.Width(member.ID.String()+" "+board.Plain(member.Title))), t.width/2)
	}
	for _, member := range members {
		name, note := paint.Span{Text: member.ID.String() + " " + board.Plain(member.Title)}, string(member.Phase)
		if member.ID == it.ID {
			name = t.Strong.Span(name.Text)
		}
		if member.On != 0 {
			note += ", on " + member.On.String()
		}
		t.entry(m.itemRow(member).state.sign(t.Theme)+" ", name, t.Faint.Span(paint.Spaces(widest-t.Width(name.Text))+"  "+note))
	}
}
