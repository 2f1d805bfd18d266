package board

import "slices"

// Exchange ties a message to the reply that it gets. It begins when a host accepts the message,
// which it does only between turns, and lasts through the turns in which muster says "continue".
type Exchange struct {
	Message MessageID `json:"message"`
	// Cut is how its last turn was cut off, while that may yet be carried on.
	Cut PassageKind `json:"cut,omitempty"`
}

// Answered reports whether a message has had all the turns that it is to get.
func (v *View) Answered(m *Message) bool {
	return m.Finished && m.Reached(Applied) && v.Exchange.Message != m.ID
}

func (tx *tx) beginExchange(v *View, m *Message) {
	if m.Purpose == PurposeContinue {
		v.Exchange.Cut = ""
		return
	}
	tx.endExchange(v)
	v.Exchange.Message = m.ID
}

// keepReply comes before the view has the reply. A hook and the transcript may both give it.
func (tx *tx) keepReply(v *View, text string) {
	if text != v.Reply || v.Exchange.Message != 0 && !v.Session.InTurn() {
		tx.keep(Passage{View: v.ID, Kind: PassageReply, Message: v.Exchange.Message, Text: text})
	}
}

// endTurnOfExchange comes after [tx.endTurn].
func (tx *tx) endTurnOfExchange(v *View) {
	switch {
	case v.Session.Interrupted && v.Reply == "":
		v.cutExchange(PassageInterrupted)
	case v.Failure.Kind != "":
		v.cutExchange(PassageFailed)
	default:
		v.Exchange = Exchange{}
	}
}

func (v *View) cutExchange(how PassageKind) {
	if v.Exchange.Message != 0 {
		v.Exchange.Cut = how
	}
}

// settleExchange ends one that was cut off, once nothing is going to carry it on.
func (tx *tx) settleExchange(v *View) {
	continues := func(id MessageID) bool { return tx.state.messages[id].Purpose == PurposeContinue }
	if v.Exchange.Cut != "" && !slices.ContainsFunc(tx.state.queues[v.ID], continues) {
		tx.endExchange(v)
	}
}

func (tx *tx) endExchange(v *View) {
	if e := v.Exchange; e.Cut != "" {
		why := map[PassageKind]string{PassageFailed: v.Failure.Message, PassageEnded: v.Session.EndNote}
		tx.keep(Passage{View: v.ID, Kind: e.Cut, Message: e.Message, Text: why[e.Cut]})
	}
	v.Exchange = Exchange{}
}
