package board

import (
	"slices"
	"time"
)

// Item is a WorkItem: a result that the person asks for, and all that has been
// done towards it.
type Item struct {
	ID ItemID `json:"id"`
	// RowVersion goes up with each change, so that a command can say which one it assumes.
	RowVersion int64     `json:"revision"`
	Created    time.Time `json:"created"`
	// Since is when the phase last changed.
	Since    time.Time `json:"since"`
	Archived bool      `json:"archived,omitempty"`
	// ArchivedAt is when it was last archived.
	ArchivedAt time.Time `json:"archived_at,omitzero"`

	Contract
	Terms
	Place      Place      `json:"place"`
	RepoConfig RepoConfig `json:"recipe,omitzero"`
	Ports      Ports      `json:"ports,omitzero"`
	Origin     Origin     `json:"origin,omitzero"`
	Issue      Issue      `json:"issue,omitzero"`

	// Environment names the approver's stored environment, and Staff the agents
	// that can be started in it.
	Environment string `json:"environment,omitempty"`
	Staff       Staff  `json:"staff,omitempty"`
	// Permissions are those that were approved. Without any, its agents ask.
	Permissions Permissions `json:"permissions,omitempty"`
	// Granted are the denied writes and tools that the person has since allowed.
	Granted []Reach `json:"granted,omitempty"`
	// Reviewer is reserved, at high risk, before anything is written.
	Reviewer Identity `json:"reviewer,omitzero"`

	Phase Phase `json:"phase"`
	// Question is what the person is asked while the item is escalated, or
	// why its merge was refused.
	Question   string    `json:"question,omitempty"`
	Escalation ItemCause `json:"escalation,omitempty"`
	// Waiting says why nothing more can be claimed just now.
	Waiting  string    `json:"waiting,omitempty"`
	WaitsFor ItemCause `json:"waits_for,omitempty"`
	// Head is the last commit of the item's branch, once it has one.
	Head string `json:"head,omitempty"`
	// Epoch rises with every claim, and so tells each from all before it.
	Epoch    int      `json:"epoch,omitempty"`
	Counters Counters `json:"spent,omitzero"`
	Merging  Merging  `json:"merging,omitzero"`
	Cleanup  Cleanup  `json:"cleanup,omitzero"`
	// TokensExcused do not count against MaxTokens, because the person has approved it since.
	TokensExcused int64 `json:"tokens_excused,omitempty"`

	Drift    Drift    `json:"drift,omitzero"`
	Updating Updating `json:"updating,omitzero"`

	Stack      Stack      `json:"stack,omitzero"`
	Inspection Inspection `json:"inspection,omitzero"`
	Overruling Overruling `json:"overruling,omitzero"`
	// Landing is the policy's, as it was at the latest claim.
	Landing Landing `json:"landing,omitempty"`
	// Message is the person's own for the commit that it lands as.
	Message string `json:"message,omitempty"`

	// Failovers and LimitWaits are oldest first.
	Failovers  []Failover  `json:"failovers,omitempty"`
	LimitWaits []LimitWait `json:"limit_waits,omitempty"`

	Alert Alert `json:"alert,omitzero"`
	// Reference is the pull request that was opened for it.
	Reference string  `json:"reference,omitempty"`
	Pulling   Pulling `json:"pulling,omitzero"`
	Pull      Pull    `json:"pull,omitzero"`

	// These only ever grow. The gate is at the end of the Actions.
	Actions      []*Action    `json:"actions,omitempty"`
	Runs         []*Run       `json:"runs,omitempty"`
	Findings     []Finding    `json:"findings,omitempty"`
	Conversation []Remark     `json:"conversation,omitempty"`
	PlanChanges  []PlanChange `json:"plans,omitempty"`
}

// Contract is what the person asked for.
type Contract struct {
	Title    string   `json:"title"`
	Goal     string   `json:"goal,omitempty"`
	Criteria []string `json:"criteria,omitempty"`
	// Checks are shell commands that must all exit 0.
	Checks []string `json:"checks,omitempty"`
	// Attachments are the paths of muster's own copies.
	Attachments []string `json:"attachments,omitempty"`
}

// Risk decides how much a review counts, and who may give it.
type Risk string

const (
	RiskLow    Risk = "low"
	RiskMedium Risk = "medium"
	RiskHigh   Risk = "high"
)

// Risks lists them all.
var Risks = []Risk{RiskLow, RiskMedium, RiskHigh}

// Workflow is the shape of an item's graph.
type Workflow string

const (
	Oneshot  Workflow = "oneshot"  // implement, verify
	Reviewed Workflow = "reviewed" // and review
	Planned  Workflow = "planned"  // plan first, and integrate
)

// Workflows lists them in the order of promotion.
var Workflows = []Workflow{Oneshot, Reviewed, Planned}

// Phase is the one word for where an item stands.
type Phase string

const (
	PhaseUnapproved   Phase = "draft"
	PhaseReady        Phase = "ready"
	PhasePlanning     Phase = "planning"
	PhaseImplementing Phase = "implementing"
	PhaseVerifying    Phase = "verifying"
	PhaseJudging      Phase = "judging"
	PhaseRevising     Phase = "revising"
	PhaseAccepted     Phase = "accepted"
	PhaseEscalated    Phase = "escalated"
	PhaseDone         Phase = "done"
	PhaseCancelled    Phase = "cancelled"
)

// Phases lists them all.
var Phases = []Phase{
	PhaseUnapproved, PhaseReady, PhasePlanning, PhaseImplementing, PhaseVerifying, PhaseJudging,
	PhaseRevising, PhaseAccepted, PhaseEscalated, PhaseDone, PhaseCancelled,
}

// Over reports whether nothing more will be done. It is fenced like a verdict.
func (p Phase) Over() bool { return p == PhaseDone || p == PhaseCancelled }

// Active reports whether muster is to go on by itself.
func (p Phase) Active() bool { return p != PhaseUnapproved && p != PhaseEscalated && !p.Over() }

// Counters counts what has been tried since the person last approved.
type Counters struct {
	Runs       int `json:"runs,omitempty"`
	Revisions  int `json:"revisions,omitempty"`
	Recoveries int `json:"recoveries,omitempty"`
	Failovers  int `json:"failovers,omitempty"`
	// Rejection identifies the gate's last rejection: its reasons and the tree.
	Rejection string `json:"rejection,omitempty"`
}

// Remark is one entry in an item's conversation.
type Remark struct {
	Author Speaker   `json:"author"`
	Text   string    `json:"text"`
	At     time.Time `json:"at"`
	// Key is the sender's own name for the remark, unique within the item.
	Key string `json:"key,omitempty"`
	// Unanswered is set on the person's remark until its turn is over.
	Unanswered bool `json:"unanswered,omitempty"`
	// Effect says, plainly, what a lead's decision changed.
	Effect string `json:"effect,omitempty"`
}

// Speaker is the author of a [Remark].
type Speaker string

const (
	SpeakerUser   Speaker = "user"
	SpeakerLead   Speaker = "lead"
	SpeakerMuster Speaker = "system"
)

// PlanChange is one change to an item's graph or contract, kept for the audit.
type PlanChange struct {
	At time.Time `json:"at"`
	// Run proposed it. Without one, the person or muster did.
	Run     RunID    `json:"run,omitempty"`
	Reason  string   `json:"reason"`
	Changes []string `json:"changes"`
}

// Action returns the Action with an id, or nil.
func (it *Item) Action(id ActionID) *Action {
	return find(it.Actions, func(a *Action) bool { return a.ID == id })
}

// gateAction returns an Action of the gate, or nil. Its id is its kind.
func (it *Item) gateAction(kind ActionKind) *Action { return it.Action(ActionID(kind)) }

// Run returns the Run with an id, or nil.
func (it *Item) Run(id RunID) *Run { return find(it.Runs, func(r *Run) bool { return r.ID == id }) }

// LastRun returns an Action's latest Run, or nil.
func (it *Item) LastRun(id ActionID) *Run {
	for _, r := range slices.Backward(it.Runs) {
		if r.Action == id {
			return r
		}
	}
	return nil
}

func (it *Item) hasLiveRun() bool { return slices.ContainsFunc(it.Runs, (*Run).Live) }

// running reports whether an agent, or muster itself, is at one of the item's Actions or turns.
func (it *Item) running() bool {
	return it.hasLiveRun() || slices.ContainsFunc(it.Actions, func(a *Action) bool { return a.Status == ActionRunning })
}

// clone copies all that a command may change in place.
func (it *Item) clone() *Item {
	clone := *it
	clone.Actions, clone.Runs = cloneEach(it.Actions), cloneEach(it.Runs)
	clone.Conversation, clone.Failovers, clone.LimitWaits = slices.Clone(it.Conversation), slices.Clone(it.Failovers), slices.Clone(it.LimitWaits)
	return &clone
}
