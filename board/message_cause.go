package board

// MessageCause is why a message was paused, or was dropped without being lost. A rule goes by
// this, and never by [Message.Note], which is for people.
type MessageCause string

const (
	PausedByStop      MessageCause = "stopped"
	PausedByEnd       MessageCause = "ended"
	PausedByRunEnd    MessageCause = "run_ended"
	PausedByInterrupt MessageCause = "interrupted"
	PausedByQuestion  MessageCause = "question"
	PausedByFailure   MessageCause = "turn_failed"
	PausedByArchive   MessageCause = "archived"
	PausedByDone      MessageCause = "done"
	PausedByHold      MessageCause = "held"
	DroppedOnRequest  MessageCause = "request"
	DroppedIntoBrief  MessageCause = "in_brief"
)

func (c MessageCause) note() string {
	switch c {
	case PausedByStop:
		return "the session was stopped"
	case PausedByEnd:
		return "the session ended"
	case PausedByRunEnd:
		return "its Run ended; it goes to the Action's next one"
	case PausedByInterrupt:
		return "the turn was interrupted"
	case PausedByQuestion:
		return "the agent asked a question"
	case PausedByFailure:
		return "the turn failed"
	case PausedByArchive:
		return "the view was archived"
	case PausedByDone:
		return "the view was marked done"
	case PausedByHold:
		return "the view was marked held"
	case DroppedOnRequest:
		return "dropped on request"
	case DroppedIntoBrief:
		return "its Run ended; it is in the brief of the Action's next one"
	}
	return ""
}

// endsWithTheSession reports whether a pause was only for want of a session that works, and so
// does not carry over to the next Run.
func (c MessageCause) endsWithTheSession() bool {
	return c == PausedByStop || c == PausedByEnd || c == PausedByRunEnd || c == PausedByFailure
}
