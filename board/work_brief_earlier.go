package board

import (
	"cmp"
	"slices"
)

// handover is what a Run tells the agent that takes over from it.
type handover struct {
	Failover
	Account string
}

// runsBefore lists the Runs of the same Action that were given a brief before a Run.
func (it *Item) runsBefore(r *Run) []*Run {
	return slices.DeleteFunc(slices.Clone(it.Runs), func(other *Run) bool {
		return r.Action == "" || other.Action != r.Action || other.ID >= r.ID || other.View == 0
	})
}

// handovers lists the failovers that have led straight to a Run.
func (s *State) handovers(it *Item, r *Run) (all []handover) {
	for _, earlier := range it.runsBefore(r) {
		switch f := it.failoverOf(earlier); {
		case f == nil || earlier.Generation != r.Generation:
			all = nil
		case r.Role == RoleReview: // which is to form its own view
		default:
			all = append(all, handover{*f, cmp.Or(earlier.Account, s.views[earlier.View].Reply)})
		}
	}
	return all
}

// ChangedFiles names those that the work has changed so far.
func (b briefing) ChangedFiles() string { return b.Short(NameFiles(b.Prepared.Changed)) }
