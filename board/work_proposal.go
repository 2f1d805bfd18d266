package board

import "slices"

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
			if a := it.Action(id); !proposed && (a == nil || a.Status != ActionSucceeded || a.Kind.InGate()) {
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
			return it.Action(ActionID(name)) != nil || ActionKind(name).InGate() || proposed && name != string(p.ID)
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
