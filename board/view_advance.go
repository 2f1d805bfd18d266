package board

import (
	"slices"
	"time"
)

// Tick tells a view that its [State.Deadline] has come.
type Tick struct{ View ViewID }

func (Tick) Kind() Kind { return "tick" }

func (c Tick) apply(tx *tx) error {
	_, err := tx.view(c.View)
	return err
}

// step is something that a view will do by itself once its time has come.
type step struct {
	at time.Time
	do func(*tx, *View)
}

// advance takes the steps that are due. Each one changes the facts that made
// it due, so none is taken twice.
func (tx *tx) advance(v *View) {
	tx.noteHold(v)
	tx.settleExchange(v)
	for {
		steps := tx.state.steps(v, tx.Policy)
		due := slices.IndexFunc(steps, func(s step) bool { return !s.at.After(tx.Now) })
		if due < 0 {
			return
		}
		steps[due].do(tx, v)
	}
}

// Deadline returns when a view next needs a [Tick], or zero if it never does.
func (s *State) Deadline(v *View, policy Policy) time.Time {
	deadline := never
	for _, step := range s.steps(v, policy) {
		if step.at.IsZero() {
			step.at = v.Created
		}
		if deadline.IsZero() || step.at.Before(deadline) {
			deadline = step.at
		}
	}
	return deadline
}

// steps lists what a view is waiting to do. A verdict needs no check here: it
// paused every message, and none can be added or released until it is lifted.
func (s *State) steps(v *View, policy Policy) []step {
	session, head := v.Session, s.head(v.ID)
	switch {
	case head != nil && head.Plans && v.mayBeginPlanning():
		return []step{{never, (*tx).beginPlanning}}
	case session.Life == Over && session.Again:
		return []step{{never, (*tx).launch}}
	case session.Life == Over && head != nil && head.Waiting() && v.Program.Resumes:
		return []step{{latest(v.Recovery.RestartAt, head.NotBefore), (*tx).launch}}
	case session.Life != Live || head != nil && head.Waiting() && (s.beingMerged(v) || s.beingPushed(v)):
		return nil
	case head == nil && session.Dismissed: // the order may have been lost with a coordinator
		return []step{{session.ParkAt.Add(policy.OfferTimeout), func(_ *tx, v *View) { v.Session.Dismissed = false }}}
	case head == nil && policy.ParkAfter > 0 && s.mayPark(v):
		return []step{{latest(v.Since, session.ParkAt).Add(policy.ParkAfter), (*tx).park}}
	case head == nil || head.Stage != Queued:
		return nil
	case head.InFlight():
		return []step{{head.Offer.At.Add(policy.OfferTimeout), (*tx).query}}
	case session.Status.Input == InputOpen && !head.Plans:
		return []step{{head.NotBefore, (*tx).offer}}
	case head.Urgent && session.Status.Activity == ActivityWorking && session.InterruptAt.IsZero():
		return []step{{never, (*tx).interrupt}}
	case !session.HeldSince.IsZero() && !session.HeldLong:
		return []step{{session.HeldSince.Add(policy.DraftPatience), func(_ *tx, v *View) { v.Session.HeldLong = true }}}
	}
	return nil
}

// offer stores the intent to deliver the head of the queue.
func (tx *tx) offer(v *View) {
	head := tx.state.head(v.ID)
	v.Session.Offers++
	v.Session.InterruptAt = never
	tx.update(head, func(m *Message) {
		m.Offer = Offer{Instance: v.Session.Instance, Serial: v.Session.Offers, At: tx.Now}
	})
	head = tx.state.messages[head.ID]
	if head.Purpose == "" {
		tx.voidReport(v, tx.Now)
	}
	tx.instruct(v, Order{Kind: OrderOffer, Ticket: head.Ticket(), Text: head.Typed(), Command: head.Command, Images: head.images()})
}

// query asks the host what became of an offer, which is never repeated blind.
func (tx *tx) query(v *View) {
	head := tx.state.head(v.ID)
	tx.update(head, func(m *Message) { m.Offer.At = tx.Now })
	tx.instruct(v, Order{Kind: OrderQuery, Ticket: head.Ticket()})
}

// noteHold times how long a draft or menu that nobody is looking at has held
// a message.
func (tx *tx) noteHold(v *View) {
	s, head := &v.Session, tx.state.head(v.ID)
	blocked := s.Status.Input == InputDraft || s.Status.Input == InputMenu
	switch held := blocked && s.Life == Live && !s.Status.Attached && head != nil && head.Waiting(); {
	case !held:
		s.HeldSince, s.HeldLong = never, false
	case s.HeldSince.IsZero():
		s.HeldSince = tx.Now
	}
}
