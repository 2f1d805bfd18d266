package board

import (
	"cmp"
	"slices"
	"time"
	"unicode/utf8"
)

// Send queues a message. From the person, it also lifts a verdict.
type Send struct {
	View ViewID `json:"view"`
	Text string `json:"text"`
	// Key makes the same send again the same message.
	Key string `json:"key,omitempty"`
	// Now goes to the front of the queue and interrupts the running turn.
	Now     bool `json:"now,omitempty"`
	Command bool `json:"command,omitempty"`
	// Attach has the paths of files to go with it. The coordinator copies them, and fills in Files.
	Attach []string `json:"attach,omitempty"`
	Files  []File   `json:"-"`
}

// Edit replaces the text of a waiting message.
type Edit struct {
	Message MessageID `json:"message"`
	Text    string    `json:"text"`
}

// Move puts a waiting message at a position in its queue, counted from 1.
type Move struct {
	Message  MessageID `json:"message"`
	Position int       `json:"position"`
}

// Drop gives up a waiting or unknown message. Its text is kept.
type Drop struct {
	Message MessageID `json:"message"`
}

// Resend queues an unknown message again, at the risk of a second copy.
type Resend struct {
	Message MessageID `json:"message"`
}

// Release unpauses a view's messages and declares that it has no draft.
type Release struct {
	View ViewID `json:"view"`
}

var errLongKey = Refuse(TooLarge, "a message's key can have at most %d bytes", MaxKeyBytes)

func (Send) Kind() Kind    { return "send" }
func (Edit) Kind() Kind    { return "edit" }
func (Move) Kind() Kind    { return "move" }
func (Drop) Kind() Kind    { return "drop" }
func (Resend) Kind() Kind  { return "resend" }
func (Release) Kind() Kind { return "release" }

func (c Send) apply(tx *tx) error {
	if first := tx.state.keyed(c.View, c.Key); first != nil { // a repeat comes before every guard
		tx.Result = Result{View: c.View, Message: first.ID, OtherText: first.Text != c.Text || !sameFiles(first.Files, c.Files)}
		return nil
	}
	v, err := tx.view(c.View)
	if err != nil {
		return err
	}
	if err := tx.state.TakesInput(v); err != nil {
		return err
	}
	if len(c.Key) > MaxKeyBytes {
		return errLongKey
	}
	if err := cmp.Or(CheckMessage(c.Text, len(c.Files)), tx.roomForText(v, c.Text, 0), tx.roomForFiles(v, c.Files), tx.roomToWake(v)); err != nil {
		return err
	}
	if tx.Source == SourceUser {
		tx.liftVerdict(v)
		tx.takeOver(v)
	}
	m := &Message{Author: tx.Source, Text: c.Text, Files: c.Files, Key: c.Key, Command: c.Command, Urgent: c.Now}
	tx.enqueue(v, m)
	v.noteReferences(c.Text)
	tx.Result.Message = m.ID
	tx.log(Event{Kind: c.Kind(), Message: m.ID})
	return nil
}

func (s *State) keyed(view ViewID, key string) *Message {
	if key == "" {
		return nil
	}
	s.Need(Want{FinishedOf: view})
	for _, id := range slices.Concat(s.queues[view], s.finished[view]) {
		if m := s.messages[id]; m.Key == key {
			return m
		}
	}
	return nil
}

// CheckText refuses a text that cannot be a message.
func CheckText(text string) error {
	switch {
	case len(text) > MaxMessageBytes:
		return Refuse(TooLarge, "the text is longer than the limit of %d MiB", MaxMessageBytes>>20)
	case blank(text):
		return Refuse(Invalid, "the text is empty")
	case !utf8.ValidString(text):
		return Refuse(Invalid, "the text is not valid UTF-8")
	}
	return nil
}

// roomForText checks a text that is to join a queue, or to replace a message in it.
func (tx *tx) roomForText(v *View, text string, replaces MessageID) error {
	count, bytes := 1, len(text)
	for _, m := range tx.state.Queue(v.ID) {
		if m.ID != replaces {
			count, bytes = count+1, bytes+len(m.Text)
		}
	}
	if count > MaxQueueLength || bytes > MaxQueueBytes {
		return Refuse(TooLarge, "%s's queue is full: the limit is %d messages or %d MiB", v.Name, MaxQueueLength, MaxQueueBytes>>20)
	}
	return nil
}

// enqueue adds a new message: last, or first if it is urgent or muster's own.
// Urgent messages keep their order among themselves.
func (tx *tx) enqueue(v *View, m *Message) {
	m.ID, m.View, m.Created = tx.state.lastMessage+1, v.ID, tx.Now
	m.Stage, m.Attempt = Queued, 1
	queue := tx.state.Queue(v.ID)
	if len(queue) > 0 {
		m.Rank = queue[len(queue)-1].Rank + 1
	}
	tx.putMessage(m)
	tx.keepPrompt(m, false)
	if m.Urgent || m.Purpose == PurposeContinue {
		ahead := 0
		for i, other := range queue {
			if other.Urgent && other.Waiting() {
				ahead = i + 1
			}
		}
		tx.place(m, ahead)
	}
}

// place moves a message to an index of its queue, but never ahead of one that
// has been offered.
func (tx *tx) place(m *Message, index int) {
	queue := slices.DeleteFunc(tx.state.Queue(m.View), func(other *Message) bool { return other.ID == m.ID })
	offered := slices.IndexFunc(queue, func(other *Message) bool { return !other.Waiting() })
	index = min(max(index, offered+1), len(queue))
	if index == 0 && len(queue) > 0 {
		tx.update(m, func(m *Message) { m.Rank = queue[0].Rank - 1 })
		return
	}
	rank := m.Rank
	if index > 0 {
		rank = queue[index-1].Rank + 1
	}
	for _, next := range slices.Insert(queue[index:], 0, m) {
		if next != m && next.Rank >= rank {
			break
		}
		tx.update(next, func(m *Message) { m.Rank = rank })
		rank++
	}
}

// waiting opens a message that may still be changed.
func (tx *tx) waiting(id MessageID) (*View, *Message, error) {
	v, m, err := tx.message(id)
	if err == nil {
		err = m.mayChange()
	}
	if err == nil && m.Stage == Unknown {
		err = Refuse(Invalid, "%s may already have arrived; resend or drop it", id)
	}
	return v, m, err
}

func (m *Message) mayChange() error {
	switch {
	case m.InFlight():
		return Refuse(Busy, "%s is being delivered", m.ID)
	case m.Finished:
		return Refuse(Invalid, "%s is already %s", m.ID, m.Stage)
	}
	return nil
}

func (c Edit) apply(tx *tx) error {
	v, m, err := tx.waiting(c.Message)
	if err != nil {
		return err
	}
	if m.Purpose == PurposeBrief {
		return Refuse(Invalid, "a Run's brief cannot be changed; send a follow-up instead")
	}
	if err := cmp.Or(CheckMessage(c.Text, len(m.Files)), tx.roomForText(v, c.Text, m.ID)); err != nil {
		return err
	}
	tx.update(m, func(m *Message) {
		m.Text, m.Author, m.Purpose = c.Text, tx.Source, ""
		m.Command = m.Command && LooksLikeCommand(c.Text)
	})
	tx.keepPrompt(tx.state.messages[m.ID], m.Purpose == "")
	tx.log(Event{Message: m.ID})
	return nil
}

func (c Move) apply(tx *tx) error {
	_, m, err := tx.waiting(c.Message)
	if err != nil {
		return err
	}
	if c.Position < 1 {
		return Refuse(Invalid, "positions in a queue start at 1")
	}
	tx.place(m, c.Position-1)
	tx.log(Event{Message: m.ID})
	return nil
}

func (c Drop) apply(tx *tx) error {
	_, m, err := tx.message(c.Message)
	if err != nil {
		return err
	}
	if err := m.mayChange(); err != nil {
		return err
	}
	tx.dropFor(m, DroppedOnRequest)
	tx.log(Event{Message: m.ID})
	return nil
}

func (tx *tx) drop(m *Message, why string) {
	tx.update(m, func(m *Message) { m.Stage, m.Finished, m.Paused, m.Cause, m.Note = Dropped, true, false, "", why })
}

func (tx *tx) dropFor(m *Message, cause MessageCause) {
	tx.drop(m, cause.note())
	tx.update(m, func(m *Message) { m.Cause = cause })
}

func (m *Message) unpause() { m.Paused, m.Cause, m.Note = false, "", "" }

func (c Resend) apply(tx *tx) error {
	v, m, err := tx.message(c.Message)
	if err != nil {
		return err
	}
	if err := cmp.Or(tx.needsReopening(v), tx.roomToWake(v)); err != nil {
		return err
	}
	if m.Stage != Unknown {
		return Refuse(Invalid, "%s is %s; only an unknown message can be resent", m.ID, m.Stage)
	}
	tx.update(m, func(m *Message) {
		m.Stage, m.Attempt, m.Offer, m.Mark = Queued, m.Attempt+1, Offer{}, TranscriptMark{}
		m.unpause()
	})
	behind := 0 // those that were resent keep their order
	for i, other := range slices.DeleteFunc(tx.state.Queue(v.ID), func(other *Message) bool { return other.ID == m.ID }) {
		if other.Attempt > 1 && other.ID < m.ID && !other.Paused {
			behind = i + 1
		}
	}
	tx.place(m, behind)
	v.Recovery = Recovery{}
	tx.log(Event{Message: m.ID})
	return nil
}

func (c Release) apply(tx *tx) error {
	v, err := tx.view(c.View)
	if err != nil {
		return err
	}
	if err := cmp.Or(tx.needsReopening(v), tx.roomToWake(v)); err != nil {
		return err
	}
	// An interrupt both pauses the queue and may put the prompt back in the
	// box. Unpausing must not send the next message into that.
	unpaused := false
	for _, m := range tx.state.Queue(v.ID) {
		if m.Paused {
			unpaused = true
			tx.update(m, (*Message).unpause)
		}
	}
	v.Recovery.Restarts = 0
	if v.Session.Running() {
		v.Session.ReleaseAt = tx.Now
		tx.instruct(v, Order{Kind: OrderRelease, At: tx.Now, Force: !unpaused})
	}
	tx.log(Event{})
	return nil
}

// pause holds back the messages that were queued at a moment, and cancels
// muster's own. One that has been offered may still be accepted.
func (tx *tx) pause(v *View, moment time.Time, why MessageCause) {
	tx.cancelContinue(v, why.note())
	for _, m := range tx.state.Queue(v.ID) {
		if m.Stage == Queued && !m.Paused && (!Later(m.Created, moment, tx.Now) || moment.Equal(tx.Now)) {
			tx.update(m, func(m *Message) { m.Paused, m.Urgent, m.Cause, m.Note = true, false, why, why.note() })
		}
	}
}
