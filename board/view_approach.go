package board

import "cmp"

// AskApproach asks a view's agent for a plan and nothing more. Until [ApproveApproach],
// follow-ups are changes to the plan, and a built-in agent cannot write.
type AskApproach struct {
	View ViewID `json:"view"`
	Task string `json:"task"`
}

// ApproveApproach gives the agent its own mode back, and has it carry out its plan.
type ApproveApproach struct {
	View ViewID `json:"view"`
}

func (AskApproach) Kind() Kind     { return "plan" }
func (ApproveApproach) Kind() Kind { return "approve" }

// ApproachStage is how far a view is with a plan. The zero value is not planning.
type ApproachStage string

const (
	ApproachAsked    ApproachStage = "asked"
	ApproachProposed ApproachStage = "proposed"
)

func (c AskApproach) apply(tx *tx) error {
	v, err := tx.view(c.View)
	if err != nil {
		return err
	}
	if err := cmp.Or(tx.leftToItsRun(v), CheckText(c.Task)); err != nil {
		return err
	}
	if v.Program.Plain() {
		return Refuse(Invalid, "%s runs no agent, so it cannot plan", v.Name)
	}
	tx.log(Event{})
	return tx.changeMode(v, ApproachAsked, AccessRead, render("plan first", c.Task))
}

func (c ApproveApproach) apply(tx *tx) error {
	v, err := tx.view(c.View)
	if err != nil {
		return err
	}
	if v.Approach == "" {
		return Refuse(Invalid, "%s has no plan to approve", v.Name)
	}
	tx.log(Event{})
	return tx.changeMode(v, "", AccessOwn, render("plan approved", nil))
}

// changeMode sends a message under other access. An agent takes that only at its
// start, so its session is ended and resumed as if it had been parked.
func (tx *tx) changeMode(v *View, planning ApproachStage, access Access, text string) error {
	s := &v.Session
	restarts := v.Program.Builtin() && v.Program.Access != access
	switch err := tx.state.checkNotBusy(v); {
	case err != nil:
		return err
	case tx.state.head(v.ID) != nil:
		return Refuse(Busy, "%s has follow-ups waiting; wait until they are delivered, or drop them", v.Name)
	case restarts && s.Running() && (s.Status.Attached || s.Status.Input == InputDraft):
		return Refuse(WouldLoseWork, "%s must restart to change its mode; first clear its input box and detach", v.Name)
	}
	v.Approach = planning
	if v.Left.Mode == ModePlan { // which an approved plan must not come back to
		v.Left.Mode = ""
	}
	if restarts {
		v.Program.Access = access
	}
	if restarts && s.Running() {
		tx.endSession(v, EndParked)
	}
	return Send{View: v.ID, Text: text}.apply(tx)
}
