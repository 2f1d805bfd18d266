package board

import "time"

// Entry is one thing that was said or done. Its text may hold anything.
type Entry struct {
	Kind EntryKind `json:"kind"`
	At   time.Time `json:"at,omitzero"`
	Text string    `json:"text"`
	// Ending says how a command or an edit ended, and is empty until it has.
	Ending EntryEnding `json:"ending,omitempty"`
	// Detail is a line about a failure, such as "exit 1".
	Detail string `json:"detail,omitempty"`
}

// Spoken reports whether it is a prompt or a reply, and not the use of a tool.
func (e Entry) Spoken() bool { return e.Kind == EntryPrompt || e.Kind == EntryReply }

// EntryKind says what an entry's text is.
type EntryKind string

const (
	EntryPrompt  EntryKind = "prompt"
	EntryReply   EntryKind = "reply"   // Markdown
	EntryCommand EntryKind = "command" // a shell command
	EntryEdit    EntryKind = "edit"    // the path of a file that was changed
)

// EntryEnding is how a tool's work ended.
type EntryEnding string

const (
	EndedWell  EntryEnding = "ok"
	EndedBadly EntryEnding = "failed"
)
