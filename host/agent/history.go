package agent

import (
	"time"

	"muster/board"
)

// Historian is an adapter that can read what its program has stored. Its methods
// are called on one that was never started, outside any host.
type Historian interface {
	// History reads a conversation, or its last [MaxHistoryBytes].
	History(board.Conversation) (History, error)
	// Recent lists the latest conversations, newest first, of the agent that
	// would run in env: at most [MaxRecent]. What cannot be read is left out.
	Recent(env []string) []Past
}

// Limits on what is read of an agent's files.
const (
	MaxHistoryBytes = 16 << 20
	MaxRecent       = 50
)

// History is a conversation as the agent recorded it.
type History struct {
	Entries []Entry `json:"entries"`
	Usage   Usage   `json:"usage"`
	// Partial is set if its beginning was too far back to be read.
	Partial bool `json:"partial,omitempty"`
}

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

// Past is a conversation that could be adopted.
type Past struct {
	Agent string `json:"agent"`
	board.Conversation
	Dir string `json:"dir"`
	// Title is its first prompt, on one line.
	Title string    `json:"title"`
	At    time.Time `json:"at"`
}
