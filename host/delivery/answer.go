package delivery

import (
	"slices"
	"strings"
	"time"

	"muster/board"
	"muster/host/agent"
	"muster/host/keys"
)

// answerPatience bounds the wait for a dialog to be ready for an answer's last key.
const answerPatience = 6 * time.Second

var errOvertaken = &board.Refusal{Code: board.Busy, Message: "other keys reached the dialog first, so nothing was answered"}

// answering is the person's choice on its way. The pointer is moved one option at a
// time, and Enter is pressed only when the screen shows it on the chosen one.
type answering struct {
	choice board.Choice
	done   func(error)
	due    time.Time
	// movedFrom is where the pointer stood at the last arrow key.
	movedFrom int
	// repeated is set once an arrow key has seemed to be ignored. It may only be late.
	repeated bool
}

// Answer gives the person's choice to the dialog that it names, and to no other.
// It calls done once, when the last key is on its way or nothing will be.
func (m *Machine) Answer(now time.Time, choice board.Choice, done func(error)) {
	defer m.step(now)()
	a := &m.asking
	err := a.open.Check(choice)
	if err == nil && choice.Option == 0 && !m.hasAdapter() { // what Escape does is not known
		choice.Option = slices.IndexFunc(a.open.Options, func(o board.Option) bool { return o.Denies }) + 1
		if choice.Option == 0 {
			err = board.Refuse(board.Invalid, "muster cannot tell which option says no; name one")
		}
	}
	switch {
	case err != nil:
		done(err)
	case a.spent:
		done(board.ErrDialogGone)
	case m.answering != nil:
		done(errOvertaken)
	default:
		m.answering = &answering{choice: choice, done: done, due: now.Add(answerPatience)}
		m.readDialog()
	}
}

func (m *Machine) answerDueAt() time.Time {
	if m.answering == nil {
		return time.Time{}
	}
	return m.answering.due
}

func (m *Machine) answerOverdue() {
	m.endAnswer(board.Refuse(board.Busy, "the dialog does not respond to keys, so nothing was answered"))
}

func (m *Machine) endAnswer(err error) {
	if answer := m.answering; answer != nil {
		m.answering = nil
		answer.done(err)
	}
}

// advanceAnswer is given a reading of the dialog that the answer names.
func (m *Machine) advanceAnswer(seen agent.Dialog) {
	answer := m.answering
	if answer == nil {
		return
	}
	unmoved := answer.movedFrom == seen.Selected
	switch {
	case m.flight != nil && !m.flight.written:
	case !m.readAfter(m.listensAt()):
	case unmoved && !m.readAfter(m.asking.keyed.Add(m.Timing.atOnce())):
	case (answer.movedFrom == 0 || answer.repeated) && !m.keysTaken():
	case answer.choice.Option == 0:
		m.conclude(keys.Escape, "Escape")
	case answer.choice.Option == seen.Selected && !seen.FieldShut:
		m.conclude(keys.Enter, "Enter")
	default:
		answer.movedFrom, answer.repeated = seen.Selected, answer.repeated || unmoved
		m.noteKey(false)
		m.onKey(keys.Piece{Kind: keys.Other}, true)
		m.port.Press("", seen.Toward(answer.choice.Option))
	}
}

// listensAt is when the dialog takes keys. Claude Code ignores them for a moment after one has
// opened, lest they were meant for its input box, and for longer as it starts.
func (m *Machine) listensAt() time.Time {
	if m.observed.activity == board.ActivityGreeting {
		return m.asking.opened.Add(m.Timing.steady())
	}
	return m.asking.opened.Add(m.Timing.Settle)
}

// conclude presses the last key, which counts as the person's own. So a denial
// pauses the queue as one at the keyboard does.
func (m *Machine) conclude(kind keys.Kind, key string) {
	a, choice := &m.asking, m.answering.choice
	option, written := a.open.Chosen(choice), ""
	if option.Writes {
		written, choice.Text = agent.Clean(strings.TrimSpace(choice.Text)), ""
	}
	m.record(board.Record{Kind: board.RecordAnswered, Chosen: option.Label, Text: choice.Text})
	m.turn.refused = m.turn.refused || option.Denies && m.inDialog()
	m.onKey(keys.Piece{Kind: kind}, true)
	m.port.Press(written, key)
	m.endAnswer(nil)

	shown := a.shown
	m.forgetDialog()
	a.since, a.shown = m.now, shown
	m.noteKey(true)
}
