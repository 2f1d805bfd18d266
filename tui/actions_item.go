package tui

import (
	"fmt"
	"slices"
	"strings"

	"muster/board"
)

// fold shows or hides an item's steps.
func (m *model) fold(it *board.Item, unfolded bool) {
	if unfolded && len(it.Actions)+len(it.Runs) == 0 {
		m.complain("%s has no Actions yet; %s approves it", it.ID, m.keys.first(scopeItem, "approve"))
		return
	}
	m.unfolded[it.ID] = unfolded
	m.relist(it.ID)
}

func (m *model) toggleFold(it *board.Item) { m.fold(it, !m.unfolded[it.ID]) }

// goToStep unfolds an item, and selects one of its Actions or its lead.
func (m *model) goToStep(it *board.Item, action board.ActionID) {
	m.closeSide()
	m.fold(it, true)
	m.list.selectRow(m.row(stepID{item: it.ID, action: action}))
}

// goToBlocked selects the Run of an item that needs the person, and returns its view, or nil.
func (m *model) goToBlocked(it *board.Item) *board.View {
	v := m.state.View(m.state.ItemRow(it).Blocked)
	if v != nil {
		m.goToStep(it, it.Run(v.Run).Action)
	}
	return v
}

func (m *model) answerItem(it *board.Item) {
	switch v := m.goToBlocked(it); {
	case v != nil:
		m.typeInto(v)
	case it.StuckAction() != nil:
		m.retry(it)
	case it.Phase == board.PhaseEscalated:
		m.talk(it)
	default:
		m.complain("%s has no question for you; %s talks to its lead", it.ID, m.keys.first(scopeItem, "talk"))
	}
}

// notOver complains if an item takes no more commands.
func (m *model) notOver(it *board.Item) bool {
	if it.Phase.Over() {
		m.complain("%s is %s", it.ID, it.Phase)
	}
	return !it.Phase.Over()
}

func (m *model) talk(it *board.Item) {
	if !m.notOver(it) {
		return
	}
	m.list.selectRow(m.row(it.ID))
	m.showTabNamed(tabTalk)
	m.openMessageBox(&messageBox{
		about: it.ID.String(), title: "Talk to " + m.theme.Strong.Paint(m.nameOf(it.ID)), placeholder: "Ask, steer, or change the plan",
		effect: func() string {
			if m.state.Item(it.ID).Thinking() != nil {
				return "waits: the lead is thinking"
			}
			return "the lead answers, and may guide or replan"
		},
		send: func(d draft) { m.submit(it.ID.String(), d, board.Say{Item: it.ID, Text: d.Text, Key: d.Key}, "") },
	})
}

// retry runs the selected Action again or, from the item's own row, the one that is stuck.
func (m *model) retry(it *board.Item) {
	a := it.StuckAction()
	if step, ok := m.selectedID().(stepID); ok {
		a = it.Action(step.action)
	}
	if a == nil || !a.Stuck() {
		m.complain("only an Action that has failed or is blocked can be retried")
		return
	}
	about, placeholder := stepID{item: it.ID, action: a.ID}.String(), "What should it do differently? (optional)"
	quote := a.Result
	if a.Status == board.ActionBlocked {
		placeholder = "Your answer"
	} else if a.Question.Cause == board.CauseLeadAsks {
		quote, placeholder = a.Question.Text, "Your answer"
	}
	m.openMessageBox(&messageBox{
		about: about, title: "Retry " + m.theme.Strong.Paint(board.Plain(about)), quote: quote, placeholder: placeholder, optional: true,
		send: func(d draft) {
			m.submit(about, d, board.Retry{Item: it.ID, Action: a.ID, Text: d.Text}, "retrying "+about)
		},
	})
}

func (m *model) approve(it *board.Item) {
	switch {
	case !m.notOver(it):
	case it.Phase == board.PhaseAccepted:
		m.complain("%s is accepted already; %s merges it", it.ID, m.keys.first(scopeItem, "merge"))
	case it.Phase == board.PhaseUnapproved:
		m.withAcceptedRepoConfig(it.RepoConfig, it.Place, m.sendApproval(it, "approved "+m.nameOf(it.ID)+m.whilePaused()))
	default:
		m.sendApproval(it, it.ID.String()+" goes on, with its counters reset"+m.whilePaused())()
	}
}

func (m *model) whilePaused() string {
	if !m.state.Controls().Paused {
		return ""
	}
	return "; work is paused until you press " + m.keys.first(scopeBoard, "pause")
}

// togglePause is for every machine that is in reach.
func (m *model) togglePause() {
	reached := slices.DeleteFunc(slices.Clone(m.machines), (*model).stale)
	running := slices.ContainsFunc(reached, func(m *model) bool { return !m.state.Controls().Paused })
	for _, m := range reached {
		if !running {
			m.do(board.ResumeWork{}, "work goes on")
		} else if !m.state.Controls().Paused {
			m.do(board.PauseWork{}, "work is paused: what is running goes on, and nothing new starts")
		}
	}
}

func (m *model) mergeItem(it *board.Item) {
	switch {
	case !it.Mergeable() && it.Escalation != board.CauseMessageRefused:
		m.complain("%s is %s; only accepted work can be merged", it.ID, it.Phase)
	case it.Merging.UnderWay() && !it.LandsByPull():
		m.complain("%s is being merged", it.ID)
	case it.LacksPull():
		m.complain("muster never pushes to %s; %s opens a pull request", it.Place.Base, m.keys.first(scopeItem, "pull request"))
	case !it.Place.Isolated():
		m.doAsShown(it, board.Merge{Item: it.ID}, it.ID.String()+" changed your files directly, so there is nothing to merge")()
	default:
		stakes := m.mergeStakes(it.ID, it.Checks)
		if it.Overruled() {
			stakes = "You have accepted it as it is. The checks that you overruled do not run again."
		}
		if it.LandsByPull() {
			stakes = "GitHub merges its pull request, at the commit that was accepted, once the checks and the review there allow it."
		}
		if earlier := m.state.Unfinished(it); len(earlier) > 0 {
			stakes += "\nIt is queued until " + earlier[0].ID.String() + " is done."
		}
		for _, w := range it.Warnings() {
			stakes += "\nWarning: " + w.Text
		}
		m.confirm(fmt.Sprintf("Merge %s into %s?", m.nameOf(it.ID), it.Place.Base), stakes,
			m.doAsShown(it, board.Merge{Item: it.ID}, "merging "+it.ID.String()+m.whilePaused()))
	}
}

// itemStakes says what ending an item would cut off or leave behind, if anything.
func (m *model) itemStakes(it *board.Item) string {
	if it.Phase.Over() {
		return ""
	}
	var running []string
	for _, a := range it.Actions {
		if a.Status == board.ActionRunning {
			running = append(running, string(a.ID))
		}
	}
	costs := []string{"Nothing more will be done on it, and it cannot be reopened."}
	if len(running) > 0 {
		costs = append(costs, "This cuts off "+strings.Join(running, ", ")+".")
	}
	switch {
	case it.Epoch == 0:
	case it.Place.Isolated():
		costs = append(costs, "Its work is not merged, and stays on the branch "+it.Place.Branch+".")
	default:
		costs = append(costs, "What it has changed in your files stays.")
	}
	if it.Pull.State == board.PullOpen {
		return strings.Join(costs, " ") + "\nIts pull request stays open" + it.Pull.HowToClose()
	}
	return strings.Join(costs, " ")
}

func (m *model) cancelItem(it *board.Item) {
	if m.notOver(it) {
		m.confirm("Cancel "+m.nameOf(it.ID)+"?", m.itemStakes(it), func() { m.do(board.Cancel{Item: it.ID}, "cancelled "+it.ID.String()) })
	}
}

func (m *model) completeItem(it *board.Item) {
	if m.notOver(it) {
		m.confirm("Mark "+m.nameOf(it.ID)+" done?", m.itemStakes(it), func() { m.do(board.Complete{Item: it.ID}, "marked "+it.ID.String()+" done") })
	}
}

func (m *model) archiveItem(it *board.Item) {
	archive := func() { m.do(board.ArchiveItem{Item: it.ID}, m.archivedNotice(it.ID.String())) }
	switch {
	case it.Archived:
		m.do(board.UnarchiveItem{Item: it.ID}, it.ID.String()+" is back on the board")
	case it.Phase.Over():
		archive()
	default:
		m.confirm("Cancel and archive "+m.nameOf(it.ID)+"?", m.itemStakes(it), archive)
	}
}
