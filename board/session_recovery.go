package board

import "cmp"

// Recover starts again what a view was doing when the last coordinator died.
type Recover struct{ View ViewID }

// Connected says that a host can now be reached. Orders sent before may have
// been lost, so those that still stand are repeated.
type Connected struct{ Session SessionID }

// HostGone says that a session's host no longer exists and that its whole
// journal has been observed.
type HostGone struct {
	Session SessionID
	// Error is why the host could not be started, if it never was.
	Error string
	// Partial is set if some of the journal could not be observed after all.
	Partial bool
}

// Swept says that nothing of a dead session is left running.
type Swept struct {
	Session SessionID
	// Doubtful is the message that was looked for, and Search what came of it.
	Doubtful MessageID
	Search   Search
}

// Search is the result of looking for a message in a transcript. The zero
// value means that there was no transcript to go by.
type Search string

const (
	SearchFound   Search = "found"
	SearchMissing Search = "missing"
)

func (Recover) Kind() Kind   { return "recover" }
func (Connected) Kind() Kind { return "connected" }
func (HostGone) Kind() Kind  { return "host_gone" }
func (Swept) Kind() Kind     { return "swept" }

func (c Recover) apply(tx *tx) error {
	v, err := tx.view(c.View)
	switch {
	case err != nil || v.preparing():
	case v.Session.Hosted():
		tx.start(Follow{View: v})
	case v.Session.Life == Sweeping:
		tx.sweep(v)
	}
	return err
}

func (c Connected) apply(tx *tx) error {
	v, err := tx.session(c.Session)
	if err != nil {
		return err
	}
	s := v.Session
	if s.Life == Stopping {
		tx.instruct(v, Order{Kind: OrderStop})
		return nil
	}
	if head := tx.state.head(v.ID); head != nil && head.InFlight() && head.Stage == Queued {
		tx.query(v)
	}
	if !s.InterruptAt.IsZero() {
		tx.instruct(v, tx.interruptOrder(v))
	}
	if !s.ReleaseAt.IsZero() {
		tx.instruct(v, Order{Kind: OrderRelease, At: s.ReleaseAt})
	}
	return nil
}

func (c HostGone) apply(tx *tx) error {
	v, err := tx.session(c.Session)
	if err != nil || v.Session.Life == Sweeping {
		return err
	}
	s := &v.Session
	switch {
	case !s.Running():
	case c.Error != "":
		s.Ending, s.EndNote = EndUnborn, Summarize(c.Error)
	default:
		s.Ending, s.EndNote = EndLost, "the session's host died"
	}
	s.Life, s.HostPID, s.AgentPID, s.Progress, s.Unresponsive = Sweeping, 0, 0, "", false
	tx.logFenced(v, Event{Detail: string(s.Ending)})

	// The journal is complete, and a host accepts before it writes: a message
	// that it had not accepted was never typed.
	switch head := tx.state.head(v.ID); {
	case head == nil || !head.InFlight():
	case head.Stage == Queued && !c.Partial:
		tx.withdraw(head)
	default:
		tx.doubt(head, "the session ended before the agent gave a receipt")
		tx.log(Event{Kind: Kind(RecordUnknown), Message: head.ID})
	}
	tx.sweep(v)
	return nil
}

// sweep clears up after a session. A receipt does not prove that the agent had
// stored the prompt, so after a death in mid-turn that is in doubt too.
func (tx *tx) sweep(v *View) {
	sweep := Sweep{Session: v.SessionID(), Agent: v.Program.Agent, Conversation: v.Conversation}
	if head := tx.state.head(v.ID); head != nil && head.Stage == Unknown {
		sweep.Doubtful = head
	} else if v.Session.Ending.Unexpected() {
		sweep.Doubtful = tx.state.anyMessage(v.Session.Prompt)
	}
	tx.start(sweep)
}

func (c Swept) apply(tx *tx) error {
	v, err := tx.session(c.Session)
	if err != nil || v.Session.Life != Sweeping {
		return err
	}
	s := &v.Session
	cutOff := s.InTurn() || s.Prompt != 0
	if m := tx.state.anyMessage(c.Doubtful); m != nil {
		cutOff = tx.settleDoubt(m, c.Search) || cutOff
	}
	s.Life, s.Prompt = Over, 0
	v.cutExchange(cmp.Or(v.Exchange.Cut, PassageEnded))
	if v.Verdict == "" && s.Ending != EndParked {
		v.Since = tx.Now
	}
	tx.log(Event{Kind: "ended", Detail: cmp.Or(s.EndNote, string(s.Ending))})

	switch {
	case s.Ending == EndStopped || s.Ending == EndParked || v.Verdict != "":
	case !tx.restart(v, cutOff && s.InterruptAt.IsZero()):
		tx.pause(v, tx.Now, PausedByEnd)
	}
	tx.endSidecar(v)
	return nil
}

// settleDoubt applies what the transcript says of a message, and reports
// whether the agent is left with a turn to finish.
func (tx *tx) settleDoubt(m *Message, search Search) (cutOff bool) {
	switch {
	case search == SearchFound && (m.Stage == Unknown || m.Waiting() && m.Attempt > 1):
		tx.confirm(m)
		tx.log(Event{Kind: Kind(RecordConfirmed), Message: m.ID, Detail: "found in the transcript"})
		return true
	case m.Stage == Unknown && m.Purpose == PurposeContinue:
		tx.drop(m, "superseded")
		return true
	case search == SearchMissing && m.Stage == Confirmed && m.Purpose != PurposeContinue:
		tx.doubt(m, "the agent died before it had stored the prompt")
		tx.log(Event{Kind: Kind(RecordUnknown), Message: m.ID})
	}
	return false
}

// restart arranges for a dead session to be resumed if it has work left. It
// reports false if only the person can go on from here.
func (tx *tx) restart(v *View, cutOff bool) bool {
	s, tries := v.Session, &v.Recovery
	// A program that gives up by itself before it is ready, as when its trust
	// dialog is declined, would only do so again.
	refusedToStart := s.Ending == EndCrashed && !s.wasReady() && tries.Restarts == 0
	if !v.Program.Resumes || !s.Ending.Unexpected() || refusedToStart || tries.Restarts >= MaxRestarts {
		return false
	}
	head := tx.state.head(v.ID)
	if head != nil && head.Stage == Unknown || head == nil && !cutOff {
		return true
	}
	tries.Restarts++
	tries.RestartAt = tx.Now.Add(backoff(tx.Policy.RestartBackoff, tries.Restarts))
	if cutOff {
		tx.sayContinue(v, continueAfterDeath, tries.RestartAt)
	}
	return true
}
