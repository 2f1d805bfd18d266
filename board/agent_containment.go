package board

import "slices"

// Containment is what keeps an agent in a role from acting outside its work, on this
// machine and with the person's own settings. Every program of a [Staff] has one.
type Containment string

const (
	// ContainmentUnknown is a custom agent's, which muster cannot see into.
	ContainmentUnknown Containment = ""
	// Uncontained may do all that the person may, and asks nobody.
	Uncontained Containment = "none"
	// OwnMode runs in a mode that the person chose, in which the agent judges for itself.
	OwnMode Containment = "own"
	// Asks edits its files, and raises a dialog for most else.
	Asks Containment = "asks"
	// Contained is denied the rest at once: a writer by its sandbox, a reader by having no tool for it.
	Contained Containment = "contained"
)

// containments go from the loosest to the tightest.
var containments = []Containment{Uncontained, ContainmentUnknown, OwnMode, Asks, Contained}

// AtLeast reports whether work may pass from other to c without gaining a freedom.
func (c Containment) AtLeast(other Containment) bool {
	return slices.Index(containments, c) >= slices.Index(containments, other)
}

// Permissions is how an item's writers are kept to their work.
type Permissions string

const (
	PermitContained Permissions = "contained" // by the agent's sandbox, where it has one
	PermitAsk       Permissions = "ask"       // by the agent's dialogs
)

// AllPermissions lists them.
var AllPermissions = []Permissions{PermitContained, PermitAsk}

// asWriter returns a program of the staff with what the item lets a writer do.
func (it *Item) asWriter(p Program) Program {
	p.Access, p.Allowed = AccessWrite, it.Checks
	switch {
	case p.Containment != Contained:
	case it.Permissions != PermitContained:
		p.Containment = Asks
	case it.Network:
		p.Granted = with(it.Granted, Reach{Kind: ReachNetwork})
	default:
		p.Granted = it.Granted
	}
	return p
}

// Sandboxed reports whether the program is a writer in its agent's sandbox.
func (p Program) Sandboxed() bool { return p.Access == AccessWrite && p.Containment == Contained }

// Expects reports whether a role has a part in the item's workflow if all goes well.
func (it *Item) Expects(role Role) bool {
	return role == RoleImplement || role == RoleReview && it.Workflow != Oneshot || role == RolePlan && it.Workflow == Planned
}
