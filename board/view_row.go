package board

import (
	"cmp"
	"fmt"
)

// ViewState is the one word for where a view stands.
type ViewState string

const (
	StateStarting   ViewState = "starting"
	StateWorking    ViewState = "working"
	StateNeedsInput ViewState = "needs_input"
	StateIdle       ViewState = "idle"
	StateFailed     ViewState = "failed"
	StateStopped    ViewState = "stopped"
	StateHeld       ViewState = "held"
	StateDone       ViewState = "done"
)

// ViewStates lists them all.
var ViewStates = []ViewState{
	StateStarting, StateWorking, StateNeedsInput, StateIdle, StateFailed, StateStopped, StateHeld, StateDone,
}

// Reason refines a state. A failed view's reason is its [FailureKind] or [Ending].
type Reason string

const (
	ReasonPermission   Reason = "permission"
	ReasonQuestion     Reason = "question"
	ReasonApproach     Reason = "plan"
	ReasonDelivery     Reason = "delivery"
	ReasonConversation Reason = "conversation" // it is gone
	ReasonStalled      Reason = "stalled"
	// ReasonUnresponsive is a host that is alive and does not answer.
	ReasonUnresponsive Reason = "unresponsive"
	// ReasonUnclear is a session of which muster cannot tell what it is doing.
	ReasonUnclear Reason = "unclear"

	ReasonRetrying Reason = "retrying" // working: waiting out a provider error
	ReasonLimited  Reason = "limited"  // working: waiting out a usage limit
	ReasonAsked    Reason = "asked"    // idle: the reply ends in a question
)

// Row is what a view shows, derived from its facts.
type Row struct {
	State  ViewState
	Reason Reason
	Group  Group
	// Summary is one line, free of control characters.
	Summary string
	// Queued counts unfinished messages, and Paused those among them that are.
	Queued, Paused int
	// AtRest is set when no message is in flight or waiting, paused ones aside,
	// and the session is not in the middle of ending.
	AtRest bool
}

// Row derives what a view shows.
func (s *State) Row(v *View) Row {
	head := s.head(v.ID)
	row := s.rowOf(v, head)
	if v.Sidecar.Kind != "" {
		row = s.sidecarRow(v, row)
	}
	if v.Merging.UnderWay() && row.State != StateNeedsInput {
		row.Summary = "merging into " + v.Place.Base
	}
	if v.Updating.UnderWay && row.State != StateNeedsInput {
		row.Summary = "bringing in " + v.Place.Base
	}
	if work := v.Session.Background(); work != "" && row.State == StateIdle {
		row.Summary = withBackground(row, work)
	}
	if row.Group = row.State.group(); v.Archived {
		row.Group = GroupArchived
	}
	row.AtRest = head == nil && v.Session.Life != Stopping && v.Session.Life != Sweeping
	for _, id := range s.queues[v.ID] {
		row.Queued++
		if s.messages[id].Paused {
			row.Paused++
		}
	}
	return row
}

func (s *State) rowOf(v *View, head *Message) Row {
	session, status := v.Session, v.Session.Status
	switch {
	case v.Verdict != "":
		return Row{State: ViewState(v.Verdict), Summary: v.lastWord()}
	case session.Running() && session.Unresponsive:
		return needsInput(ReasonUnresponsive, hostDoesNotAnswer+": stop the session, then resume it")
	case session.HasDialog() && !status.Opening:
		return needsInput(cmp.Or(status.Dialog, ReasonQuestion), cmp.Or(status.Detail, "a dialog is open"))
	case head != nil && head.Stage == Unknown && session.Life != Sweeping:
		return needsInput(ReasonDelivery, "a follow-up may not have arrived: resend or drop it")
	case head != nil && head.Purpose == PurposeContinue && head.Waiting() && v.Failure.Kind != "" && !session.HeldLong:
		return retryRow(v, head)
	case session.Life == Over:
		return endedRow(v, head)
	case !session.Running():
		return endingRow(v, head)
	case session.HeldLong:
		return needsInput(ReasonDelivery, "a follow-up is waiting: "+s.waitsFor(v))
	case v.preparing():
		return Row{State: StateStarting, Summary: "making its worktree"}
	case status.Unclear != "":
		return needsInput(ReasonUnclear, status.Unclear.advice())
	case status.Activity == ActivityStarting || status.Activity == ActivityGreeting:
		return Row{State: StateStarting}
	case status.Stalled:
		return needsInput(ReasonStalled, "no progress for a long time")
	case session.InTurn() || status.Input == InputTurn || head != nil && head.InFlight():
		return Row{State: StateWorking, Summary: session.Progress}
	case v.Failure.Kind != "":
		return Row{State: StateFailed, Reason: Reason(v.Failure.Kind), Summary: v.Failure.advice("send a follow-up")}
	case head != nil:
		return Row{State: StateIdle, Summary: "a follow-up is waiting: " + s.waitsFor(v)}
	}
	return idleRow(v)
}

// withBackground names the work first, where a narrow row shows it, unless the agent has asked something.
func withBackground(row Row, work string) string {
	work = "in the background: " + work
	switch {
	case row.Summary == "":
		return work
	case row.Reason == ReasonAsked:
		return row.Summary + " · " + work
	}
	return work + " · " + row.Summary
}

func (d Doubt) advice() string {
	switch d {
	case DoubtSuspended:
		return "its process is suspended: continue it, or stop the session"
	case DoubtScreen:
		return "its input box is out of view: a menu may be open"
	default:
		return "cannot tell whether its turn is over: look at it, or interrupt it"
	}
}

func needsInput(reason Reason, summary string) Row {
	return Row{State: StateNeedsInput, Reason: reason, Summary: summary}
}

func idleRow(v *View) Row {
	if v.Approach == ApproachProposed {
		return needsInput(ReasonApproach, "approve the plan, or send changes")
	}
	if asks(v.Reply) && !v.Merged() {
		return Row{State: StateIdle, Reason: ReasonAsked, Summary: Summarize(v.question())}
	}
	return Row{State: StateIdle, Summary: v.lastWord()}
}

func retryRow(v *View, next *Message) Row {
	if v.Failure.Kind == FailureLimit {
		return Row{State: StateWorking, Reason: ReasonLimited, Summary: "limited until " + endOfWait(next.Created, next.NotBefore)}
	}
	summary := fmt.Sprintf("retry %d/%d at %s", v.Recovery.Retries, MaxRetries, endOfWait(next.Created, next.NotBefore))
	if v.Failure.Message != "" {
		summary += ": " + v.Failure.Message
	}
	return Row{State: StateWorking, Reason: ReasonRetrying, Summary: summary}
}

// endingRow keeps a view in its place for the moment that its session takes to end.
func endingRow(v *View, head *Message) Row {
	switch session := v.Session; {
	case session.Ending == EndParked && head != nil:
		return Row{State: StateStarting, Summary: "resuming"}
	case session.Ending == EndParked:
		return idleRow(v)
	case session.InTurn():
		return Row{State: StateWorking, Summary: "stopping"}
	case session.wasReady():
		return Row{State: StateIdle, Summary: "stopping"}
	}
	return Row{State: StateStarting, Summary: "stopping"}
}

func endedRow(v *View, head *Message) Row {
	switch session := v.Session; {
	case head != nil && v.Program.Resumes:
		return Row{State: StateStarting, Summary: "resuming: " + session.EndNote}
	case v.ConversationGone():
		return needsInput(ReasonConversation, session.EndNote)
	case session.Ending == EndParked:
		return idleRow(v)
	case session.Ending == EndStopped:
		return Row{State: StateStopped, Summary: v.lastWord()}
	case session.Ending == EndExited, session.Ending == EndLost && session.Status.Activity == ActivityIdle && v.Program.Resumes:
		return Row{State: StateStopped, Summary: v.afterMerged(session.EndNote)}
	default:
		return Row{State: StateFailed, Reason: Reason(session.Ending), Summary: session.EndNote}
	}
}

// advice says what the person can do about a failure, and then what it was.
// Next is how they set the work going again.
func (f Failure) advice(next string) string {
	var advice string
	switch f.Kind {
	case FailureAuth:
		advice = "log in again, then " + next
	case FailureCredit:
		advice = "add credits or raise the spend cap, then " + next
	case FailureContext:
		advice = "the conversation is too long: compact or clear it"
	case FailurePolicy:
		advice = "the provider refused: rephrase the request"
	case FailureTransient, FailureLimit:
		advice = "the provider keeps failing: " + next + " to try again"
	default:
		return cmp.Or(f.Message, "the turn failed")
	}
	if f.Message == "" {
		return advice
	}
	return advice + " (" + f.Message + ")"
}

// Why says why a message waits, or why it is unknown or dropped.
func (s *State) Why(m *Message) string {
	v, head := s.views[m.View], s.head(m.View)
	switch {
	case !m.Waiting():
		return m.Note
	case m.Paused:
		return "paused: " + m.Note
	case head != nil && head.Stage == Unknown:
		return head.ID.String() + " may not have arrived: resend or drop it"
	case head != nil && head.Purpose == PurposeContinue && v.Failure.Kind != "":
		return "waiting to retry at " + endOfWait(head.Created, head.NotBefore)
	}
	return cmp.Or(s.waitsFor(v), "an earlier follow-up goes first")
}

// WouldWait says why a message sent to a view now would wait, or "" if it
// would go straight in.
func (s *State) WouldWait(v *View) string {
	if head := s.head(v.ID); head != nil && head.Purpose != PurposeContinue {
		return s.Why(&Message{View: v.ID, Stage: Queued})
	}
	return s.waitsFor(v)
}

// waitsFor says what keeps the head of a view's queue from going in, if anything does.
func (s *State) waitsFor(v *View) string {
	switch {
	case v.Session.Running() && v.Session.Unresponsive:
		return hostDoesNotAnswer
	case v.Session.Running():
	case v.Program.Resumes:
		return "the session has to resume"
	default:
		return "the session has ended; resume it"
	}
	switch v.Session.Status.Input {
	case InputOpen:
		if s.beingMerged(v) {
			return "its worktree is being merged"
		}
		if s.beingPushed(v) {
			return "its branch is being pushed"
		}
		if head := s.head(v.ID); head != nil && head.Plans && v.restartDisturbs(AccessRead) {
			return "the agent must restart to plan, once you have detached"
		}
		return ""
	case InputStarting:
		return "the agent is starting"
	case InputTurn:
		return "a turn is running"
	case InputDialog:
		return "a dialog is open"
	case InputDraft:
		return "there may be a draft in the input box"
	case InputMenu:
		return "a menu is open"
	case InputClosing:
		return "the session is ending"
	default:
		return "an earlier follow-up goes first"
	}
}
