package board

import (
	"cmp"
	"errors"
	"slices"
	"time"
)

// Source is who a command speaks for.
type Source string

const (
	SourceUser   Source = "user"
	SourceAgent  Source = "agent"
	SourceSystem Source = "system"
)

// Command is something wanted, or something that happened.
type Command interface {
	Kind() Kind
	// apply changes tx, or returns a refusal, in which case tx is undone.
	apply(*tx) error
}

// Kind names a command on the wire, and an event in the audit trail.
type Kind string

// Request is a command with everything that its rules may depend on.
type Request struct {
	// ID, if set, makes a repeat of the request return the first result.
	ID     CommandID
	Source Source
	// From is the view in whose session the command was issued, if any. A
	// person's command from inside an agent's session is the agent's.
	From ViewID
	// RowVersion, if set, is the version of the view or item that the sender assumes.
	RowVersion int64
	Now        time.Time
	Policy     Policy
	Command    Command
}

// Result is the answer to a command: what it was about, or why it was refused.
type Result struct {
	View    ViewID    `json:"view,omitempty"`
	Message MessageID `json:"message,omitempty"`
	Item    ItemID    `json:"item,omitempty"`
	Refusal *Refusal  `json:"refusal,omitempty"`
	// OtherText is set if a [Send]'s key belongs to a message with another text,
	// so that this one was not sent. It is not stored.
	OtherText bool `json:"other_text,omitempty"`
	// Repeated is set, by the coordinator, in the answer to a request that it has had before. It is not stored.
	Repeated bool `json:"repeated,omitempty"`
}

// Err returns the refusal, if there was one.
func (r Result) Err() error {
	if r.Refusal == nil {
		return nil
	}
	return r.Refusal
}

// Event is a line of the audit trail.
type Event struct {
	// Seq is given by the store.
	Seq     int64     `json:"seq"`
	Time    time.Time `json:"time"`
	Kind    Kind      `json:"kind"`
	Source  Source    `json:"source"`
	Subject string    `json:"subject" far:"id"`
	Message MessageID `json:"message,omitempty"`
	Detail  string    `json:"detail,omitempty"`
	Refused Code      `json:"refused,omitempty"`
}

// Outcome is what a command decided. Its changes and events must be durable
// before the result is given or an effect begun.
type Outcome struct {
	Result  Result
	Changes Changes
	Events  []Event
	Effects []Effect
	Notices []Notice
	// Unstored changes are shown but need not be stored.
	Unstored bool
	// Repeated is set if the result is that of an earlier request with the same id.
	Repeated bool

	undo []func()
}

// Undo takes the outcome back out of the state, because it could not be
// stored. Later outcomes must be undone first.
func (o *Outcome) Undo() {
	for _, undo := range slices.Backward(o.undo) {
		undo()
	}
	o.undo = nil
}

// Apply decides a command and changes the state to match.
//
// The guards come in this order: a repeated id gets its first result;
// not_found; revision_conflict; stale_run; manual_fence; forbidden; and then
// the command's own rules. If a rule panics, the state is put back first.
// If it leaves the state [State.Lacking], nothing has been decided or changed.
func (s *State) Apply(r Request) Outcome {
	if first, repeated := s.results[r.ID]; repeated {
		return Outcome{Result: first, Repeated: true}
	}
	if s.Need(Want{Answer: r.ID}); s.Lacking() {
		return Outcome{}
	}
	if r.Source == SourceUser {
		r.Source = s.SourceFrom(r.From)
	}
	tx, decided := begin(s, r), false
	defer func() {
		if !decided {
			tx.Undo()
		}
	}()
	// A command is authorized as it opens its subject. One that has none is authorized here.
	if err := cmp.Or(r.Command.apply(tx), tx.authorize(subject{})); err != nil {
		tx.refuse(err)
	} else {
		tx.finish()
	}
	if s.Lacking() {
		return Outcome{}
	}
	s.noteArchived(tx.Changes)
	if r.ID != "" {
		tx.answer()
	}
	decided = true
	return tx.Outcome
}

// SourceFrom returns who speaks from inside a view's session: the agent,
// unless it is a plain shell or command, or there is no such view.
func (s *State) SourceFrom(view ViewID) Source {
	if v := s.anyView(view); v != nil && !v.Program.Plain() {
		return SourceAgent
	}
	return SourceUser
}

// refuse undoes the command. A fenced one still leaves an event.
func (tx *tx) refuse(err error) {
	tx.Undo()
	refusal, ok := errors.AsType[*Refusal](err)
	if !ok {
		refusal = &Refusal{Code: Invalid, Message: err.Error()}
	}
	tx.Outcome = Outcome{Result: Result{Refusal: refusal}}
	if refusal.Code == ManualFence || refusal.Code == StaleRun || refusal.Code == Forbidden {
		tx.log(Event{Refused: refusal.Code})
	}
}

func (tx *tx) answer() {
	answer := Answer{Command: tx.ID, Result: tx.Result}
	state := tx.state
	answered := state.answered
	forgotten := state.remember(answer)
	tx.Changes.Answers = append(tx.Changes.Answers, answer)
	tx.Unstored = false
	tx.undo = append(tx.undo, func() {
		delete(state.results, answer.Command)
		state.answered = answered
		if forgotten.Command != "" {
			state.results[forgotten.Command] = forgotten.Result
		}
	})
}
