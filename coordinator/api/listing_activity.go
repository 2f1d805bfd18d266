package api

import (
	"time"

	"muster/board"
)

// Activity is what has happened in a view, as its agent reported it. Scripts depend on these names.
type Activity struct {
	Entries []Entry `json:"entries"`
	Usage   Usage   `json:"usage"`
	// Partial is set if its beginning was too far back to be read.
	Partial bool `json:"partial,omitempty"`
	// Recorded is false if the agent keeps no record that muster can read. The
	// entries are then the messages that it was sent, and its last reply.
	Recorded bool `json:"recorded"`
	// Files are those that it changed, and References the issues and pull
	// requests that were named, each with the latest last.
	Files      []string      `json:"files"`
	References []string      `json:"references"`
	Events     []board.Event `json:"events"`
	// Diagnostics say what is wrong with the session, if anything is.
	Diagnostics []string `json:"diagnostics"`
}

// MaxActivityEvents is how many of a view's latest events its activity has.
const MaxActivityEvents = 200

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

// Usage counts tokens. Input does not include Cached.
type Usage struct {
	Input  int64 `json:"input"`
	Cached int64 `json:"cached"`
	Output int64 `json:"output"`
}

// Conversation is one that could be adopted. Scripts depend on these names.
type Conversation struct {
	Agent string `json:"agent"`
	board.Conversation
	Dir string `json:"dir"`
	// Title is its first prompt, on one line.
	Title string    `json:"title"`
	At    time.Time `json:"at"`
}
