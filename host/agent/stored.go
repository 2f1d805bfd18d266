package agent

import "muster/board"

// Stored reports whether the agent has stored a text since it was accepted at
// a mark. The conversation may have moved to another transcript meanwhile, or
// been given its first. An agent that keeps transcripts but has named none has
// stored nothing that a resume could bring back.
func Stored(adapter Adapter, mark board.Mark, now board.Conversation, text string) (found bool, err error) {
	found, err = adapter.Holds(mark.Transcript, mark.Offset, text)
	if !found && now.Transcript != "" && now.Transcript != mark.Transcript {
		return adapter.Holds(now.Transcript, 0, text)
	}
	return found, err
}
