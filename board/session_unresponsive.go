package board

// Probed says whether a session's host answers. One that has been suspended, or
// that hangs, still has its lock and its socket, and so cannot be told by those.
type Probed struct {
	Session SessionID
	Answers bool
}

func (Probed) Kind() Kind { return "probed" }

func (c Probed) apply(tx *tx) error {
	v, err := tx.session(c.Session)
	if err != nil || !v.Session.Hosted() || v.Session.Unresponsive == !c.Answers {
		return err
	}
	v.Session.Unresponsive = !c.Answers
	if c.Answers {
		tx.log(Event{Detail: "its host answers again"})
	} else {
		tx.log(Event{Detail: hostDoesNotAnswer})
	}
	return nil
}

const hostDoesNotAnswer = "its host does not answer"
