package board

import (
	"fmt"
	"slices"
)

// beginGraph gives an item the first Action of its workflow, and the gate.
func (tx *tx) beginGraph(it *Item) {
	kind := ActionImplement
	if it.Workflow == Planned {
		kind = ActionPlan
	}
	it.add(&Action{ID: it.freeID(ActionID(kind)), Kind: kind})
	tx.resetGate(it)
}

// add puts a new Action ahead of the gate.
func (it *Item) add(a *Action) *Action {
	a.Status, a.Generation = ActionPending, 1
	at := slices.IndexFunc(it.Actions, func(other *Action) bool { return other.Kind.InGate() && gateOrder(other.Kind) > gateOrder(a.Kind) })
	if at < 0 {
		at = len(it.Actions)
	}
	it.Actions = slices.Insert(it.Actions, at, a)
	return a
}

var gate = []ActionKind{ActionIntegrate, ActionVerify, ActionReview}

func gateOrder(kind ActionKind) int { return slices.Index(gate, kind) }

func (it *Item) freeID(id ActionID) ActionID {
	return ActionID(numbered(string(id), func(id string) bool { return it.Action(ActionID(id)) != nil || ActionKind(id).InGate() }))
}

// addRevision adds an Action that changes the item's own branch, after all others.
func (it *Item) addRevision(id ActionID, objective string) *Action {
	return it.add(&Action{ID: it.freeID(id), Kind: ActionImplement, Objective: objective, DependsOn: it.lastActions(), Revises: true})
}

// work lists the Actions that count, without the gate.
func (it *Item) work() []*Action {
	return slices.DeleteFunc(slices.Clone(it.Actions), func(a *Action) bool { return a.Kind.InGate() || a.Status == ActionReplaced })
}

// lastActions lists the work that no other work depends on.
func (it *Item) lastActions() (ids []ActionID) {
	work := it.work()
	for _, a := range work {
		if find(work, func(other *Action) bool { return slices.Contains(other.DependsOn, a.ID) }) == nil {
			ids = append(ids, a.ID)
		}
	}
	return ids
}

// resetGate puts the whole gate after all the work, to be passed afresh. Every
// change to the graph ends here, so none can get round it.
func (tx *tx) resetGate(it *Item) {
	ownWorktree := find(it.work(), func(a *Action) bool { return a.OwnWorktree }) != nil
	before := it.lastActions()
	for _, kind := range gate {
		a := it.gateAction(kind)
		if a == nil {
			if kind == ActionIntegrate && it.Workflow != Planned && !ownWorktree || kind == ActionReview && it.Workflow == Oneshot {
				continue
			}
			a = it.add(&Action{ID: ActionID(kind), Kind: kind})
		}
		if a.Status != ActionPending {
			tx.regenerate(it, a, "the work changed")
		}
		a.DependsOn, before = before, []ActionID{a.ID}
	}
	it.Merging, it.Overruling, it.Stack.Earlier = Merging{}, Overruling{}, nil
	if it.accepted() {
		tx.enter(it, PhaseReady)
	}
}

// regenerate says that an Action now asks for something else. A Run that was
// told the old thing is stopped, and nothing that it reports can count.
func (tx *tx) regenerate(it *Item, a *Action, why string) {
	a.Generation++
	a.Status, a.Attempts = ActionPending, 0
	if r := it.LastRun(a.ID); r != nil {
		tx.closeRun(it, r, RunReplaced, why)
	}
}

// replaceUnfinished takes out the unfinished work that is not proposed again.
func (tx *tx) replaceUnfinished(it *Item, proposals []Proposal, why string) (changes []string) {
	for _, a := range it.work() {
		if a.Finished() || slices.ContainsFunc(proposals, func(p Proposal) bool { return p.ID == a.ID }) {
			continue
		}
		tx.regenerate(it, a, why)
		a.Status = ActionReplaced
		tx.dropFollowUps(it, a, fmt.Sprintf("its Action %s was replaced: %s", a.ID, why))
		changes = append(changes, "removed "+string(a.ID))
	}
	return changes
}

// applyProposals makes valid proposals the item's unfinished work. One that is proposed
// again unchanged goes on undisturbed, unless it had failed.
func (tx *tx) applyProposals(it *Item, proposals []Proposal, why string) []string {
	changes := tx.replaceUnfinished(it, proposals, why)
	ownWorktree := it.Place.Isolated() && (sideBySide(proposals) || it.awaitsIntegration())
	for _, p := range proposals {
		a := it.Action(p.ID)
		switch {
		case a == nil:
			a = it.add(&Action{ID: p.ID})
			changes = append(changes, "added "+string(p.ID))
		case a.proposedAs(p) && a.OwnWorktree == (ownWorktree && p.Kind == ActionImplement) && (a.Status == ActionPending || a.Status == ActionRunning):
			continue
		default:
			tx.regenerate(it, a, why)
			changes = append(changes, "changed "+string(p.ID))
		}
		a.Kind, a.Objective, a.DependsOn = p.Kind, p.Objective, p.DependsOn
		a.OwnWorktree = p.Kind == ActionImplement && (ownWorktree || a.OwnWorktree) && a.Merges == ""
	}
	tx.resetGate(it)
	return changes
}

func (a *Action) proposedAs(p Proposal) bool {
	return a.Kind == p.Kind && a.Objective == p.Objective && slices.Equal(a.DependsOn, p.DependsOn)
}

// awaitsIntegration reports whether work has been done apart that the item's
// branch does not have yet, and that later Actions must be able to build on.
func (it *Item) awaitsIntegration() bool {
	integrate := it.gateAction(ActionIntegrate)
	return find(it.work(), func(a *Action) bool {
		return a.OwnWorktree && a.Epoch != 0 && (integrate.Commit == "" || a.Epoch > integrate.Epoch)
	}) != nil
}
