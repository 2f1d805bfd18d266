package board

import "slices"

// ItemUndisturbed refuses while muster, a Run or a guest may be changing the
// item's branch or files, so that half-done work is not committed.
func (s *State) ItemUndisturbed(it *Item) error {
	changing := func(a *Action) bool { return a.Status == ActionRunning && a.Kind != ActionReview }
	writing := func(r *Run) bool { return r.Live() && r.Role == RoleImplement }
	merging := it.Merging.UnderWay() && (it.Merging.Step != MergeQueued || !it.LandsByPull()) // a request may wait for days
	if merging || it.Pull.Errand == ErrandFetchMerge || it.Cleanup.Due || slices.ContainsFunc(it.Actions, changing) || slices.ContainsFunc(it.Runs, writing) {
		return Refuse(Busy, "%s is still at work on its branch; wait until it is ready", it.ID)
	}
	if it.Pulling.UnderWay() {
		return Refuse(Busy, "%s is being pushed; wait for that", it.ID)
	}
	if it.Updating.UnderWay {
		return Refuse(Busy, "%s is being updated; wait for that", it.ID)
	}
	if guest := s.busyGuest(it); guest != nil {
		return s.checkNotBusy(guest)
	}
	return nil
}

// busyGuest returns the first agent that is not a Run, such as the fork of one,
// and has a turn to finish in the item's own worktree.
func (s *State) busyGuest(it *Item) (first *View) {
	if !it.Place.Isolated() {
		return nil
	}
	for _, v := range s.views {
		guest := v.Item == 0 && !v.Program.Plain() && v.Session.busyWith() != "" && under(v.Dir, it.Place.Worktree)
		if guest && (first == nil || v.ID < first.ID) {
			first = v
		}
	}
	return first
}
