package board

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// Standing is who an item is waiting for.
type Standing string

const (
	StandingNeedsYou Standing = "needs_you"
	StandingWorking  Standing = "working"
	StandingWaiting  Standing = "waiting" // a draft, or approved and not able to start
	StandingOver     Standing = "over"
)

// ItemRow is what an item shows, derived from its facts.
type ItemRow struct {
	Standing Standing
	// Reason says in full why the item waits, or how it ended. It may have
	// several lines.
	Reason string
	// Summary is one line, free of control characters.
	Summary string
	// Blocked is the session that needs the person, if one does.
	Blocked ViewID
}

// ItemRow derives what an item shows.
func (s *State) ItemRow(it *Item) ItemRow {
	row := s.itemRow(it)
	row.Summary = Summarize(cmp.Or(row.Summary, row.Reason))
	return row
}

func (s *State) itemRow(it *Item) ItemRow {
	for _, r := range it.Runs {
		if need := s.NeedsPerson(r); need != "" && (it.Phase != PhaseEscalated || r.Role == RoleLead) {
			return ItemRow{Standing: StandingNeedsYou, Reason: r.Label() + ": " + need, Blocked: r.View}
		}
	}
	switch {
	case it.Phase.Over():
		return ItemRow{Standing: StandingOver, Reason: it.Cleanup.Note(), Summary: it.ending()}
	case it.Thinking() != nil:
		return ItemRow{Standing: StandingWorking, Reason: it.Question, Summary: "the lead is thinking"}
	case it.Phase == PhaseEscalated:
		return ItemRow{Standing: StandingNeedsYou, Reason: it.Question}
	case it.Phase == PhaseDraft:
		return ItemRow{Standing: StandingWaiting, Summary: "draft: approve it to start"}
	case it.Phase == PhaseAccepted:
		return it.acceptedRow()
	case it.running():
		return ItemRow{Standing: StandingWorking, Reason: it.Waiting, Summary: it.progress()}
	case s.stuck(it) != "":
		return ItemRow{Standing: StandingNeedsYou, Reason: s.stuck(it)}
	}
	return ItemRow{Standing: StandingWaiting, Reason: it.Waiting, Summary: cmp.Or(it.Waiting, string(it.Phase))}
}

func (it *Item) ending() string {
	ending := string(it.Phase)
	if it.Merging.Step == MergeLanded && it.Place.Isolated() {
		ending = "merged into " + it.Place.Base
	}
	if it.Overruled() && it.Phase == PhaseDone {
		ending += ", " + it.acceptedByYou()
	}
	return ending
}

func (it *Item) acceptedRow() ItemRow {
	switch {
	case it.Merging.Step != "":
		return ItemRow{Standing: StandingWorking, Reason: it.Waiting, Summary: cmp.Or(it.Waiting, "merging into "+it.Place.Base)}
	case it.Question != "":
		return ItemRow{Standing: StandingNeedsYou, Reason: "not merged: " + it.Question}
	}
	notes := []string{"ready to merge"}
	if !it.Place.Isolated() {
		notes = []string{"ready", "not isolated"}
	}
	if len(it.Checks) == 0 {
		notes = append(notes, summarizeChecks(nil))
	}
	if warnings := it.Warnings(); it.Overruled() {
		notes = append(notes, it.acceptedByYou())
	} else if len(warnings) > 0 {
		notes = append(notes, "with a warning: "+joinWarnings(warnings))
	}
	return ItemRow{Standing: StandingNeedsYou, Reason: strings.Join(notes, ", ")}
}

func (it *Item) progress() string {
	work := slices.DeleteFunc(it.work(), func(a *Action) bool { return a.Kind == ActionPlan || a.Revises })
	all := len(work)
	switch done := len(slices.DeleteFunc(work, func(a *Action) bool { return !a.Finished() })); {
	case it.Phase == PhaseImplementing && all > 1:
		return fmt.Sprintf("implementing %d/%d", min(done+1, all), all)
	case it.Phase == PhaseRevising && it.Spent.Revisions > 1:
		return fmt.Sprintf("revising, round %d", it.Spent.Revisions)
	}
	return string(it.Phase)
}

// ActionSummary says in one line where an Action stands.
func (s *State) ActionSummary(it *Item, a *Action) string {
	r := it.LastRun(a.ID)
	switch {
	case a.Status == ActionRunning && r != nil:
		step := string(r.Status)
		if v := s.views[r.View]; v != nil && r.Status == RunRunning {
			step = cmp.Or(s.NeedsPerson(r), s.Row(v).Summary)
		}
		return strings.TrimSuffix(r.Program.Identity().String()+": "+step, ": ")
	case a.Status == ActionPending:
		unmet := slices.DeleteFunc(slices.Clone(a.DependsOn), func(id ActionID) bool { return it.Action(id).Status == ActionSucceeded })
		if len(unmet) > 0 {
			return "after " + commaList(unmet)
		}
		return Summarize(it.Waiting)
	case a.Status == ActionRunning || a.Result == "" || a.Status == ActionReplaced || a.Status == ActionCancelled:
		return string(a.Status)
	}
	return Summarize(a.Result)
}
