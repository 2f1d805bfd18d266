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
