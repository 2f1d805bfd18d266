package board

import "cmp"

// Observe takes in records from a session's journal. One that has been taken
// in before, or that would leave a gap, is skipped.
//
// Under a verdict the facts are still recorded, so that the view is truthful
// when it is reopened, but they start nothing and their events are marked as fenced.
type Observe struct {
	Session SessionID
	Records []Record
}

func (Observe) Kind() Kind { return "observe" }

func (c Observe) apply(tx *tx) error {
	v, err := tx.session(c.Session)
	if err != nil {
		return err
	}
	for _, r := range c.Records {
		switch {
		case r.Kind == RecordProgress:
			observeProgress(v, Summarize(r.Text))
		case r.Seq == v.Session.Cursor+1:
			v.Session.Cursor = r.Seq
			tx.observe(v, r)
		}
	}
	return nil
}

// observeProgress closes a retry episode when a turn moves from one step to
// another. A first step proves nothing: it may be named before the provider answers.
func observeProgress(v *View, step string) {
	last := v.Session.Progress
	v.Session.Progress = step
	if last != "" && step != last && v.Session.InTurn() && v.Failure.Kind == "" {
		v.Recovery.Retries, v.Recovery.LimitWaits = 0, 0
	}
}

func (tx *tx) observe(v *View, r Record) {
	s := &v.Session
	event := Event{Kind: Kind(r.Kind), Source: SourceAgent}
	v.noteForking(r.At)
	switch r.Kind {
	case RecordStarted:
		s.HostPID, s.AgentPID = r.Host.PID, r.Agent.PID
		if s.Life == Launching {
			s.Life = Live
		}
	case RecordStatus:
		changed := r.Status.Activity != s.Status.Activity || describe(r.Status) != describe(s.Status) && needsAttention(r.Status)
		tx.observeStatus(v, r)
		if changed {
			event.Detail = describe(r.Status)
			tx.logFenced(v, event)
		}
		return
	case RecordConversation:
		v.leaveConversation(r.Conversation)
		v.Forks = v.Forks && r.Conversation.ID == v.Conversation.ID
		v.Conversation, event.Detail = r.Conversation, r.Conversation.ID
	case RecordLeft:
		v.Left = v.Left.With(r.Left)
		return
	case RecordReply:
		reply := Tail(r.Text, MaxReplyBytes)
		tx.keepReply(v, reply)
		v.Reply = reply
		v.noteReferences(v.Reply)
		return
	case RecordDenied:
		tx.noteDenial(v, r.Reach)
		return
	case RecordDialog:
		if s.Dialog = nil; r.Dialog.ID != "" {
			s.Dialog = new(r.Dialog.Bounded())
		}
		return
	case RecordAnswered:
		tx.observeAnswer(v, r)
		return
	case RecordTurnEnded:
		event.Detail = string(r.Failure.Kind)
		tx.logFenced(v, event)
		tx.endTurn(v, r.Failure)
		tx.endTurnOfExchange(v)
		v.noteTurnEnd(tx.Now)
		return
	case RecordPrompted:
		if Later(r.At, v.VerdictAt, tx.Now) {
			tx.liftVerdict(v)
		}
		if Later(r.At, s.InterruptAt, tx.Now) {
			s.InterruptAt = never
		}
		tx.takeOver(v)
		tx.settleExchange(v)
		tx.voidReport(v, r.At)
		event.Source = SourceUser
		tx.logFenced(v, event)
		return
	case RecordTyped:
		tx.noteTyped(v, r.Text)
		tx.keep(Passage{View: v.ID, Kind: PassagePrompt, Text: r.Text})
		return
	case RecordInterrupted:
		event.Source, s.Prompt = SourceUser, 0
		if s.InTurn() && s.InterruptAt.IsZero() {
			s.InterruptAt = r.At // some agents end such a turn with an error
		}
		tx.pause(v, r.At, PausedByInterrupt)
	case RecordSpared:
		s.Dismissed = false
	case RecordExited:
		if s.Running() {
			s.Life, s.Ending, s.EndNote = Stopping, r.Ending, Summarize(r.Text)
		}
		s.AgentPID, s.Dialog = 0, nil
		event.Detail = cmp.Or(s.EndNote, string(s.Ending))
		tx.logFenced(v, event)
		return
	case RecordDeclined, RecordRejected, RecordAccepted, RecordApplied, RecordConfirmed, RecordUnknown:
		tx.observeDelivery(v, r)
		return
	default:
		return
	}
	tx.log(event)
}

// logFenced logs something that would have changed what the view shows, but
// for a verdict.
func (tx *tx) logFenced(v *View, event Event) {
	if v.Verdict != "" {
		event.Refused = ManualFence
	}
	tx.log(event)
}

func needsAttention(status Status) bool {
	return status.Stalled || status.Unclear != "" || status.Dialog != ""
}

func describe(status Status) string {
	switch {
	case status.Unclear != "":
		return string(ReasonUnclear)
	case status.Stalled:
		return string(ReasonStalled)
	case status.Dialog != "":
		return string(status.Activity) + ": " + string(status.Dialog)
	}
	return string(status.Activity)
}

func (tx *tx) observeStatus(v *View, r Record) {
	s := &v.Session
	old, wasInTurn := s.Status, s.InTurn()
	s.Status = r.Status
	s.Status.Detail, s.Status.Background = Summarize(r.Status.Detail), Summarize(r.Status.Background)
	if s.InTurn() && !wasInTurn {
		v.Failure, v.Reply = Failure{}, ""
	}
	if s.Status.Attached {
		v.Unread = false
	}
	if !s.InTurn() {
		s.Progress = ""
	}
	if s.Status.Input == InputOpen {
		s.ReleaseAt = never
	}
	if old.Activity != s.Status.Activity && v.Verdict == "" {
		v.Since = r.At
	}
	if old.Attached && !s.Status.Attached || old.Background != "" && s.Status.Background == "" {
		s.ParkAt = r.At // the idle time starts afresh
	}
	if old.Input != InputOpen && s.Status.Input == InputOpen {
		tx.parkSurplus()
	}
}

// observeDelivery follows a message through the host's account of its offer.
func (tx *tx) observeDelivery(v *View, r Record) {
	m := tx.state.anyMessage(r.Ticket.Message)
	if m == nil || m.View != v.ID {
		return
	}
	// Of all that a host can say, only a receipt settles an unknown message, and
	// only a doubt reopens one that ended without a receipt.
	if m.Finished && (m.Stage != Applied || r.Kind != RecordUnknown) || m.Stage == Unknown && r.Kind != RecordConfirmed {
		return
	}
	// A late receipt for an earlier attempt still shows that the text arrived.
	lateReceipt := r.Kind == RecordConfirmed && m.Waiting() && r.Ticket.Attempt < m.Attempt
	if current := m.Ticket() == r.Ticket && m.Offer.Instance == v.Session.Instance; !current && !lateReceipt {
		return
	}
	tx.log(Event{Kind: Kind(r.Kind), Source: SourceSystem, Message: m.ID, Detail: Summarize(r.Text)})
	switch r.Kind {
	case RecordDeclined:
		tx.withdraw(m)
	case RecordRejected:
		tx.update(m, func(m *Message) { m.Offer, m.Paused, m.Cause, m.Note = Offer{}, true, "", r.Text })
	case RecordAccepted:
		tx.update(m, func(m *Message) { m.Stage, m.Mark = Accepted, r.Mark; m.unpause() })
		tx.beginExchange(v, m)
	case RecordApplied:
		tx.update(m, func(m *Message) { m.Stage, m.Finished = Applied, r.Final })
	case RecordConfirmed:
		tx.confirm(m)
		if !r.Final {
			v.Session.Prompt = m.ID
		}
	case RecordUnknown:
		tx.doubt(m, r.Text)
	default: // no other record is about an offer
	}
}

// withdraw takes back an offer that the host never accepted.
func (tx *tx) withdraw(m *Message) {
	tx.update(m, func(m *Message) { m.Offer = Offer{} })
	if m.Paused && m.Purpose == PurposeContinue {
		tx.drop(m, m.Note)
	}
}

func (tx *tx) confirm(m *Message) {
	tx.update(m, func(m *Message) { m.Stage, m.Finished = Confirmed, true; m.unpause() })
}

func (tx *tx) doubt(m *Message, why string) {
	tx.update(m, func(m *Message) { m.Stage, m.Finished, m.Note = Unknown, false, why })
}
