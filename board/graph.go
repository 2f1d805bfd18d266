package board

import (
	"fmt"
	"slices"
	"strings"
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
	at := slices.IndexFunc(it.Actions, func(other *Action) bool { return other.Kind.Gate() && gateOrder(other.Kind) > gateOrder(a.Kind) })
	if at < 0 {
		at = len(it.Actions)
	}
	it.Actions = slices.Insert(it.Actions, at, a)
	return a
}

var gate = []ActionKind{ActionIntegrate, ActionVerify, ActionReview}

func gateOrder(kind ActionKind) int { return slices.Index(gate, kind) }

func (it *Item) freeID(id ActionID) ActionID {
	return ActionID(numbered(string(id), func(id string) bool { return it.Action(ActionID(id)) != nil || ActionKind(id).Gate() }))
}

// addRevision adds an Action that changes the item's own branch, after all others.
func (it *Item) addRevision(id ActionID, objective string) *Action {
	return it.add(&Action{ID: it.freeID(id), Kind: ActionImplement, Objective: objective, DependsOn: it.ends(), Revises: true})
}

// work lists the Actions that count, without the gate.
func (it *Item) work() []*Action {
	return slices.DeleteFunc(slices.Clone(it.Actions), func(a *Action) bool { return a.Kind.Gate() || a.Status == ActionReplaced })
}

// ends lists the work that no other work depends on.
func (it *Item) ends() (ids []ActionID) {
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
	apart := find(it.work(), func(a *Action) bool { return a.Apart }) != nil
	before := it.ends()
	for _, kind := range gate {
		a := it.Action(ActionID(kind))
		if a == nil {
			if kind == ActionIntegrate && it.Workflow != Planned && !apart || kind == ActionReview && it.Workflow == Oneshot {
				continue
			}
			a = it.add(&Action{ID: ActionID(kind), Kind: kind})
		}
		if a.Status != ActionPending {
			tx.regenerate(it, a, "the work changed")
		}
		a.DependsOn, before = before, []ActionID{a.ID}
	}
	it.Merging = Merging{}
	if it.Phase == PhaseAccepted {
		tx.enter(it, PhaseReady)
	}
}

// regenerate says that an Action now asks for something else. A Run that was
// told the old thing is stopped, and nothing that it reports can count.
func (tx *tx) regenerate(it *Item, a *Action, why string) {
	a.Generation++
	a.Status, a.Attempts = ActionPending, 0
	if r := it.LastRun(a.ID); r != nil {
		tx.close(it, r, RunReplaced, why)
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

// adopt makes valid proposals the item's unfinished work. One that is proposed
// again unchanged goes on undisturbed, unless it had failed.
func (tx *tx) adopt(it *Item, proposals []Proposal, why string) []string {
	changes := tx.replaceUnfinished(it, proposals, why)
	apart := it.Place.Isolated() && (sideBySide(proposals) || it.awaitsIntegration())
	for _, p := range proposals {
		a := it.Action(p.ID)
		switch {
		case a == nil:
			a = it.add(&Action{ID: p.ID})
			changes = append(changes, "added "+string(p.ID))
		case a.proposedAs(p) && a.Apart == (apart && p.Kind == ActionImplement) && (a.Status == ActionPending || a.Status == ActionRunning):
			continue
		default:
			tx.regenerate(it, a, why)
			changes = append(changes, "changed "+string(p.ID))
		}
		a.Kind, a.Objective, a.DependsOn = p.Kind, p.Objective, p.DependsOn
		a.Apart = p.Kind == ActionImplement && (apart || a.Apart) && a.Merges == ""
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
	integrate := it.Action(ActionID(ActionIntegrate))
	return find(it.work(), func(a *Action) bool {
		return a.Apart && a.Epoch != 0 && (integrate.Commit == "" || a.Epoch > integrate.Epoch)
	}) != nil
}

// dependencies maps each Action to those that it waits for directly.
type dependencies map[ActionID][]ActionID

func dependenciesOf(proposals []Proposal) dependencies {
	graph := dependencies{}
	for _, p := range proposals {
		graph[p.ID] = p.DependsOn
	}
	return graph
}

// before returns all that an Action waits for, directly or not.
func (graph dependencies) before(id ActionID) map[ActionID]bool {
	found := map[ActionID]bool{}
	for next := slices.Clone(graph[id]); len(next) > 0; next = next[1:] {
		if !found[next[0]] {
			found[next[0]], next = true, append(next, graph[next[0]]...)
		}
	}
	return found
}

// sideBySide reports whether two of the proposals could write at the same time.
func sideBySide(proposals []Proposal) bool {
	graph := dependenciesOf(proposals)
	for i, a := range proposals {
		for _, b := range proposals[:i] {
			if a.Kind == ActionImplement && b.Kind == ActionImplement && !graph.before(a.ID)[b.ID] && !graph.before(b.ID)[a.ID] {
				return true
			}
		}
	}
	return false
}

// An Action's id becomes part of a branch name and a path.
var actionID = lazily(`^[a-z0-9][a-z0-9_-]*$`)

const maxActionID = 40

// checkProposals validates a graph. Its Actions may also depend on the item's
// completed work.
func (it *Item) checkProposals(proposals []Proposal) error {
	if len(proposals) > MaxPlanActions {
		return Refuse(TooLarge, "there are %d actions, and the limit is %d", len(proposals), MaxPlanActions)
	}
	graph, added := dependenciesOf(proposals), 0
	for i, p := range proposals {
		switch {
		case !actionID().MatchString(string(p.ID)) || len(p.ID) > maxActionID:
			return Refuse(Invalid, "the id %.50q must be 1 to %d of a-z, 0-9, - and _", p.ID, maxActionID)
		case slices.ContainsFunc(proposals[:i], func(other Proposal) bool { return other.ID == p.ID }):
			return Refuse(Invalid, "the id %q is used twice", p.ID)
		case p.Kind != ActionImplement && p.Kind != ActionResearch:
			return Refuse(Invalid, `the kind of %q must be "implement" or "research"; muster adds the checks and the review itself`, p.ID)
		case blank(p.Objective):
			return Refuse(Invalid, "%q has no objective", p.ID)
		case graph.before(p.ID)[p.ID]:
			return Refuse(Invalid, "%q depends on itself through a cycle", p.ID)
		case it.Action(p.ID) == nil:
			added++
		}
		for j, id := range p.DependsOn {
			if slices.Contains(p.DependsOn[:j], id) {
				return Refuse(Invalid, "%q depends on %q twice", p.ID, id)
			}
			_, proposed := graph[id]
			if a := it.Action(id); !proposed && (a == nil || a.Status != ActionSucceeded || a.Kind.Gate()) {
				return Refuse(Invalid, "%q depends on the unknown action %.50q", p.ID, id)
			}
		}
	}
	return it.checkRoom(proposals, added)
}

func (it *Item) checkRoom(proposals []Proposal, added int) error {
	writes := slices.ContainsFunc(proposals, func(p Proposal) bool { return p.Kind == ActionImplement })
	for _, a := range it.Actions {
		writes = writes || a.Kind == ActionImplement && a.Status == ActionSucceeded
		if a.Objective != "" && !a.Revises && a.Kind != ActionPlan {
			added++
		}
	}
	switch {
	case added > MaxActions:
		return Refuse(TooLarge, "that would make %d actions in the item's life, and the limit is %d", added, MaxActions)
	case !writes:
		return Refuse(Invalid, "no action implements anything")
	}
	return nil
}

// renamed gives a plan ids that the item does not have yet. A planner is not
// asked to know them.
func (it *Item) renamed(proposals []Proposal) []Proposal {
	graph, names := dependenciesOf(proposals), map[ActionID]ActionID{}
	for _, p := range proposals {
		names[p.ID] = ActionID(numbered(string(p.ID), func(name string) bool {
			_, proposed := graph[ActionID(name)]
			return it.Action(ActionID(name)) != nil || ActionKind(name).Gate() || proposed && name != string(p.ID)
		}))
	}
	proposals = slices.Clone(proposals)
	for i, p := range proposals {
		p.ID, p.DependsOn = names[p.ID], slices.Clone(p.DependsOn)
		for j, id := range p.DependsOn {
			if name, proposed := names[id]; proposed {
				p.DependsOn[j] = name
			}
		}
		proposals[i] = p
	}
	return proposals
}

func commaList[ID ~string](ids []ID) string {
	names := make([]string, len(ids))
	for i, id := range ids {
		names[i] = string(id)
	}
	return strings.Join(names, ", ")
}
