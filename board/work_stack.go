package board

import (
	"cmp"
	"fmt"
	"slices"
)

// Stack is where an item's branch stands in a stack. [Terms.On] is where it is to stand.
type Stack struct {
	Footing
	// Following is set until a verify has brought the branch onto the footing.
	Following bool `json:"following,omitempty"`
	// Earlier are commits of the item that passed the gate, and from which its
	// last commit differs only by having followed work that had not changed either.
	Earlier []string `json:"earlier,omitempty"`
}

// Footing is the commit of another item that a branch builds on. The zero value is the base.
type Footing struct {
	Item   ItemID `json:"item,omitempty"`
	Commit string `json:"commit,omitempty"`
}

// Beneath names what the item's changes are against: the item below, or else the base.
func (it *Item) Beneath() string { return cmp.Or(it.Stack.Item.String(), it.Place.Base) }

// checkOn refuses a new [Terms.On] that the item could never land after.
func (tx *tx) checkOn(it *Item) error {
	if it.On == 0 {
		return nil
	}
	below, err := tx.state.FindItem(it.On)
	if err != nil {
		return err
	}
	var why string
	switch {
	case tx.state.comesAfter(it.On, it.ID, map[ItemID]bool{}):
		why = "that would be a cycle"
	case below.Phase == PhaseCancelled:
		why = "that was cancelled"
	case !it.Place.Isolated() || !below.Place.Isolated():
		why = "outside git there is no commit to start on; use --after"
	case it.Place.Git != below.Place.Git:
		why = "that is in another repository, " + below.Place.Repo + "; use --after"
	case it.Place.BaseRef() != below.Place.BaseRef():
		why = fmt.Sprintf("that merges into %s, not %s", below.Place.Base, it.Place.Base)
	default:
		return nil
	}
	return Refuse(Invalid, "it cannot be on %s: %s", it.On, why)
}

// claimFooting keeps an item on the accepted commit of the one below, or on the base once
// that is done. It returns neither a claim nor a wait if the item may go on where it stands.
func (tx *tx) claimFooting(it *Item) (claim, wait) {
	cancelled := tx.state.cancelledBelow(it)
	switch {
	case it.Escalation == CauseOnCancelled && cancelled == nil:
		return func(it *Item) { tx.enter(it, PhaseReady) }, wait{}
	case !it.Phase.Active() && !it.accepted():
		return nil, wait{}
	case cancelled != nil:
		return func(it *Item) { tx.askAboutCancelled(it, cancelled) }, wait{}
	case it.hasBranch() && (!it.awaitsOnlyItsJudges() || it.running()):
		return nil, wait{} // nothing moves under a writer
	}
	footing, known := tx.state.footingFor(it)
	switch {
	case !known:
		return nil, wait{CauseOn, fmt.Sprintf("builds on %s, and waits for that to be accepted", it.On)}
	case tx.state.mustFollow(it, footing):
		return func(it *Item) { tx.follow(it, footing) }, wait{}
	}
	return nil, wait{}
}

// cancelledBelow returns the cancelled item on which one stands, however far down, or nil.
func (s *State) cancelledBelow(it *Item) *Item {
	for it.On != 0 && !it.Phase.Over() {
		it = s.items[it.On]
	}
	if it.Phase != PhaseCancelled {
		return nil
	}
	return it
}

func (tx *tx) askAboutCancelled(it, cancelled *Item) {
	next := it
	for next.On != cancelled.ID {
		next = tx.state.items[next.On]
	}
	tx.enter(it, PhaseReady) // its merge may have been held
	tx.escalate(it, CauseOnCancelled, "It builds on %s, which was cancelled. Should it go on without that work? Then run: muster work edit %s --on %q",
		cancelled.ID, next.ID, tx.state.liveBelow(cancelled))
}

// liveBelow returns the nearest item under one that is not over, if there is any.
func (s *State) liveBelow(it *Item) ItemID {
	for it != nil && it.Phase == PhaseCancelled {
		it = s.anyItem(it.On)
	}
	if it == nil || it.Phase.Over() {
		return 0
	}
	return it.ID
}

// footingFor returns where an item is to stand. That is not known until all below it is accepted where it should be.
func (s *State) footingFor(it *Item) (footing Footing, known bool) {
	below := s.items[it.On]
	switch {
	case below == nil || below.Phase == PhaseDone:
		return Footing{}, true
	case !below.accepted():
		return Footing{}, false
	}
	footing, known = s.footingFor(below)
	return Footing{below.ID, below.Head}, known && !s.mustFollow(below, footing)
}

// mustFollow reports whether an item's branch has to move to a footing. If the work below has
// only moved, one that is to land as it is stays: its merge puts it on the base and checks it there.
func (s *State) mustFollow(it *Item, footing Footing) bool {
	if it.Stack.Footing == footing {
		return false
	}
	landsAsItIs := it.Overruled() || it.Merging.UnderWay() && s.doneByHand(it.On) == nil
	return !landsAsItIs || it.LandsByPull() || !it.passed() || !s.sameBelow(it)
}

// sameBelow reports whether the work that an item stands on is still that of the item below.
func (s *State) sameBelow(it *Item) bool {
	return it.On != 0 && it.On == it.Stack.Item && s.items[it.On].hasWorkOf(it.Stack.Commit)
}

// doneByHand returns an item if only the person's word says that the base has its work.
func (s *State) doneByHand(id ItemID) *Item {
	if it := s.items[id]; it != nil && it.Phase == PhaseDone && it.Merging.Step != MergeLanded {
		return it
	}
	return nil
}

// follow gives an item a new footing, which its next verify brings in. A review
// stands only if the work below has not changed.
func (tx *tx) follow(it *Item, footing Footing) {
	switch {
	case !it.hasBranch():
	case tx.state.sameBelow(it) && (it.passed() || it.rechecking()):
		if !slices.Contains(it.Stack.Earlier, it.Head) {
			it.Stack.Earlier = with(it.Stack.Earlier, it.Head)
		}
		it.gateAction(ActionVerify).Status = ActionPending
		tx.enter(it, PhaseReady)
	default:
		tx.resetGate(it)
	}
	it.Stack.Footing, it.Stack.Following = footing, it.hasBranch()
	tx.note(it, "follows", "%s %.12s", it.Beneath(), footing.Commit)
}

// restackTask returns what an item's verify is to do about its footing.
func (s *State) restackTask(it *Item) (task Restack) {
	if it.Stack.Following {
		task.Name = it.Beneath()
		if below := s.doneByHand(it.On); below != nil && it.Stack.Commit == "" {
			task.Needs = below.Head
		} else if below := s.items[it.On]; below != nil && it.Stack.Commit == "" {
			task.Needs = below.Pull.Facts.Merge
		}
	}
	if it.rechecking() {
		task.Accepted = it.Head
	}
	return task
}

// followed takes in what a verify has done about the footing, and reports whether its checks count.
func (tx *tx) followed(it *Item, verify *Action, result JobResult) bool {
	if result.Commit == "" {
		return true // it did not get so far
	}
	it.Head = result.Commit
	switch {
	case result.Missing:
		verify.Status, verify.Result = ActionFailed, fmt.Sprintf(`%s is done, but %s lacks its work. Merge that, or go on without it: muster work edit %s --on ""`, it.On, it.Place.Base, it.ID)
	case len(result.Conflicts) > 0:
		why := result.conflictsWith(it.Beneath())
		verify.Result = why
		tx.reject(it, rejection{
			why: why, objective: "The work that it builds on has changed, and " + why + ". Resolve the conflicts so that the intent of both sides is kept.",
			reasons: []string{it.Stack.Commit}, tree: result.Tree, merges: result.Other,
		})
	case result.Edited:
		it.Stack.Following = false
		tx.resetGate(it)
	default:
		it.Stack.Following = false
		return true
	}
	return false
}

// leaveStack is for a merge, which puts an item's own changes on the base, wherever they were checked before.
func (it *Item) leaveStack() {
	if it.Stack.Commit != "" {
		it.Stack.Footing, it.Inspection.Passed = Footing{}, ""
	}
	it.Stack.Following = false
}

// hasBranch reports whether an item's branch may have been made, so that it can no longer just start elsewhere.
func (it *Item) hasBranch() bool {
	return slices.ContainsFunc(it.Runs, func(r *Run) bool { return r.Role == RoleImplement }) ||
		slices.ContainsFunc(it.Actions, func(a *Action) bool { return a.Kind.InGate() && a.Epoch != 0 })
}

// passed reports whether every Action is behind an item, its gate too.
func (it *Item) passed() bool {
	return find(it.Actions, func(a *Action) bool { return !a.Finished() }) == nil
}

// accepted reports whether an item has passed its gate, though its merge may wait for the person.
func (it *Item) accepted() bool {
	return it.Phase == PhaseAccepted || it.Escalation == CauseMessageRefused || it.Escalation == CauseMergeHeld
}

// awaitsOnlyItsJudges reports whether nothing is left to do but the checks and the review.
func (it *Item) awaitsOnlyItsJudges() bool {
	return find(it.Actions, func(a *Action) bool { return !a.Finished() && a.Kind != ActionVerify && a.Kind != ActionReview }) == nil
}

// rechecking reports whether an item was accepted, and only its checks are to run again.
func (it *Item) rechecking() bool { return len(it.Stack.Earlier) > 0 && !it.passed() }

// hasWorkOf reports whether a commit of an item has the same work as its last.
func (it *Item) hasWorkOf(commit string) bool {
	return commit == it.Head || slices.Contains(it.Stack.Earlier, commit)
}

// checkUnstacked refuses while an item's branch holds the unfinished work of another.
func (s *State) checkUnstacked(it *Item) error {
	if below := s.anyItem(it.Stack.Item); below != nil && below.Phase != PhaseDone {
		return Refuse(Invalid, "%s builds on %s, whose changes would be in its pull request too; finish that first", it.ID, below.ID)
	}
	return nil
}
