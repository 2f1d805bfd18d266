package tui

import "slices"

// tip is a step of the demo's tour: an action, and what its key would do.
type tip struct {
	scope      scope
	name, does string
}

// tour has the tips whose action the person is yet to try. It is empty outside the demo.
type tour []tip

func newTour() tour {
	return tour{
		{scopeSession, "allow", "to allow what this agent asks"},
		{scopeView, "approve", "to approve this agent's plan"},
		{scopeItem, "merge", "to merge this work, which has passed its checks"},
		{scopeBoard, "next", "to go to the next row that needs you"},
		{scopeSession, "follow-up", "to queue a follow-up for this agent"},
		{scopeBoard, "diff", "to read its changes"},
		{scopeSession, "attach", "to attach to its terminal, and ctrl+q to come back"},
		{scopeBoard, paletteName, "to find any other action by name"},
		{scopeBoard, "quit", "to end the demo with its digest"},
	}
}

// note drops a tip that has been followed. The way to the next row stays, as long as those before it do.
func (t *tour) note(b *binding) {
	if len(*t) > 0 && b.scope == scopeBoard && b.name == "next" && (*t)[0].name != b.name {
		return
	}
	*t = slices.DeleteFunc(*t, func(tip tip) bool { return tip.scope == b.scope && tip.name == b.name })
}

// tourLines names the first key that is untried and applies. The line is there throughout, so that nothing moves.
func (m *model) tourLines() []string {
	if len(m.tour) == 0 {
		return nil
	}
	t, front, says := m.theme, m.front(), m.theme.Faint.Paint("The agents are scripts, and nothing is kept.")
	if _, inTab := m.top().(sideMode); inTab && slices.Contains(m.scopes(), scopeBoard) {
		says = "Press " + (t.Accent + t.Strong).Paint(m.keys.first(scopePage, "back")) + " to go back to the list."
	}
	for _, tip := range m.tour {
		if b := m.keys.named(tip.scope, tip.name); m.top() == nil && (b.name != "next" || m.list.groups[groupNeedsYou] > 0) && front.applies(b) && len(front.keysFor(b)) > 0 {
			says = "Press " + (t.Accent + t.Strong).Paint(front.keysFor(b)[0]) + " " + tip.does + "."
			break
		}
	}
	return []string{t.Fit(" "+t.Match.Paint(" demo ")+" "+says, m.size.Cols)}
}
