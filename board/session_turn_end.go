package board

import "time"

// What muster says to an agent whose turn was cut off. The prompt itself is
// never repeated.
const (
	continueAfterError = "Continue. Your last turn was cut off by a provider error."
	continueAfterDeath = "Continue where you left off. Your session was restarted in the middle of a turn."
)

func (tx *tx) endTurn(v *View, failure Failure) {
	interrupted := !v.Session.InterruptAt.IsZero()
	v.Session.Prompt, v.Session.InterruptAt, v.Session.Interrupted = 0, never, interrupted
	failure.Message = Summarize(failure.Message)
	v.Failure = failure
	tx.noteLogin(v)
	switch {
	case failure.Kind == "":
		v.Recovery, v.Alert = Recovery{}, Alert{} // whatever follows is a new occasion
		v.Unread = !interrupted && !v.Session.Status.Attached && !v.Program.Plain() && v.Verdict == ""
		if v.Approach != "" && !interrupted {
			v.Approach = ApproachProposed
		}
		tx.cancelContinue(v, "the agent carried on without it")
		if tx.Policy.PauseOnQuestion && asks(v.Reply) {
			tx.pause(v, tx.Now, PausedByQuestion)
		}
	case v.Verdict != "" || interrupted || !v.Session.Running():
	case !tx.retry(v):
		tx.pause(v, tx.Now, PausedByFailure)
	}
}

// retry queues a "continue" if the failure may pass and tries are left. A
// usage limit spends no try, and nor does a stated wait that is as long as one.
func (tx *tx) retry(v *View) bool {
	failure, tries := &v.Failure, &v.Recovery
	if failure.Kind == FailureTransient && failure.Until.Sub(tx.Now) >= tx.Policy.LimitRetry {
		failure.Kind = FailureLimit
	}
	var at time.Time
	switch {
	case v.Program.Plain():
		return false
	case failure.Kind == FailureTransient && tries.Retries < MaxRetries:
		tries.Retries++
		at = latest(failure.Until, tx.Now.Add(backoff(tx.Policy.RetryBackoff, tries.Retries)))
	case failure.Kind == FailureLimit && tries.LimitWaits < MaxLimitWaits:
		tries.LimitWaits++
		at = failure.Until
		if !at.After(tx.Now) {
			at = tx.Now.Add(tx.Policy.LimitRetry)
		}
	default:
		return false
	}
	tx.sayContinue(v, continueAfterError, at)
	return true
}

// sayContinue puts one "continue" at the front of the queue.
func (tx *tx) sayContinue(v *View, text string, at time.Time) {
	tx.cancelContinue(v, "superseded")
	m := &Message{Author: SourceSystem, Purpose: PurposeContinue, Text: text, NotBefore: at}
	tx.enqueue(v, m)
	tx.log(Event{Kind: "continue", Source: SourceSystem, Message: m.ID})
}

func (tx *tx) cancelContinue(v *View, why string) {
	for _, m := range tx.state.Queue(v.ID) {
		if m.Purpose == PurposeContinue && m.Waiting() {
			tx.drop(m, why)
		}
	}
}

// takeOver ends muster's own attempts, because the person has spoken.
func (tx *tx) takeOver(v *View) {
	v.Recovery, v.Unread = Recovery{}, false
	for _, m := range tx.state.Queue(v.ID) {
		if m.Purpose == PurposeContinue && m.Waiting() && m.NotBefore.After(tx.Now) {
			tx.drop(m, "superseded by the person's message")
		}
	}
}
