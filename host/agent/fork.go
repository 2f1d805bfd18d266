package agent

import (
	"fmt"

	"muster/board"
)

// forkable refuses a fork of a conversation that the agent has not stored.
func (read promptReader) forkable(l Launch) error {
	if l.Fork && !read.stored(l.Conversation.Transcript) {
		return nothingToFork(l)
	}
	return nil
}

func nothingToFork(l Launch) error {
	return fmt.Errorf("there is nothing to fork: %s has no record of the conversation %s", l.Program.Agent, l.Conversation.ID)
}

// pendingFork is a copy that the agent will store only with its first prompt.
// Until then the session goes by the original, so that it is forked again if it
// has to be restarted. The zero value is no fork.
type pendingFork struct {
	original board.Conversation
	prompts  promptReader
}

// name is the conversation to report, given the one that the agent is in.
func (f *pendingFork) name(current board.Conversation) board.Conversation {
	if f.prompts != nil && !f.prompts.stored(current.Transcript) {
		return f.original
	}
	*f = pendingFork{}
	return current
}
