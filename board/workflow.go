package board

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"
)

// advanceItem takes the steps that follow from an item's facts.
func (tx *tx) advanceItem(it *Item) {
	for _, r := range it.Runs {
		if r.Status == RunRunning {
			tx.follow(it, r)
		}
	}
	for _, a := range slices.Clone(it.Actions) {
		switch {
		case !it.Phase.Active():
			return
		case a.Status == ActionBlocked:
			tx.escalate(it, "%s asks: %s", a.ID, a.Result)
		case a.Status == ActionFailed:
			tx.dealWith(it, a)
		}
	}
	passed := find(it.Actions, func(a *Action) bool { return !a.Finished() }) == nil
	if passed && it.Phase.Active() && it.Phase != PhaseAccepted {
		if tx.enter(it, PhaseAccepted); it.AutoMerge {
			it.queueMerge()
		}
	}
}

// dealWith leaves a failed Action to the lead, where that can help.
func (tx *tx) dealWith(it *Item, a *Action) {
	last := it.LastRun(a.ID)
	switch {
	case a.Kind.Gate() || a.Kind == ActionPlan || last == nil || last.Hopeless:
		tx.escalate(it, "%s could not be done: %s\nApprove %s again once that is put right.", a.ID, a.Result, it.ID)
	case len(it.Staff[RoleLead]) == 0:
		a.Status, a.Attempts = ActionPending, 0
		if !tx.promote(it, fmt.Sprintf("%s failed: %s", a.ID, a.Result)) {
			a.Status = ActionFailed
			tx.askAbout(it, a, "there is no lead to recover it")
		}
	case it.Spent.Recoveries >= MaxRecoveries:
		tx.askAbout(it, a, fmt.Sprintf("the lead has already made %d recoveries", MaxRecoveries))
	}
}

func (tx *tx) askAbout(it *Item, a *Action, why string) {
	tx.escalate(it, "%s failed (%s), and %s. How should it go on?", a.ID, a.Result, why)
}

// promote moves work that does not work out to the next workflow, if it may.
func (tx *tx) promote(it *Item, why string) bool {
	if !tx.Policy.Promote || it.Workflow == Planned || !it.Phase.Active() {
		return false
	}
	it.Workflow = Workflows[slices.Index(Workflows, it.Workflow)+1]
	it.Spent.Revisions, it.Spent.Rejection = 0, ""
	changes := []string{"promoted to " + string(it.Workflow)}
	if it.Workflow == Planned {
		plan := &Action{ID: it.freeID(ActionID(ActionPlan)), Kind: ActionPlan}
		plan.Objective = "Plan another way. An attempt without a plan did not work out: " + why
		for _, a := range it.work() {
			if plan.Guidance = with(plan.Guidance, a.Guidance...); !a.Finished() && a.Revises {
				plan.Objective += "\n\nWhat it had left to do:\n" + a.Objective
			}
		}
		changes = append(changes, tx.replaceUnfinished(it, nil, "the item was promoted")...)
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
	a.Result = r.Note
	switch r.Status {
	case RunSucceeded:
		a.Status, a.Commit = ActionSucceeded, cmp.Or(commit, r.Commit)
		tx.actOn(it, a, r)
	case RunBlocked:
		a.Status = ActionBlocked
	default:
		attempts := MaxAttempts
		if a.Kind == ActionReview {
			attempts = MaxReviewAttempts
		}
		if a.Status, a.Attempts = ActionPending, a.Attempts+1; r.Hopeless || a.Attempts >= attempts {
			a.Status = ActionFailed
		}
	}
}

// actOn applies what a plan or a review has reported.
func (tx *tx) actOn(it *Item, a *Action, r *Run) {
	switch a.Kind {
	case ActionPlan:
		proposals := it.renamed(r.Report.Actions)
		for i, p := range proposals {
			if len(p.DependsOn) == 0 {
				proposals[i].DependsOn = []ActionID{a.ID}
			}
		}
		tx.audit(it, r.ID, cmp.Or(r.Report.Summary, "planned"), tx.adopt(it, proposals, "there is a new plan"))
	case ActionReview:
		findings := slices.Clone(r.Report.Findings)
		for i := range findings {
			findings[i].Run = r.ID
		}
		it.Findings = with(it.Findings, findings...)
		if rejected, blocking := rejectionFor("the review", findings, r.Tree); blocking && it.Risk != RiskLow {
			tx.reject(it, rejected)
		}
	}
}

// rejectionFor returns the rejection that findings call for, if any is blocking.
func rejectionFor(who string, findings []Finding, tree string) (r rejection, blocking bool) {
	var notes []string
	for _, f := range findings {
		if f.Severity == Blocking {
			notes = append(notes, f.line())
		}
	}
	r.objective = "Put right these blocking findings of " + who + ":\n- " + strings.Join(notes, "\n- ")
	slices.Sort(notes)
	r.why, r.reasons, r.tree = who+" found: "+Summarize(strings.Join(notes, "; ")), notes, tree
	return r, len(notes) > 0
}

func (f Finding) line() string {
	if f.Criterion == "" {
		return f.Note
	}
	return f.Criterion + ": " + f.Note
}

// rejection is the gate's refusal of a tree.
type rejection struct {
	why, objective string
	// reasons and tree tell whether it is the same as the last.
	reasons []string
	tree    string
	// merges is a commit that the revision must first merge.
	merges string
}

// reject sends the work back for a revision, unless that has stopped helping.
// The revision is added either way: it is where an approval takes up again.
func (tx *tx) reject(it *Item, r rejection) {
	tx.revise(it, r)
	this, last := fingerprint(r.reasons, r.tree), it.Spent.Rejection
	it.Spent.Rejection = this
	var why string
	switch {
	case this == last && r.tree != "":
		why = "a revision changed nothing, and again " + r.why
	case it.Spent.Revisions >= tx.Policy.MaxRevisions:
		why = fmt.Sprintf("after %s, %s", revisions(it.Spent.Revisions), r.why)
	default:
		it.Spent.Revisions++
		return
	}
	if !tx.promote(it, why) {
		tx.escalate(it, "It is not converging: %s. How should it go on?", why)
	}
}

// revise adds the Action that answers a rejection.
func (tx *tx) revise(it *Item, r rejection) {
	it.addRevision("revise", r.objective).Merges = r.merges
	tx.resetGate(it)
	tx.note(it, "rejected", "%s", r.why)
	if it.Phase.Active() {
		tx.enter(it, PhaseRevising)
	}
}

func revisions(n int) string {
	if n == 1 {
		return "1 revision"
	}
	return fmt.Sprint(n, " revisions")
}

// judgeChecks reports whether checks that were run on a tree have all passed.
func (tx *tx) judgeChecks(it *Item, y Yield, merges string) bool {
	c := y.failedCheck()
	if c == nil {
		return true
	}
	r := rejection{why: c.Verdict(), reasons: []string{c.Command}, tree: y.Tree, merges: merges}
	if merges != "" {
		r.why = "on top of " + it.Place.Base + ", " + r.why
	}
	r.objective = "Make the checks pass: " + r.why + "."
	if !blank(c.Output) {
		r.objective += "\n<output>\n" + strings.TrimRight(c.Output, "\n") + "\n</output>"
	}
	tx.reject(it, r)
	return false
}

// Verdict says in a few words how a check ended.
func (c Check) Verdict() string {
	command := "`" + Summarize(c.Command) + "`"
	switch {
	case c.TimedOut:
		return fmt.Sprintf("%s timed out after %s", command, c.Took.Round(time.Second))
	case c.CannotStart():
		return fmt.Sprintf("%s could not start (exit %d): %s", command, c.Exit, Summarize(lastLine(c.Output)))
	case c.Exit != 0:
		return fmt.Sprintf("%s failed with exit %d", command, c.Exit)
	}
	return command + " passed"
}
