package sim

import (
	"fmt"
	"reflect"
	"slices"
	"strings"

	"muster/board"
)

// committedWork holds each changed item against what it was before.
func (j *judge) committedWork(state *board.State, request board.Request, outcome board.Outcome) {
	j.committedStacks(state, request, outcome)
	for _, brief := range outcome.Changes.Briefs {
		j.briefs[brief.Run] = brief.Text
	}
	for _, it := range outcome.Changes.Items {
		old := j.items[it.ID]
		j.items[it.ID] = it
		if old == nil {
			continue
		}
		j.history(old, it)
		j.failedOver(old, it)
		switch verdict := it.Phase.Over() && it.Merging.Step != board.MergeLanded; {
		case old.Phase.Over() && it.Phase != old.Phase:
			j.violate("%s's verdict was overwritten by %s", it.ID, request.Command.Kind())
		case it.Phase != old.Phase && (verdict || old.Phase == board.PhaseUnapproved) && !byPerson(request):
			j.violate("%s became %s without the person", it.ID, it.Phase)
		case it.Counters.Runs > policy.RunBudget || it.Counters.Revisions > policy.MaxRevisions:
			j.violate("%s has spent too much: %+v", it.ID, it.Counters)
		case it.Merging.Step == board.MergeLanded && !j.git.contains(j.git.branches[baseBranch], it.Head):
			j.violate("%s is called merged, and is not in the base", it.ID)
		}
		for _, r := range it.Runs[len(old.Runs):] {
			j.claimed(state, it, r)
		}
	}
}

// history checks that what has ended stays as it was. The gate is passed anew.
func (j *judge) history(old, it *board.Item) {
	for i, r := range old.Runs {
		if !r.Live() && !reflect.DeepEqual(r, it.Runs[i]) {
			j.violate("%s changed after it had ended", r.ID)
		}
	}
	for _, a := range old.Actions {
		if a.Finished() && (!a.Kind.InGate() || old.Phase.Over()) && !reflect.DeepEqual(a, it.Action(a.ID)) {
			j.violate("%s's Action %s changed after it was %s", it.ID, a.ID, a.Status)
		}
	}
}

// claimed checks that a new Run was allowed.
func (j *judge) claimed(state *board.State, it *board.Item, r *board.Run) {
	working := 0
	for _, item := range state.Items() {
		for _, other := range item.Runs {
			if other.Live() && other.Turn.Remark == 0 && state.HoldsSlot(other) {
				working++
			}
			if other.Live() && item == it && other.ID < r.ID && (other.Action == r.Action || other.Role == board.RoleLead) {
				j.violate("%s was claimed beside the live Run %s", r.ID, other.ID)
			}
		}
	}
	early := slices.ContainsFunc(it.After, func(id board.ItemID) bool { return state.Item(id).Phase != board.PhaseDone })
	switch {
	case r.Turn.Remark != 0:
	case working > policy.MaxRuns:
		j.violate("%s makes %d Runs at work", r.ID, working)
	case it.Phase == board.PhaseUnapproved || it.Phase.Over() || state.Controls().Paused || early:
		j.violate("%s was claimed for work that may not run", r.ID)
	}
}

// started checks that a Run's session is its Action's only one.
func (j *judge) started(h *host) {
	it := j.items[h.view.Item]
	if it == nil {
		return
	}
	r := it.Run(h.view.Run)
	for _, other := range j.hosts {
		if !other.dead && other.view.Item == it.ID && it.Run(other.view.Run).Action == r.Action {
			j.violate("%s of %s has two live sessions", r.Label(), it.ID)
		}
	}
	j.aloneIn(h.view.Dir, "another session started")
}

func (j *judge) aloneIn(dir, what string) {
	for _, h := range j.hosts {
		if !h.dead && h.view.Dir == dir {
			j.violate("an agent was still at work in %s when %s", dir, what)
		}
	}
}

// landing checks a commit at the moment that the base moves to it.
func (j *judge) landing(it *board.Item, commit string) {
	switch {
	case j.landed[it.ID]:
		j.violate("%s landed twice", it.ID)
	case it.Phase != board.PhaseAccepted:
		j.violate("%s landed while it was %s", it.ID, it.Phase)
	case !j.git.passed[[2]string{commit, it.Checks[0]}]:
		j.violate("%s landed as %s without passing its checks there", it.ID, commit)
	case !j.git.contains(commit, j.git.branches[baseBranch]):
		j.violate("%s landed over work in the base", it.ID)
	case (it.Workflow != board.Oneshot || it.Risk != board.RiskLow) && !j.reviewed(it, commit):
		j.violate("%s landed without passing a review", it.ID)
	}
	for _, a := range it.Actions {
		if a.Kind == board.ActionImplement && a.Status == board.ActionSucceeded && !j.git.contains(commit, a.Commit) {
			j.violate("%s landed without the work of %s", it.ID, a.ID)
		}
	}
	j.landed[it.ID] = true
}

// reviewed reports whether the last review passed all of the item's branch,
// knew the goal as it now stands, and was as independent as the risk demands.
func (j *judge) reviewed(it *board.Item, commit string) bool {
	r := it.LastRun("review")
	if r == nil || r.Status != board.RunSucceeded {
		return false
	}
	blocked := slices.ContainsFunc(r.Report.Findings, func(f board.Finding) bool { return f.Severity == board.Blocking })
	wrote := slices.ContainsFunc(it.Runs, func(w *board.Run) bool { return j.wrote[w.View] && w.Program.Agent == r.Program.Agent })
	return j.git.sameWork(r.Commit, j.git.branches[it.Place.Branch]) && j.git.contains(commit, r.Commit) && strings.Contains(j.briefs[r.ID], it.Goal) &&
		(!blocked || it.Risk == board.RiskLow) && (!wrote || it.Risk != board.RiskHigh)
}

// unsettledWork says which item has not yet come to an end or to the person.
func (j *judge) unsettledWork() string {
	state := j.disk.load()
	for _, it := range state.Items() {
		ended := it.Phase.Over() || it.Phase == board.PhaseAccepted && it.Merging.Step == "" || it.Phase == board.PhaseEscalated && it.Question != ""
		busy := len(state.Jobs(it)) > 0 || slices.ContainsFunc(it.Runs, (*board.Run).Live) ||
			slices.ContainsFunc(it.Conversation, func(r board.Remark) bool { return r.Unanswered }) ||
			slices.ContainsFunc(state.ViewsOf(it), func(v *board.View) bool { return v.Session.Life != board.Over })
		if !ended || busy {
			return fmt.Sprintf("%s has not settled: %s, %+v", it.ID, it.Phase, state.ItemRow(it))
		}
	}
	return ""
}

// settledFollowUp checks the last copy of a message to a Run. Unless it arrived,
// it is in a later brief, waits for the next Run, or went with its Action.
func (j *judge) settledFollowUp(state *board.State, m *board.Message) {
	v := state.View(m.View)
	it := state.Item(v.Item)
	a := it.Action(state.RunOf(v).Action)
	switch {
	case j.received[m.Text] > 0 || j.dropped[m.ID]:
	case slices.ContainsFunc(it.Runs, func(r *board.Run) bool { return strings.Contains(j.briefs[r.ID], m.Text) }):
	case !m.Finished && a != nil && !a.Finished():
	case m.Stage == board.Dropped && m.Note != "" && (a == nil || a.Status == board.ActionReplaced || a.Status == board.ActionCancelled):
	default:
		j.violate("%s was lost: it is %s (%s)", m.Text, m.Stage, m.Note)
	}
}
