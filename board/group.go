package board

import "strings"

// Group is the section of the list that a view or an item is in. A filter's "state:" takes these too.
type Group string

const (
	GroupNeedsYou Group = "needs_you"
	GroupWorking  Group = "working"
	GroupIdle     Group = "idle"
	GroupWaiting  Group = "waiting"
	GroupHeld     Group = "held"
	GroupDone     Group = "done"
	GroupArchived Group = "archived"
)

// Title is how the list heads the group.
func (g Group) Title() string { return strings.ReplaceAll(string(g), "_", " ") }

func (s ViewState) group() Group {
	switch s {
	case StateNeedsInput, StateFailed:
		return GroupNeedsYou
	case StateStarting, StateWorking:
		return GroupWorking
	case StateHeld:
		return GroupHeld
	case StateDone:
		return GroupDone
	case StateIdle, StateStopped:
	}
	return GroupIdle
}

func (s Standing) group() Group {
	switch s {
	case StandingNeedsYou:
		return GroupNeedsYou
	case StandingWorking:
		return GroupWorking
	case StandingWaiting:
		return GroupWaiting
	case StandingOver:
	}
	return GroupDone
}
