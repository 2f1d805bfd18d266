package board

import (
	"fmt"
	"slices"
)

// understaffed says which role the item needs and has no agent for, if any.
func (it *Item) understaffed() string {
	for _, a := range it.Actions {
		roles := []Role{Role(a.Kind)}
		if a.Kind == ActionPlan {
			roles = append(roles, RoleImplement)
		}
		for _, role := range roles {
			if !a.Finished() && slices.Contains(Roles, role) && len(it.Staff[role]) == 0 {
				return fmt.Sprintf("no agent for the %s role is installed; install or configure one, and approve again", role)
			}
		}
	}
	if _, ok := it.reserveReviewer(); ok {
		return ""
	}
	remedy := "add one to [work.roles]"
	if it.ReviewedBy != "" {
		remedy = fmt.Sprintf("name another: muster work edit %s --reviewer AGENT", it.ID)
	}
	return "high risk needs a reviewer that is another agent or model than the implementer, and there is none; " + remedy
}

// Lacks says why an item could not go on with a staff, and what to do about it, or nothing.
func (it *Item) Lacks(staff Staff) string {
	staffed := *it
	staffed.Staff = staff
	return staffed.understaffed()
}

// independent reports whether a reviewer differs from every Run that wrote.
func (it *Item) independent(reviewer Identity) bool {
	return find(it.Runs, func(r *Run) bool {
		f := it.failoverOf(r)
		return r.Role == RoleImplement && (f == nil || !f.Untouched) && !reviewer.differs(r.Program.Identity())
	}) == nil
}

// reserveReviewer returns the reviewer that an item of high risk keeps from
// writing: the one that it has, or the best that leaves the best implementer.
func (it *Item) reserveReviewer() (Identity, bool) {
	if it.Risk != RiskHigh {
		return Identity{}, true
	}
	var best Identity
	for _, writer := range it.Staff[RoleImplement] {
		for _, p := range it.Staff[RoleReview] {
			reviewer := p.Identity()
			if reviewer.differs(writer.Identity()) && it.independent(reviewer) && (best == Identity{} || reviewer == it.Reviewer) {
				best = reviewer
			}
		}
	}
	return best, best != Identity{}
}

// candidates lists the programs that may fill a role now, best first.
func (it *Item) candidates(role Role) []Program {
	staff := it.Staff[role]
	reserved, _ := it.reserveReviewer()
	fit := slices.DeleteFunc(slices.Clone(staff), func(p Program) bool {
		switch {
		case role == RoleImplement && it.Risk == RiskHigh:
			return !p.Identity().differs(reserved)
		case role == RoleReview && it.Risk != RiskLow:
			return !it.independent(p.Identity())
		}
		return false
	})
	if len(fit) == 0 && it.Risk != RiskHigh {
		return staff // another conversation is the most that can be had
	}
	return fit
}

// followAgents takes work away from an agent in whose place the person has named another.
func (tx *tx) followAgents(it, old *Item) (changes []string) {
	replaced := func(a *Action) bool {
		r := it.LastRun(a.ID)
		return r != nil && !slices.ContainsFunc(it.Staff[r.Role], func(p Program) bool { return p.Identity() == r.Program.Identity() })
	}
	for _, a := range it.Actions {
		if it.Writer != old.Writer && a.Kind == ActionImplement && a.Status == ActionRunning && replaced(a) {
			tx.regenerate(it, a, "the person named another agent")
			changes = append(changes, "restarted "+string(a.ID))
		}
	}
	if review := it.gateAction(ActionReview); it.ReviewedBy != old.ReviewedBy && (it.Workflow != old.Workflow || review != nil && replaced(review)) {
		tx.resetGate(it)
	}
	return changes
}

// selfReview reports whether a writer has passed the work, in the place of an agent that could not go on.
func (it *Item) selfReview() (Identity, bool) {
	review := it.gateAction(ActionReview)
	if review == nil || review.Status != ActionSucceeded || it.Risk == RiskLow || it.LastRun(review.ID) == nil {
		return Identity{}, false
	}
	reviewer := it.LastRun(review.ID).Program.Identity()
	other := slices.ContainsFunc(it.Staff[RoleReview], func(p Program) bool {
		return p.Identity().differs(reviewer) && (len(it.Failovers) > 0 || it.independent(p.Identity()))
	})
	return reviewer, other && !it.independent(reviewer)
}
