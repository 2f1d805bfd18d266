package board

import (
	"cmp"
	"fmt"
)

// heldByDialog says why no Run of an agent may start for an item, if another in that repository waits at a
// dialog. The next would most likely meet the same one, and by morning the whole backlog would stand at it.
func (s *State) heldByDialog(agent string, it *Item, l *capacity) wait {
	where := func(it *Item) string { return cmp.Or(it.Place.Git, it.Place.Dir) }
	v := find(l.dialogs, func(v *View) bool { return v.Program.Agent == agent && where(s.items[v.Item]) == where(it) })
	if v == nil || it.Permissions != PermitContained { // otherwise dialogs are expected
		return wait{}
	}
	return wait{CauseDialog, fmt.Sprintf("waiting until %s's dialog in %s is answered", agent, v.Name)}
}
