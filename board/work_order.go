package board

import (
	"fmt"
	"slices"
)

// Before lists the items that must be done before one merges: those that it comes after, and the one that it is on.
func (t Terms) Before() []ItemID {
	if t.On == 0 || slices.Contains(t.After, t.On) {
		return t.After
	}
	return with(t.After, t.On)
}

// Unfinished lists the items that are not done and that one waits for, however indirectly, the nearest first.
func (s *State) Unfinished(it *Item) (all []*Item) {
	seen := map[ItemID]bool{}
	for queue := []*Item{it}; len(queue) > 0; queue = queue[1:] {
		for _, id := range queue[0].Before() {
			if earlier := s.items[id]; earlier != nil && !seen[id] && earlier.Phase != PhaseDone && !queue[0].Phase.Over() {
				seen[id], all, queue = true, append(all, earlier), append(queue, earlier)
			}
		}
	}
	return all
}

// HeldUpBy returns an item that must be done before one merges, and that will not be without the person, or nil.
func (s *State) HeldUpBy(it *Item) *Item {
	return find(s.Unfinished(it), func(earlier *Item) bool { return !earlier.mergesByItself() })
}

func (it *Item) mergesByItself() bool {
	return it.Phase.Active() && (it.Merging.UnderWay() || it.AutoMerge && it.Question == "")
}

// AwaitedMerge returns an item that only the person will merge, and that must be done before
// one goes on because of an --after: its own, or that of an item before it. There may be none.
func (s *State) AwaitedMerge(it *Item) (awaited, by *Item) {
	for _, later := range append([]*Item{it}, s.Unfinished(it)...) {
		for _, id := range later.After {
			earlier := s.items[id]
			if later.Phase.Over() || later.accepted() || earlier == nil || earlier.Phase.Over() {
				continue
			}
			manual := func(other *Item) bool { return !other.AutoMerge && !other.Merging.UnderWay() }
			if awaited := find(append([]*Item{earlier}, s.Unfinished(earlier)...), manual); awaited != nil {
				return awaited, later
			}
		}
	}
	return nil, nil
}

// mergeOrder says which item must be done before one can merge, if any must.
func (s *State) mergeOrder(it *Item) wait {
	for _, id := range it.After {
		if s.items[id].Phase == PhaseCancelled {
			return afterCancelled(id)
		} else if s.items[id].Phase != PhaseDone {
			return wait{CauseAfter, "merges after " + id.String()}
		}
	}
	if below := s.items[it.On]; below != nil && below.Phase != PhaseDone {
		return wait{CauseOn, "merges after " + it.On.String()}
	}
	return wait{}
}

func afterCancelled(id ItemID) wait {
	return wait{CauseAfterCancelled, fmt.Sprintf("comes after %s, which was cancelled; edit this item not to wait for it", id)}
}

// followOrder has a merge that was asked for keep to an item's new terms.
func (tx *tx) followOrder(it, old *Item, withdrawn bool) {
	if it.On != old.On && it.Stack.Following {
		tx.resetGate(it) // it was on its way to another footing
	}
	switch {
	case withdrawn:
		it.Merging = Merging{}
		if it.Phase == PhaseEscalated && it.accepted() {
			tx.enter(it, PhaseAccepted)
		}
	case it.Merging.Step == MergeStaging && (it.LandsByPull() || !slices.Equal(it.Before(), old.Before())):
		it.Merging = Merging{Step: MergeQueued}
	}
}
