package board

import "cmp"

// Action is one node of an item's graph.
type Action struct {
	ID        ActionID     `json:"id"`
	Kind      ActionKind   `json:"kind"`
	Objective string       `json:"objective,omitempty"`
	DependsOn []ActionID   `json:"depends_on,omitempty"`
	Status    ActionStatus `json:"status"`
	// Generation rises whenever what the Action asks for changes.
	Generation int `json:"generation"`
	// Epoch is that of its latest claim, and Attempts counts its failed Runs.
	Epoch    int `json:"epoch,omitempty"`
	Attempts int `json:"attempts,omitempty"`

	// Revises is set if it answers the gate, rather than the contract or a plan.
	Revises bool `json:"revises,omitempty"`
	// OwnWorktree is set if it writes in a worktree of its own, beside other Actions.
	OwnWorktree bool `json:"apart,omitempty"`
	// Merges is a commit to merge before it starts, conflicts and all.
	Merges string `json:"merges,omitempty"`
	// Guidance is what the person and the lead have added, oldest first.
	Guidance []string `json:"guidance,omitempty"`

	// Result is the summary of its success, the cause of its failure, or the
	// question that blocks it.
	Result string `json:"result,omitempty"`
	// Question counts while it is stuck.
	Question Question `json:"question,omitzero"`
	// Commit is what it made, or what it judged.
	Commit string  `json:"commit,omitempty"`
	Checks []Check `json:"checks,omitempty"`
}

// ActionKind says who does an Action: an agent, or muster itself.
type ActionKind string

const (
	ActionPlan      ActionKind = "plan"
	ActionResearch  ActionKind = "research"
	ActionImplement ActionKind = "implement"
	ActionIntegrate ActionKind = "integrate"
	ActionVerify    ActionKind = "verify"
	ActionReview    ActionKind = "review"
)

// InGate reports whether the kind is one that muster appends and no model can touch.
func (k ActionKind) InGate() bool {
	return k == ActionIntegrate || k == ActionVerify || k == ActionReview
}

// ActionStatus is how far an Action has come.
type ActionStatus string

const (
	ActionPending   ActionStatus = "pending"
	ActionRunning   ActionStatus = "running"
	ActionSucceeded ActionStatus = "succeeded"
	ActionFailed    ActionStatus = "failed"
	ActionBlocked   ActionStatus = "blocked"
	ActionReplaced  ActionStatus = "replaced"
	ActionCancelled ActionStatus = "cancelled"
)

// Finished reports whether the Action will not run again.
func (a *Action) Finished() bool {
	return a.Status == ActionSucceeded || a.Status == ActionReplaced || a.Status == ActionCancelled
}

// Stuck reports whether the Action waits to be retried.
func (a *Action) Stuck() bool { return a.Status == ActionFailed || a.Status == ActionBlocked }

// StuckAction returns the Action that the person is asked about, or else the first that waits to be retried, or nil.
func (it *Item) StuckAction() *Action {
	return cmp.Or(it.AskingAction(), find(it.Actions, (*Action).Stuck))
}

// OpenRevision returns the Action that is yet to answer the gate's rejection, or nil.
func (it *Item) OpenRevision() *Action {
	return find(it.Actions, func(a *Action) bool { return a.Revises && !a.Finished() })
}

// Finding is one remark of a review.
type Finding struct {
	Criterion string   `json:"criterion"`
	Severity  Severity `json:"severity"`
	Note      string   `json:"note"`
	// Run is the review that made it. The person's own have none.
	Run RunID `json:"run,omitempty"`
}

// Severity says whether a finding stands in the way of a merge.
type Severity string

const (
	Blocking Severity = "blocking"
	Advisory Severity = "advisory"
)
