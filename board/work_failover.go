package board

import (
	"fmt"
	"slices"
	"time"
)

// Failover is the passing of an Action, or of a turn of the lead, to the role's next agent.
type Failover struct {
	At time.Time `json:"at"`
	// Run is the one that could not go on. Action is empty for the lead.
	Run    RunID          `json:"run"`
	Role   Role           `json:"role"`
	Action ActionID       `json:"action,omitempty"`
	From   Identity       `json:"from"`
	To     Identity       `json:"to"`
	Reason FailoverReason `json:"reason"`
	// Until is when a usage limit is taken to end.
	Until time.Time `json:"until,omitzero"`
	// Untouched is set once the Run is known to have changed no file.
	Untouched bool `json:"untouched,omitempty"`
}

// FailoverReason is why an agent could not go on.
type FailoverReason string

const (
	FailoverLoggedOut FailoverReason = "logged_out"
	FailoverNoCredit  FailoverReason = "no_credit"
	FailoverLimit     FailoverReason = "usage_limit"
	FailoverNoReport  FailoverReason = "no_report"
)

// LimitWait is a usage limit that a Run has waited out, or is waiting out.
type LimitWait struct {
	At     time.Time `json:"at"`
	Run    RunID     `json:"run"`
	Role   Role      `json:"role"`
	Action ActionID  `json:"action,omitempty"`
	Agent  Identity  `json:"agent"`
	// Until is the time of the latest try.
	Until time.Time `json:"until"`
}

// Why says what stopped the agent.
func (f Failover) Why() string {
	switch f.Reason {
	case FailoverLoggedOut:
		return f.From.String() + " was logged out"
	case FailoverNoCredit:
		return f.From.String() + " was out of credit"
	case FailoverLimit:
		return f.From.String() + " was at its usage limit"
	case FailoverNoReport:
	}
	return f.From.String() + " gave no valid report"
}

// Summary says it in one line.
func (f Failover) Summary() string {
	return fmt.Sprintf("%s passed to %s: %s", label(f.Action, f.Role), f.To, f.Why())
}

// Summary says it in one line.
func (w LimitWait) Summary() string {
	return fmt.Sprintf("%s waited for %s's usage limit, until %s", label(w.Action, w.Role), w.Agent, w.Until.Local().Format("Mon 15:04"))
}

// Delay is a [Failover] or a [LimitWait], for people.
type Delay struct {
	At      time.Time
	Summary string
}

// Delays lists failovers and waits together, oldest first.
func Delays(failovers []Failover, waits []LimitWait) (all []Delay) {
	for _, w := range waits {
		all = append(all, Delay{w.At, w.Summary()})
	}
	for _, f := range failovers {
		all = append(all, Delay{f.At, f.Summary()})
	}
	slices.SortStableFunc(all, func(a, b Delay) int { return a.At.Compare(b.At) })
	return all
}

// failoverOf returns the failover that ended a Run, or nil. It may be changed if the item is open.
func (it *Item) failoverOf(r *Run) *Failover {
	if i := slices.IndexFunc(it.Failovers, func(f Failover) bool { return r != nil && f.Run == r.ID }); i >= 0 {
		return &it.Failovers[i]
	}
	return nil
}

// standingFailovers are those since the person last set the item going, who may have put their causes right.
func (it *Item) standingFailovers() []Failover {
	return it.Failovers[len(it.Failovers)-it.Counters.Failovers:]
}

// failOver ends a Run in favour of the role's next agent, and reports whether there is one.
func (tx *tx) failOver(it *Item, r *Run, reason FailoverReason, until time.Time) bool {
	if it.Counters.Failovers >= MaxFailovers {
		return false
	}
	f := Failover{At: tx.Now, Run: r.ID, Role: r.Role, Action: r.Action, From: r.Program.Identity(), Reason: reason, Until: until}
	after := *it
	after.Failovers, after.Counters.Failovers = with(it.Failovers, f), it.Counters.Failovers+1
	next := tx.state.lineUp(&after, r.Role, r.Action, tx.state.limitEnds(tx.Now))
	if len(next) == 0 || !next[0].relieves(f) {
		return false
	}
	f.To = next[0].Identity()
	it.Failovers, it.Counters.Failovers = with(it.Failovers, f), it.Counters.Failovers+1
	tx.note(it, "failover", "%s", f.Summary())
	tx.closeRun(it, r, RunFailed, f.Why())
	it.refund(r)
	return true
}

// failOverFor is failOver for a provider's error that no wait mends.
func (tx *tx) failOverFor(it *Item, r *Run, failure Failure) bool {
	return failure.Kind == FailureAuth && tx.failOver(it, r, FailoverLoggedOut, never) ||
		failure.Kind == FailureCredit && tx.failOver(it, r, FailoverNoCredit, never)
}

// refund takes a Run that is no attempt off the budget.
func (it *Item) refund(r *Run) {
	if r.Turn.Remark == 0 {
		it.Counters.Runs = max(it.Counters.Runs-1, 0)
	}
}

// tryAfterLimit returns the message with which a Run goes on once its usage limit is over, or nil if it waits for none.
func (s *State) tryAfterLimit(r *Run) *Message {
	v := s.views[r.View]
	if v == nil || r.Status != RunRunning || v.Failure.Kind != FailureLimit {
		return nil
	}
	if head := s.head(v.ID); head != nil && head.Purpose == PurposeContinue && head.Waiting() {
		return head
	}
	return nil
}

// HoldsSlot reports whether a live Run counts towards [Policy.MaxRuns]. One that may wait all night must not keep other agents from work.
func (s *State) HoldsSlot(r *Run) bool { return s.NeedsPerson(r) == "" && s.tryAfterLimit(r) == nil }

// atLimit has a Run that is at a usage limit pass its work on, or else wait until its next try.
func (tx *tx) atLimit(it *Item, r *Run, v *View, nextTry time.Time) {
	wait := LimitWait{At: tx.Now, Run: r.ID, Role: r.Role, Action: r.Action, Agent: r.Program.Identity(), Until: nextTry}
	// A try that meets the limit again, with no work in between, is part of the same wait.
	i := lastIndexFunc(it.LimitWaits, func(w LimitWait) bool { return w.Run == r.ID })
	same := i >= 0 && (v.Recovery.LimitWaits > 1 || it.LimitWaits[i].Until.Equal(nextTry))
	from := tx.Now
	if same {
		wait.At = it.LimitWaits[i].At
		if !v.Failure.Until.Equal(nextTry) { // with no stated end, it is as long as it has lasted
			from = wait.At
		}
	}
	switch {
	case nextTry.Sub(from) > MaxLimitPatience && !v.Session.Status.Attached && tx.failOver(it, r, FailoverLimit, nextTry):
		if same {
			it.LimitWaits[i].Until = tx.Now
		}
	case same:
		it.LimitWaits[i] = wait
	default:
		it.LimitWaits = append(it.LimitWaits[max(len(it.LimitWaits)+1-keptLimitWaits, 0):], wait)
		tx.note(it, "limit_wait", "%s", wait.Summary())
	}
}

// spared reports whether a Run has ended without that counting as an attempt.
func (it *Item) spared(r *Run) bool {
	return r.Status == RunCancelled || it.failoverOf(r) != nil && !r.NoRetry
}
