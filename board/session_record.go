package board

import "time"

// Record is one entry in a host's journal: something that it did or observed.
type Record struct {
	// Seq numbers a journal's records from 1. Progress is not journalled and has none.
	Seq  int64      `json:"seq,omitempty"`
	Kind RecordKind `json:"kind"`
	At   time.Time  `json:"at"`

	// Each kind uses only the fields that its comment names.
	Ticket       Ticket         `json:"ticket,omitzero"`
	Mark         TranscriptMark `json:"mark,omitzero"`
	Final        bool           `json:"final,omitempty"`
	Text         string         `json:"text,omitempty"`
	Status       Status         `json:"status,omitzero"`
	Conversation Conversation   `json:"conversation,omitzero"`
	Left         Left           `json:"left,omitzero"`
	Failure      Failure        `json:"failure,omitzero"`
	Ending       Ending         `json:"ending,omitempty"`
	Reach        Reach          `json:"reach,omitzero"`
	Dialog       Dialog         `json:"dialog,omitzero"`
	Chosen       string         `json:"chosen,omitempty"`
	Host         Process        `json:"host,omitzero"`
	Agent        Process        `json:"agent,omitzero"`
}

// RecordKind says what a record is about. Readers skip kinds they do not know.
type RecordKind string

// What became of an offer. Each has a Ticket.
const (
	RecordDeclined  RecordKind = "declined"  // the input was not open, or the offer never came
	RecordRejected  RecordKind = "rejected"  // the program cannot take this text; Text says why
	RecordAccepted  RecordKind = "accepted"  // Mark
	RecordApplied   RecordKind = "applied"   // Final, if no receipt can be expected
	RecordConfirmed RecordKind = "confirmed" // Final, if the turn that it began is already over
	RecordUnknown   RecordKind = "unknown"   // Text says why
)

// What the session did.
const (
	RecordStarted      RecordKind = "started"      // Host, Agent
	RecordStatus       RecordKind = "status"       // Status
	RecordProgress     RecordKind = "progress"     // Text
	RecordConversation RecordKind = "conversation" // Conversation
	RecordLeft         RecordKind = "left"         // Left
	RecordReply        RecordKind = "reply"        // Text
	RecordTurnEnded    RecordKind = "turn_ended"   // Failure, if it failed
	RecordPrompted     RecordKind = "prompted"     // the person submitted a prompt, At
	RecordTyped        RecordKind = "typed"        // the Text of that prompt, if the agent gives it
	RecordInterrupted  RecordKind = "interrupted"  // the person interrupted, At
	RecordDenied       RecordKind = "denied"       // Reach
	RecordDialog       RecordKind = "dialog"       // Dialog, unless it has closed
	RecordAnswered     RecordKind = "answered"     // the person has Chosen an option, with a Text that is to follow
	RecordSpared       RecordKind = "spared"       // it has refused an order to dismiss it
	RecordExited       RecordKind = "exited"       // Ending, Text
)

// Process identifies a process even after its pid has been reused.
type Process struct {
	PID int `json:"pid"`
	// Start is the system's own stamp of when the process began.
	Start string `json:"start"`
}
