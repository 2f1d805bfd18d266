package board

// Report is what a Run hands back. Each role has its own fields.
type Report struct {
	Summary string `json:"summary,omitempty"`

	// Of implement and research, and of a plan that asks a question.
	Outcome  ReportOutcome `json:"outcome,omitempty"`
	Evidence []string      `json:"evidence,omitempty"`
	Question string        `json:"question,omitempty"`
	// Of implement. Subject and Body are those of the commit that the item is to land as.
	Subject  string    `json:"subject,omitempty"`
	Body     string    `json:"body,omitempty"`
	Disputes []Dispute `json:"disputes,omitempty"`
	// Of review. An empty list is a pass; a missing one is not.
	Findings    []Finding    `json:"findings,omitzero"`
	Assessments []Assessment `json:"assessments,omitempty"`
	Rulings     []Ruling     `json:"rulings,omitempty"`
	// Of plan.
	Actions []Proposal `json:"actions,omitempty"`
	// Of the lead.
	Reply    string   `json:"reply,omitempty"`
	Decision Decision `json:"decision,omitzero"`
}

// ReportOutcome is an agent's own view of how its Action went.
type ReportOutcome string

const (
	OutcomeSuccess ReportOutcome = "success"
	OutcomeFailure ReportOutcome = "failure"
	OutcomeBlocked ReportOutcome = "blocked"
	OutcomeReplan  ReportOutcome = "replan" // the summary proposes another plan to the lead
)

// Proposal is an Action as a plan asks for it.
type Proposal struct {
	ID        ActionID   `json:"id"`
	Kind      ActionKind `json:"kind"`
	Objective string     `json:"objective"`
	DependsOn []ActionID `json:"depends_on,omitempty"`
}

// Decision is the one thing that a turn of the lead decides.
type Decision struct {
	Kind     DecisionKind `json:"kind"`
	Reason   string       `json:"reason,omitempty"`
	Question string       `json:"question,omitempty"`
	Guidance []Guidance   `json:"guidance,omitempty"`
	Actions  []Proposal   `json:"actions,omitempty"`
	Contract Amendment    `json:"contract,omitzero"`
}

// DecisionKind says which fields of a [Decision] count.
type DecisionKind string

const (
	DecideAnswer  DecisionKind = "answer"
	DecideGuide   DecisionKind = "guide"   // Guidance
	DecideReplan  DecisionKind = "replan"  // Actions, Contract
	DecideAsk     DecisionKind = "ask"     // Question
	DecideProceed DecisionKind = "proceed" // the lead's own question is settled
)

// Guidance is a new instruction for an unfinished Action.
type Guidance struct {
	Action      ActionID `json:"action"`
	Instruction string   `json:"instruction"`
}

// Amendment is the part of a contract that the lead may change. What it leaves
// out stays as it is.
type Amendment struct {
	Title    string   `json:"title,omitempty"`
	Goal     string   `json:"goal,omitempty"`
	Criteria []string `json:"criteria,omitzero"`
}

func (r *Run) proposesReplan() bool { return r.Report != nil && r.Report.Outcome == OutcomeReplan }
