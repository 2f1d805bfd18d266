package board

import (
	"cmp"
	"fmt"
	"slices"
)

// advanceItem takes the steps that follow from an item's facts.
func (tx *tx) advanceItem(it *Item) {
	tx.enforceCeiling(it)
	tx.followPull(it)
	for _, r := range it.Runs {
		if r.Status == RunRunning {
			tx.advanceRun(it, r)
		}
	}
	for _, a := range slices.Clone(it.Actions) {
		switch {
		case !it.Phase.Active():
			return
		case a.asks():
		case a.Status == ActionBlocked:
			tx.ask(it, a, CauseActionAsks, "%s asks: %s", a.ID, a.Result)
		case a.Status == ActionFailed:
			tx.handleFailure(it, a)
		}
	}
	tx.escalateIfHeld(it)
	switch {
	case !it.passed() || !it.Phase.Active() || it.Merging.Step == MergeLanding:
	case it.Pull.Errand == ErrandFetchMerge:
	case it.held() != "" && it.SeesThrough():
		tx.escalate(it, CauseMergeHeld, "Its push is held: %s. Look at the change, and then overrule %s to push it, or send it back with a comment.", it.held(), it.ID)
	case it.held() != "":
		tx.escalate(it, CauseMergeHeld, "Its merge is held: %s. Look at the change, and then overrule %s to merge it, or send it back with a comment.", it.held(), it.ID)
	case it.Phase != PhaseAccepted:
		tx.enter(it, PhaseAccepted)
		if it.AutoMerge {
			it.queueMerge()
		}
	}
}

// handleFailure leaves a failed Action to the lead, where that can help.
func (tx *tx) handleFailure(it *Item, a *Action) {
	last := it.LastRun(a.ID)
	switch {
	case a.Kind.InGate() || a.Kind == ActionPlan || last == nil || last.NoRetry:
		tx.ask(it, a, CauseActionFailed, "%s could not be done: %s\nApprove %s again once that is put right.", a.ID, a.Result, it.ID)
	case it.stoppedByDenial(last):
		tx.askAbout(it, a, "the lead cannot allow it more")
	case len(it.Staff[RoleLead]) == 0:
		a.Status, a.Attempts = ActionPending, 0
		if !tx.promote(it, fmt.Sprintf("%s failed: %s", a.ID, a.Result)) {
			a.Status = ActionFailed
			tx.askAbout(it, a, "there is no lead to recover it")
		}
	case it.Counters.Recoveries >= MaxRecoveries:
		tx.askAbout(it, a, fmt.Sprintf("the lead has already made %d recoveries", MaxRecoveries))
	}
}

func (tx *tx) askAbout(it *Item, a *Action, why string) {
	tx.ask(it, a, CauseActionFailed, "%s failed (%s), and %s. How should it go on?", a.ID, a.Result, why)
}

// promote moves work that does not work out to the next workflow, if it may.
func (tx *tx) promote(it *Item, why string) bool {
	if !tx.Policy.Promote || it.Workflow == Planned || !it.Phase.Active() {
		return false
	}
	it.Workflow = Workflows[slices.Index(Workflows, it.Workflow)+1]
	it.Counters.Revisions, it.Counters.Rejection = 0, ""
	changes := []string{"promoted to " + string(it.Workflow)}
	if it.Workflow == Planned {
		plan := &Action{ID: it.freeID(ActionID(ActionPlan)), Kind: ActionPlan}
		plan.Objective = "Plan another way. An attempt without a plan did not work out: " + why
		for _, a := range it.work() {
			plan.Guidance = with(plan.Guidance, a.Guidance...)
			if !a.Finished() && a.Revises {
				plan.Objective += "\n\nWhat it had left to do:\n" + a.Objective
			}
		}
		changes = append(changes, tx.replaceUnfinished(it, nil, "the item was promoted to the next workflow")...)
		it.add(plan)
	}
	tx.resetGate(it)
	tx.enter(it, PhaseReady)
	tx.audit(it, 0, why, changes)
	return true
}

// endRun gives a Run its last status, and its Action the result if the Run still
// speaks for that.
func (tx *tx) endRun(it *Item, r *Run, commit string) {
	r.Status, r.Ending, r.Ended = r.Ending, "", tx.Now
	tx.note(it, "run_ended", "%s %s", r.ID, r.Status)
	a := it.Action(r.Action)
	abandoned := a == nil || a.Finished() || r.Status == RunSucceeded
	tx.dropQueue(r.View, "its Run ended: "+string(r.Status), func(m *Message) bool { return abandoned || m.Purpose != "" })
	if r.Role == RoleLead {
		tx.endLeadTurn(it, r)
		return
	}
	if a.Status != ActionRunning || a.Epoch != r.Epoch || a.Generation != r.Generation {
		return
	}
	if it.spared(r) {
		a.Status = ActionPending
		return
	}
	a.Result = r.Note
	switch r.Status {
	case RunSucceeded:
		a.Status, a.Commit = ActionSucceeded, cmp.Or(commit, r.Commit)
		tx.applyReport(it, a, r)
	case RunBlocked:
		a.Status = ActionBlocked
	default:
		attempts := MaxAttempts
		if a.Kind == ActionReview {
			attempts = MaxReviewAttempts
		}
		a.Status, a.Attempts = ActionPending, a.Attempts+1
		if r.NoRetry || a.Attempts >= attempts || r.proposesReplan() {
			a.Status = ActionFailed
		}
	}
}

// applyReport applies what a plan or a review has reported.
func (tx *tx) applyReport(it *Item, a *Action, r *Run) {
	switch a.Kind {
	case ActionPlan:
		proposals := it.renamed(r.Report.Actions)
		for i, p := range proposals {
			if len(p.DependsOn) == 0 {
				proposals[i].DependsOn = []ActionID{a.ID}
			}
		}
		tx.audit(it, r.ID, cmp.Or(r.Report.Summary, "planned"), tx.applyProposals(it, proposals, "there is a new plan"))
	case ActionReview:
		findings := it.findingsOf(r)
		it.Findings = with(it.Findings, findings...)
		if rejected, blocking := rejectionForFindings("the review", findings, r.Tree); blocking && it.Risk != RiskLow {
			tx.reject(it, rejected)
		}
	case ActionResearch, ActionImplement, ActionIntegrate, ActionVerify:
	}
}
