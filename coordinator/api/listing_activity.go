package api

import (
	"time"

	"muster/board"
)

// Activity is what has happened in a view, as its agent reported it. Scripts depend on these names.
type Activity struct {
	Entries []board.Entry `json:"entries"`
	Usage   board.Usage   `json:"usage"`
	// Partial is set if its beginning was too far back to be read.
	Partial bool `json:"partial,omitempty"`
	// Recorded is false if the agent keeps no record that muster can read. The
	// entries are then the messages that it was sent, and its replies.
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

// Conversation is one that could be adopted. Scripts depend on these names.
type Conversation struct {
	Agent string `json:"agent"`
	board.Conversation
	Dir string `json:"dir"`
	// Title is its first prompt, on one line.
	Title string    `json:"title"`
	At    time.Time `json:"at"`
}
