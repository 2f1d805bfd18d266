package board

import "time"

// Message is a durable input to a view.
type Message struct {
	ID     MessageID `json:"id"`
	View   ViewID    `json:"view"`
	Author Source    `json:"author"`
	Text   string    `json:"text"`
	Files  []File    `json:"files,omitempty"`
	// Purpose is set on muster's own messages.
	Purpose Purpose `json:"purpose,omitempty"`
	// Key is the sender's own name for the message, unique within the view.
	Key string `json:"key,omitempty"`
	// Command lets a leading "/" or "!" act.
	Command bool `json:"command,omitempty"`
	// Plans is set until the message's turn has come, and the view has been put into planning for it.
	Plans bool `json:"plans,omitempty"`
	// Urgent interrupts the turn that is in its way.
	Urgent  bool      `json:"urgent,omitempty"`
	Created time.Time `json:"created"`
	// Rank orders a view's queue, lowest first.
	Rank int64 `json:"rank"`

	Stage Stage `json:"stage"`
	// Finished is set once nothing more will happen to the message. An applied
	// message is finished if no receipt can be expected for it.
	Finished bool `json:"finished,omitempty"`
	// Paused messages wait for the person; later ones pass them.
	Paused bool `json:"paused,omitempty"`
	// Note says why the message is paused, unknown or dropped.
	Note  string       `json:"note,omitempty"`
	Cause MessageCause `json:"cause,omitempty"`
	// NotBefore holds back one of muster's own messages during a back-off.
	NotBefore time.Time `json:"not_before,omitzero"`

	// Attempt starts at 1. Only the person's resend raises it.
	Attempt int   `json:"attempt"`
	Offer   Offer `json:"offer,omitzero"`
	// Mark is where the agent's transcript ended when the message was accepted.
	Mark TranscriptMark `json:"mark,omitzero"`
}

// Purpose is why muster itself wrote a message.
type Purpose string

const (
	PurposeContinue   Purpose = "continue" // after a turn was cut off
	PurposeBrief      Purpose = "brief"
	PurposeCorrection Purpose = "correction" // of a Run's report
)

// Stage is how far a message has come.
type Stage string

const (
	Queued    Stage = "queued"    // stored
	Accepted  Stage = "accepted"  // in the host's journal
	Applied   Stage = "applied"   // handed to the agent
	Confirmed Stage = "confirmed" // the agent gave a receipt
	Unknown   Stage = "unknown"   // it may or may not have arrived
	Dropped   Stage = "dropped"
)

// Offer is the stored intent to hand a message to one session.
type Offer struct {
	Instance Instance `json:"instance"`
	// Serial rises with each offer to a session. A host answers a serial once,
	// so a late copy of an offer cannot act.
	Serial int       `json:"serial"`
	At     time.Time `json:"at"`
}

// TranscriptMark is a position in an agent's transcript.
type TranscriptMark struct {
	Transcript string `json:"transcript,omitempty"`
	Offset     int64  `json:"offset,omitempty"`
}

// Ticket identifies one offer of one attempt at a message.
type Ticket struct {
	Message MessageID `json:"message"`
	Attempt int       `json:"attempt"`
	Serial  int       `json:"serial"`
}

// Ticket returns the ticket of the message's latest offer.
func (m *Message) Ticket() Ticket {
	return Ticket{Message: m.ID, Attempt: m.Attempt, Serial: m.Offer.Serial}
}

// InFlight reports whether the message has been offered and is not yet settled.
func (m *Message) InFlight() bool {
	return !m.Finished && m.Stage != Unknown && m.Offer.Serial != 0
}

// Waiting reports whether the message is queued and has not been offered.
func (m *Message) Waiting() bool { return m.Stage == Queued && !m.InFlight() }

// Reached reports whether the message has come at least as far as stage, or as
// far towards it as its program allows.
func (m *Message) Reached(stage Stage) bool {
	switch stage {
	case Queued:
		return true
	case Accepted:
		return m.Stage == Accepted || m.Reached(Applied)
	case Applied:
		return m.Stage == Applied || m.Stage == Confirmed
	case Confirmed:
		return m.Finished && m.Reached(Applied)
	case Unknown, Dropped:
	}
	return m.Stage == stage
}

// settled is the time by which finished messages are listed.
func (m *Message) settled() time.Time {
	if m.Offer.At.IsZero() {
		return m.Created
	}
	return m.Offer.At
}
