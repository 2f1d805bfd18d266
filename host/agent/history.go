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
	Entries []board.Entry `json:"entries"`
	Usage   board.Usage   `json:"usage"`
	// Partial is set if its beginning was too far back to be read.
	Partial bool `json:"partial,omitempty"`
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
