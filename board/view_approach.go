package board

import "cmp"

// AskApproach asks a view's agent for a plan and nothing more. Until [ApproveApproach],
// follow-ups are changes to the plan, and a built-in agent cannot write. Behind a turn
// or other follow-ups, it waits in the queue until those are over.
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
	if err := cmp.Or(tx.leftToItsRun(v), v.checkPlans(c.Task)); err != nil {
		return err
	}
	tx.log(Event{})
	text := render("plan first", c.Task)
	if tx.state.busyWith(v) == "" && tx.state.head(v.ID) == nil {
		return tx.changeMode(v, ApproachAsked, AccessRead, text)
	}
	if err := (Send{View: v.ID, Text: text}).apply(tx); err != nil {
		return err
	}
	tx.update(tx.state.messages[tx.Result.Message], func(m *Message) { m.Plans = true })
	return nil
}

func (v *View) checkPlans(task string) error {
	if v.Program.Plain() {
		return Refuse(Invalid, "%s runs no agent, so it cannot plan", v.Name)
	}
	return CheckText(task)
}

// mayBeginPlanning reports whether that would cut off no turn, and disturb nobody.
func (v *View) mayBeginPlanning() bool {
	s := v.Session
	return s.Life == Over || s.Life == Live && s.Status.Input == InputOpen && s.busyWith() == "" && !v.restartDisturbs(AccessRead)
}

func (tx *tx) beginPlanning(v *View) {
	tx.update(tx.state.head(v.ID), func(m *Message) { m.Plans = false })
	tx.enterMode(v, ApproachAsked, AccessRead)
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

// changeMode sends a message under other access.
func (tx *tx) changeMode(v *View, planning ApproachStage, access Access, text string) error {
	switch err := tx.state.checkNotBusy(v); {
	case err != nil:
		return err
	case tx.state.head(v.ID) != nil:
		return Refuse(Busy, "%s has follow-ups waiting; wait until they are delivered, or drop them", v.Name)
	case v.restartDisturbs(access):
		return Refuse(WouldLoseWork, "%s must restart to change its mode; first clear its input box and detach", v.Name)
	}
	tx.enterMode(v, planning, access)
	return Send{View: v.ID, Text: text}.apply(tx)
}

// enterMode gives a view other access. An agent takes that only at its start, so
// its session is ended and resumed as if it had been parked.
func (tx *tx) enterMode(v *View, planning ApproachStage, access Access) {
	v.Approach = planning
	if v.Left.Mode == ModePlan { // which an approved plan must not come back to
		v.Left.Mode = ""
	}
	if !v.restartsFor(access) {
		return
	}
	v.Program.Access = access
	if v.Session.Running() {
		tx.endSession(v, EndParked)
	}
}

func (v *View) restartsFor(access Access) bool {
	return v.Program.Builtin() && v.Program.Access != access
}

// restartDisturbs reports whether a change of access would cost the person their terminal or their draft.
func (v *View) restartDisturbs(access Access) bool {
	return v.restartsFor(access) && v.Session.Running() && (v.Session.Status.Attached || v.Session.Status.Input == InputDraft)
}
