// Package delivery decides, for one session, what the agent is doing, whether a
// message may be typed, and what became of one that was.
//
// A [Machine] has no clock and does no I/O. The host tells it what happens and
// when, and it acts through a [Port], so the same code runs in the simulation.
//
// Its state has four parts: what the program has shown of itself (activity.go),
// the running turn (turn.go), what may stand in its input (draft.go, look.go), and
// the last message that was accepted (flight.go). The input, in this file, goes by
// all four, and order.go asks it before anything is typed. sources.go and weigh.go
// settle which source of state is believed. dialog.go gives each dialog an id, and
// answer.go types the person's answer into the one that it names.
package delivery

import (
	"time"

	"muster/board"
	"muster/host/agent"
)

// Port is the session, as the machine sees and moves it. No method may call the
// machine back.
type Port interface {
	// Commit makes a record durable, or fails without having added it.
	Commit(board.Record) error
	// Append adds a record that the machine does not wait for.
	Append(board.Record)

	// Look reads the screen.
	Look() Look
	// Dialog reads a dialog off it.
	Dialog(reported agent.State) agent.Dialog
	// JobRunning reports whether a child of the program has the terminal.
	JobRunning() bool
	// Suspended reports whether a signal has stopped the program.
	Suspended() bool
	// Background reports whether a process that the agent started is still running.
	Background() bool
	// Mark is where a transcript ends now.
	Mark(board.Conversation) board.TranscriptMark
	// Stored reports whether the agent has stored a text since a mark.
	Stored(mark board.TranscriptMark, now board.Conversation, text string) bool
	// Recount asks the transcript about a turn.
	Recount(agent.Inquiry) agent.Account
	// Fits says why the program could not take a text whole, if it could not.
	Fits(text string) error

	// Submit begins to hand over a message. [Machine.Written] follows.
	Submit(agent.Input)
	PressEnter()
	// Press pastes a text, if there is one, and presses a key, which is named as in tmux.
	Press(text, key string)
	Interrupt()
	// Continue does what a shell's fg would.
	Continue()
	Stop(board.Ending)
}

// Look is what the screen says about the program and its input.
type Look struct {
	Box agent.Box
	agent.Signs
	// Prompt is the cursor's line up to its end, with the cursor's column. For a
	// program with no known box, the same prompt again means the same input.
	Prompt Prompt
}

// Prompt is the line that the cursor is on.
type Prompt struct {
	Line   string
	Column int
}

// Timing holds the deadlines that the person can set.
type Timing struct {
	// ReceiptTimeout is how long after a write a message becomes unknown.
	ReceiptTimeout time.Duration
	// StartGrace is how long a program may take to report its state before
	// its output is gone by instead.
	StartGrace time.Duration
	// Quiet is the silence that ends a turn, where output is all there is.
	Quiet time.Duration
	// Settle is how long a key may take to show on the screen.
	Settle time.Duration
	// StallAfter is how long a turn may make no progress.
	StallAfter time.Duration
}

// Setup is what a machine knows before its program starts.
type Setup struct {
	Session board.SessionID
	Traits  agent.Traits
	Timing  Timing
	// Plain programs are shells and commands, which never stall.
	Plain        bool
	Conversation board.Conversation
}

// Machine follows one session. It is not safe for concurrent use.
type Machine struct {
	Setup
	port Port
	now  time.Time

	observed  observed
	turn      turn
	draft     draft
	sight     sight
	asking    asking
	answering *answering
	// flight is the last message that was accepted.
	flight *flight
	// typedEarly are the messages typed to a program that may still have been starting.
	typedEarly []*flight
	// serial is the highest offer that has been answered.
	serial     int
	interrupt  interruption
	suspension suspension

	attached, closing bool
	published         board.Status
}

// New returns the machine of a program that starts now.
func New(now time.Time, port Port, setup Setup) *Machine {
	return &Machine{
		Setup: setup, port: port, now: now,
		observed:  observed{activity: board.ActivityStarting, started: now, output: now},
		published: board.Status{Activity: board.ActivityStarting, Input: board.InputStarting},
	}
}

// Status is the session's status as last recorded.
func (m *Machine) Status() board.Status { return m.published }

// Attached says whether any terminal is attached.
func (m *Machine) Attached(now time.Time, attached bool) {
	defer m.step(now)()
	m.attached = attached
	m.weighSoon()
}

// Closing says that the program is ending, and takes no more input.
func (m *Machine) Closing(now time.Time) {
	defer m.step(now)()
	m.closing = true
}

// Tick says that the [Machine.Deadline] has come.
func (m *Machine) Tick(now time.Time) { m.step(now)() }

// Deadline returns when the machine next needs a tick, or zero if it does not.
func (m *Machine) Deadline() time.Time { return m.nextTimer().at }

// timer is something that the machine will do at a time, unless that is zero.
// Doing it moves or clears the time.
type timer struct {
	at time.Time
	do func(*Machine)
}

func (m *Machine) nextTimer() (first timer) {
	if m.closing {
		return first
	}
	for _, t := range [...]timer{
		{m.quietAt(), (*Machine).onQuiet},
		{m.draft.lookAt, (*Machine).look},
		{m.sight.weighAt, (*Machine).weigh},
		{m.asking.readAt, (*Machine).readDialog},
		{m.answerDueAt(), (*Machine).answerOverdue},
		{m.suspension.continueAt, (*Machine).continueProgram},
		{m.enterAgainAt(), (*Machine).enterAgain},
		{m.receiptDueAt(), (*Machine).receiptOverdue},
		{m.turn.expectedBy, (*Machine).turnNeverCame},
		{m.stallAt(), (*Machine).stall},
	} {
		if !t.at.IsZero() && (first.at.IsZero() || t.at.Before(first.at)) {
			first = t
		}
	}
	return first
}

// step begins an event, and returns what ends it: the timers that are due run,
// and a changed status is recorded.
func (m *Machine) step(now time.Time) func() {
	m.now = now
	return m.finish
}

func (m *Machine) finish() {
	for t := m.nextTimer(); !t.at.IsZero() && !t.at.After(m.now); t = m.nextTimer() {
		t.do(m)
	}
	m.interruptIfAsked()
	m.followDialog()
	m.publish()
}

func (m *Machine) publish() {
	o := m.observed
	status := board.Status{
		Activity: o.activity, Dialog: o.dialog, Detail: o.detail, Input: m.inputState(),
		Source: o.decided, Degraded: m.degraded(), Attached: m.attached, Stalled: m.turn.stalled,
		Background: o.background, Unclear: m.sight.unclear,
	}
	if menu := m.sight.menu; status.Input == board.InputMenu && menu.Phase != 0 {
		status.Source, status.Dialog, status.Detail = menu.Source, menu.Dialog, menu.Detail
	}
	m.describeDialog(&status)
	if status != m.published {
		m.published = status
		m.record(board.Record{Kind: board.RecordStatus, Status: status})
	}
}

func (m *Machine) record(r board.Record) {
	if r.At.IsZero() {
		r.At = m.now
	}
	m.port.Append(r)
}

// inputState is open only when nothing at all speaks against typing.
func (m *Machine) inputState() board.InputState {
	switch {
	case m.closing:
		return board.InputClosing
	case m.inDialog():
		return board.InputDialog
	case m.observed.activity == board.ActivityStarting:
		return board.InputStarting
	case m.turn.open:
		return board.InputTurn
	case m.flight.pending():
		return board.InputDelivery
	}
	return m.inputAtRest()
}

func (m *Machine) inDialog() bool {
	return m.observed.activity == board.ActivityBlocked || m.observed.activity == board.ActivityGreeting
}
