package delivery

import (
	"strings"
	"time"

	"muster/board"
	"muster/host/agent"
	"muster/internal/crash"
)

// atOnce is how soon one thing must follow another to be clearly its result, as
// work follows a write.
func (t Timing) atOnce() time.Duration { return 4 * t.Settle }

// flight is a message that has been accepted.
type flight struct {
	ticket board.Ticket
	input  agent.Input
	mark   board.TranscriptMark
	sent   time.Time
	// outcome is the last thing that was recorded about it, and when.
	outcome board.Record
	written bool
	// received is set by a receipt, which may overtake the end of the write.
	received bool
	// touched is set once a key has followed it, and turnOver once a turn has.
	touched, turnOver bool
	// followsDoubt is set if the message before it is in doubt, and may yet begin a turn.
	followsDoubt bool
	// enters counts the looks for the text, and enteredOn is the cursor's line at the last Enter.
	enters    int
	enteredOn *Prompt
}

// unconfirmed reports whether a receipt would still tell something.
func (f *flight) unconfirmed() bool { return f.awaitsReceipt() || f.doubted() }

// pending reports whether the message still has the program's input to itself.
func (f *flight) pending() bool { return f != nil && (!f.written || f.awaitsReceipt()) }

func (f *flight) awaitsReceipt() bool {
	return f != nil && (f.outcome.Kind == board.RecordAccepted || f.outcome.Kind == board.RecordApplied && !f.outcome.Final)
}

func (f *flight) doubted() bool { return f != nil && f.outcome.Kind == board.RecordUnknown }

// isEchoedBy does not take the person's own prompt for a short message that it
// happens to contain.
func (f *flight) isEchoedBy(receipt string) bool {
	const distinctive = 24 // bytes
	loose := !f.touched || len(f.input.Text) >= distinctive
	return agent.Echoes(receipt, f.input.Text) && (loose || agent.Echoes(f.input.Text, receipt))
}

// standsAt reports whether a changed prompt line ends as the message does.
func (f *flight) standsAt(prompt Prompt, resting *Prompt) bool {
	if f == nil || resting != nil && *resting == prompt {
		return false
	}
	const enough = 16 // bytes; a longer line may have wrapped
	text := strings.TrimSpace(f.input.Text)
	return strings.HasSuffix(prompt.Line, board.Tail(text[strings.LastIndexByte(text, '\n')+1:], enough))
}

// settle records what has become of the message in flight.
func (m *Machine) settle(r board.Record) {
	r.At, r.Ticket = m.now, m.flight.ticket
	m.flight.outcome = r
	m.record(r)
}

// Written says that [Port.Submit] has finished, or why it could not.
func (m *Machine) Written(now time.Time, err error) {
	defer m.step(now)()
	f := m.flight
	f.written, m.sight.since = true, m.now
	m.weighSoon()
	if err != nil && !f.received {
		m.doubt("it could not be handed over: " + err.Error())
		return
	}
	final := f.input.Command || m.byOutput() && !m.observed.hooked
	crash.At(crash.BeforeApplied)
	m.settle(board.Record{Kind: board.RecordApplied, Final: final && !f.received})
	crash.At(crash.AfterApplied)
	switch {
	case f.received:
		m.confirm()
	case m.byOutput():
		m.workUnreported()
	case final && !m.turn.open:
		m.suspectDraft() // a command may open a menu, or stay in the box
	}
}

// onReceipt takes the program's word that it has a prompt, whoever sent it.
func (m *Machine) onReceipt(text string) {
	f := m.flight
	ours := f.unconfirmed() && f.isEchoedBy(text)
	beginsTurn := ours && !f.turnOver || !ours && !m.draft.submitted.IsZero()
	if beginsTurn {
		m.expectTurn(m.now.Add(m.Timing.ReceiptTimeout))
	}
	m.turn.prompted = m.turn.open
	m.acknowledgeSubmit()
	if !ours {
		m.recordTyped(text)
	}
	m.progress("")
	if ours {
		m.receive()
	}
}

// workIsReceipt is called as a turn begins. Without hooks, work that follows
// muster's write with no key between is all the receipt there will be.
func (m *Machine) workIsReceipt() bool {
	f := m.flight
	if f != nil {
		f.turnOver = false
	}
	unclaimed := f.awaitsReceipt() || f.doubted() && !f.touched
	if !unclaimed || m.observed.hooked || m.byOutput() || f.input.Command {
		return false
	}
	if f.followsDoubt && m.now.Sub(f.outcome.At) > m.Timing.atOnce() {
		return false
	}
	m.receive()
	return true
}

func (m *Machine) receive() {
	m.flight.received = true
	if m.flight.written {
		m.confirm()
	}
}

func (m *Machine) confirm() {
	if m.flight.doubted() && !m.flight.touched {
		m.clearDraft()
	}
	crash.At(crash.BeforeReceipt)
	m.settle(board.Record{Kind: board.RecordConfirmed, Final: !m.turn.open})
	crash.At(crash.AfterReceipt)
}

func (m *Machine) doubt(why string) {
	m.settle(board.Record{Kind: board.RecordUnknown, Text: why})
	m.suspectDraft()
}

func (m *Machine) receiptDueAt() time.Time {
	if !m.flight.awaitsReceipt() {
		return time.Time{}
	}
	return m.flight.outcome.At.Add(m.Timing.ReceiptTimeout)
}

func (m *Machine) receiptOverdue() {
	m.searchTranscript()
	if !m.flight.written {
		m.doubt("the program has stopped reading its input")
	} else if m.flight.awaitsReceipt() {
		m.doubt("the agent gave no receipt")
	}
}

// searchTranscript confirms a message that the agent has stored without a word.
func (m *Machine) searchTranscript() {
	f := m.flight
	if f.unconfirmed() && f.written && m.port.Stored(f.mark, m.Conversation, f.input.Text) {
		m.receive()
	}
}
