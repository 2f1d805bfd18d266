package board

import (
	"cmp"
	"slices"
	"strings"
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

// otherWriters lists the writers of other Actions, for a Run that must know all that they were told.
func (it *Item) otherWriters(r *Run) []*Run {
	if r.Role == RoleResearch || r.Role == RoleImplement && !it.Action(r.Action).Revises {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(it.Runs), func(other *Run) bool {
		return other.Role != RoleImplement || other.Action == r.Action || other.View == 0
	})
}

// toldTo lists the follow-ups that Runs have or may have been given, and what was typed into them.
func (s *State) toldTo(runs []*Run, authors ...Source) (told []string) {
	for _, r := range runs {
		for _, m := range slices.Concat(s.Finished(r.View), s.Queue(r.View)) {
			if m.Purpose == "" && slices.Contains(authors, m.Author) && (m.Reached(Applied) || m.Stage == Unknown || m.Cause == DroppedIntoBrief) {
				told = append(told, m.Typed())
			}
		}
		told = append(told, r.Typed...)
	}
	return told
}

// ClipTyped returns what is kept of a prompt that the person has typed.
func ClipTyped(text string) string { return clip(text, keptTypedBytes) }

// noteTyped keeps what the person has typed into a Run, for the briefs of later ones.
func (tx *tx) noteTyped(v *View, text string) {
	if r := tx.state.RunOf(v); r != nil && r.Live() && !blank(text) {
		typed := with(r.Typed, Redact(text))
		tx.openItem(v.Item).Run(r.ID).Typed = typed[max(len(typed)-keptTyped, 0):]
	}
}

// Attempts are the latest Runs that did not get through work which this one takes up, or is to recover.
func (b briefing) Attempts() []*Run {
	last := b.runsBefore(b.Run)
	failed := slices.DeleteFunc(slices.Clone(b.Runs), func(r *Run) bool {
		a := b.Item.Action(r.Action)
		switch {
		case a == nil || a.Kind.InGate() || r.Status != RunFailed && r.Status != RunBlocked || b.spared(r):
			return true
		case b.Run.Role == RoleLead:
			return a.Status == ActionSucceeded
		case a == b.Action: // how the last one ended is in the brief already
			return len(last) > 0 && r == last[len(last)-1] && len(r.Evidence()) == 0
		}
		return a.Status != ActionReplaced || b.Run.Role == RoleReview
	})
	return failed[max(len(failed)-maxShownAttempts, 0):]
}

// Evidence is what a Run has said that it ran and saw.
func (r *Run) Evidence() []string {
	if r.Report == nil {
		return nil
	}
	return r.Report.Evidence
}

// Bullets is Nested for several texts under one entry.
func (b briefing) Bullets(texts []string) string {
	lines := make([]string, len(texts))
	for i, text := range texts {
		lines[i] = "- " + indented(text)
	}
	return b.Nested(strings.Join(lines, "\n"))
}

// Proposed reports whether the Action that the lead is to recover has asked for another plan.
func (b briefing) Proposed() bool { return b.LastRun(b.Run.Turn.Recovers).proposesReplan() }

// LeadAsks reports whether a question of the lead's own stands.
func (b briefing) LeadAsks() bool {
	return b.Escalation == CauseLeadAsks || slices.ContainsFunc(b.Actions, (*Action).askedByLead)
}
