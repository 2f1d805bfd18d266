package tui

import (
	"cmp"
	"slices"
	"strings"

	"muster/board"
	"muster/coordinator/api"
)

// stepID names a row below an item: an Action, the lead, which has no Action, or
// with a Run, an earlier attempt.
type stepID struct {
	item   board.ItemID
	action board.ActionID
	run    board.RunID
}

func (id stepID) String() string {
	return strings.TrimSpace(id.item.String() + " " + cmp.Or(string(id.action), string(board.RoleLead)) + " " + id.run.String())
}

// runIn returns the Run that a step shows, or nil.
func (id stepID) runIn(it *board.Item) *board.Run {
	if id.run != 0 {
		return it.Run(id.run)
	}
	return it.LastRun(id.action)
}

// listAll derives every row of the machine.
func (m *model) listAll() {
	views, items := m.state.Views(), m.state.Items()
	all := make(rows, 0, len(views)+len(items))
	for _, v := range views {
		if v.Item == 0 {
			all = append(all, m.viewRow(v))
		}
	}
	for _, it := range items {
		all = append(all, m.itemRow(it))
	}
	m.list.reset(m, all)
}

// relist derives the row of a view or an item again.
func (m *model) relist(id rowID) {
	if v, it := m.lookUp(id); v != nil {
		m.putWithChildren(m.viewRow(v))
	} else if it != nil {
		m.putWithChildren(m.itemRow(it))
	}
}

// rowOfView returns the id of the row that a view shows on: a Run's shows on its item's.
func (m *model) rowOfView(id board.ViewID) rowID {
	if v := m.state.View(id); v != nil && v.Item != 0 {
		return v.Item
	}
	return id
}

// repoHeading returns the heading that work in a place comes under, if not its group's.
func (m *model) repoHeading(place board.Place, dir string) string {
	if !m.memory.ByRepository {
		return ""
	}
	if m.isFar() {
		return m.name + ":" + m.abbreviate(cmp.Or(place.Repo, dir))
	}
	return cmp.Or(place.Repo, dir)
}

func (m *model) viewRow(v *board.View) *row {
	derived := m.state.Row(v)
	r := &row{
		id:    v.ID,
		order: order{on: m, repo: m.repoHeading(v.Place, v.Dir), group: groupOf(derived.Group), pinned: v.Pinned, created: v.Created, serial: 2 * int64(v.ID)},
		state: rowState(derived.State), name: m.qualify(v.Name), summary: derived.Summary, agent: v.Program.Agent,
		dir: cmp.Or(v.Place.Dir, v.Dir), branch: v.Branch, reference: v.Reference, pull: v.ShownPull(), since: v.Since,
		queued: derived.Queued, paused: derived.Paused, degraded: degraded(v), behind: v.Behind(),
	}
	switch {
	case v.Archived:
		r.summary = cmp.Or(board.Summarize(v.Cleanup.Note()), r.summary)
	case r.group != groupIdle:
	case v.MergeRefused != "":
		r.summary, r.refused = board.Summarize("not merged: "+v.MergeRefused), true
	case derived.Reason == board.ReasonAsked:
		r.summary = "asks: " + r.summary
	}
	if v.Drifts() {
		r.baseAge = api.BaseAge(v.Drift)
	}
	r.unread, r.merged = v.Unread && r.group == groupIdle, v.Merged()
	if r.merged {
		r.behind, r.baseAge = 0, "" // it has nothing left to bring up to date
	}
	r.asks = r.unread && derived.Reason == board.ReasonAsked
	if v.Sidecar.Kind != "" {
		r.agent = string(v.Sidecar.Kind)
	} else {
		r.ports = v.Ports
	}
	m.joinParent(r, v)
	return r
}

// degraded reports whether a view's state comes from a weaker source than its agent should have.
func degraded(v *board.View) bool { return v.Session.Running() && v.Session.Status.Degraded != "" }

func (m *model) itemRow(it *board.Item) *row {
	derived := m.state.ItemRow(it)
	r := &row{
		id: it.ID, order: order{on: m, repo: m.repoHeading(it.Place, it.Place.Dir), group: groupOf(derived.Group), created: it.Created, serial: 2*int64(it.ID) + 1},
		phase: string(it.Phase), name: m.qualify(it.ID.String()) + " " + it.Title, summary: derived.Summary,
		dir: it.Place.Dir, reference: it.Reference, pull: it.ShownPull(), since: it.Since, behind: it.Behind(),
	}
	if it.Drifts() {
		r.baseAge = api.BaseAge(it.Drift)
	}
	switch {
	case it.Phase == board.PhaseCancelled:
		r.state = stateDropped
	case derived.Standing == board.StandingOver:
		r.state = stateDone
	case derived.Standing == board.StandingWorking:
		r.state = stateWorking
	case derived.Standing == board.StandingWaiting:
		r.state = stateWaiting
	case derived.Cause == board.CauseReady:
		r.state = stateMergeable
	default:
		r.state = stateNeedsInput
	}
	if note := it.Cleanup.Note(); note != "" {
		r.summary = board.Summarize(r.summary + ". " + note)
	}
	if below := m.state.Item(it.On); below != nil && !below.Phase.Over() && !it.Phase.Over() && it.Phase != board.PhaseAccepted && derived.Cause != board.CauseOn {
		r.summary = board.Summarize("on " + it.On.String() + ": " + r.summary) // otherwise it says so already
		if it.Phase == board.PhaseUnapproved {
			r.summary = "draft, on " + it.On.String() + ": " + derived.Detail
		}
	}
	r.ports = it.Ports
	if m.unfolded[it.ID] {
		r.steps = m.steps(it, r.order)
	}
	return r
}

// The lines that join steps to their item. Earlier attempts stand beside the trunk.
const treeBranch, treeLast, treeTrunk, treeEnded = "├ ", "└ ", "│ ", "  "

// steps returns a row for each Action, each earlier attempt at one, and the lead.
func (m *model) steps(it *board.Item, place order) (steps rows) {
	add := func(id stepID, name string, state rowState, phase, summary string) {
		place.step++
		r := &row{id: id, order: place, name: name, state: state, phase: phase, summary: summary, dir: it.Place.Dir, treeLine: treeBranch}
		if run := id.runIn(it); run != nil {
			r.agent, r.since = run.Program.Identity().String(), cmp.Or(run.Ended, run.Started)
			if v := m.state.View(run.View); v != nil {
				session := m.state.Row(v)
				r.queued, r.paused, r.degraded = session.Queued, session.Paused, degraded(v)
			}
			if m.state.NeedsPerson(run) != "" {
				r.state = stateNeedsInput
			}
		}
		steps = append(steps, r)
	}
	addRun := func(id stepID, name string, run *board.Run) {
		add(id, name, stateOfRun(run.Status), string(run.Status), board.Summarize(cmp.Or(m.state.NeedsPerson(run), resultOf(run))))
	}
	for _, a := range it.Actions {
		id := stepID{item: it.ID, action: a.ID}
		add(id, string(a.ID), stateOfAction(a.Status), string(a.Status), m.state.ActionSummary(it, a))
		for _, run := range slices.Backward(it.Runs) {
			id.run = run.ID
			if run.Action == a.ID && run != it.LastRun(a.ID) {
				addRun(id, "earlier "+run.ID.String(), run)
				steps[len(steps)-1].treeLine = treeTrunk
			}
		}
	}
	if lead := it.LastRun(""); lead != nil {
		addRun(stepID{item: it.ID}, string(board.RoleLead), lead)
	}
	for _, r := range slices.Backward(steps) {
		if r.treeLine == treeBranch {
			r.treeLine = treeLast
			break
		}
		r.treeLine = treeEnded
	}
	return steps
}

// resultOf returns what a Run has to say for itself.
func resultOf(run *board.Run) string {
	switch {
	case run.Role == board.RoleLead && run.Live():
		return "thinking"
	case run.Report == nil:
		return run.Note
	}
	return cmp.Or(run.Note, board.SummarizeMarkdown(cmp.Or(run.Report.Summary, run.Report.Reply)))
}

func stateOfAction(status board.ActionStatus) rowState {
	switch status {
	case board.ActionPending:
		return stateWaiting
	case board.ActionRunning:
		return stateWorking
	case board.ActionSucceeded:
		return stateDone
	case board.ActionFailed:
		return stateFailed
	case board.ActionBlocked:
		return stateNeedsInput
	case board.ActionReplaced, board.ActionCancelled:
	}
	return stateDropped
}

// stateOfRun goes by the words that Runs share with Actions.
func stateOfRun(status board.RunStatus) rowState {
	if status == board.RunPreparing || status == board.RunClosing {
		return stateWorking
	}
	return stateOfAction(board.ActionStatus(status))
}
