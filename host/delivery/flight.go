package delivery

import (
	"strings"
	"time"

	"muster/board"
	"muster/host/agent"
	"muster/internal/crash"
)

// atOnce multiplies the settling time into how soon work must follow a write to
// be clearly its result.
const atOnce = 4

// flight is a message that has been accepted.
type flight struct {
	ticket board.Ticket
	input  agent.Input
	mark   board.Mark
	// outcome is the last thing that was recorded about it, and when.
	outcome board.Record
	written bool
	// received is set by a receipt, which may overtake the end of the write.
	received bool
	// touched is set once a key has followed it, and turnOver once a turn has.
	touched, turnOver bool
	// shadowed is set if the message before it is in doubt, and may yet begin a turn.
	shadowed bool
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

// Order carries out an order from the coordinator. Any may come twice, or late.
func (m *Machine) Order(now time.Time, order board.Order) {
	defer m.step(now)()
	switch order.Kind {
	case board.OrderOffer, board.OrderQuery:
		m.answer(order)
	case board.OrderInterrupt:
		m.askToInterrupt(order)
	case board.OrderRelease:
		m.release(order)
	case board.OrderPark:
		if m.look(); m.gate() == board.GateOpen && !m.attached && !m.port.Background() {
			m.stop(board.EndParked)
		}
	case board.OrderStop:
		m.stop(board.EndStopped)
	}
}

func (m *Machine) stop(ending board.Ending) {
	if !m.closing {
		m.closing = true
		m.port.Stop(ending)
	}
}

// answer gives each serial one answer, which is in the journal from then on.
func (m *Machine) answer(order board.Order) {
	ticket := order.Ticket
	if ticket.Serial <= m.serial {
		return
	}
	m.serial = ticket.Serial
	if f := m.flight; f != nil && f.ticket.Message == ticket.Message && f.ticket.Attempt == ticket.Attempt {
		f.ticket = ticket
		m.settle(f.outcome)
		return
	}
	if !m.draft.stale {
		m.look()
	}
	if order.Kind == board.OrderQuery || m.gate() != board.GateOpen {
		m.publish() // first, or the same offer would be made again at once
		m.record(board.Record{Kind: board.RecordDeclined, Ticket: ticket})
		return
	}
	if err := m.accept(ticket, agent.Input{Text: agent.Clean(order.Text), Command: order.Command}); err != nil {
		m.record(board.Record{Kind: board.RecordRejected, Ticket: ticket, Text: err.Error()})
	}
}

// accept writes nothing to the program before the journal says that it may have.
func (m *Machine) accept(ticket board.Ticket, input agent.Input) error {
	if err := m.port.Fits(input.Text); err != nil {
		return err
	}
	accepted := board.Record{Kind: board.RecordAccepted, At: m.now, Ticket: ticket, Mark: m.port.Mark(m.Conversation)}
	crash.At(crash.BeforeAccept)
	if err := m.port.Commit(accepted); err != nil {
		return err
	}
	crash.At(crash.AfterAccept)
	shadowed := m.flight.doubted() && !m.flight.turnOver && m.flight.ticket.Message != ticket.Message
	m.flight = &flight{ticket: ticket, input: input, mark: accepted.Mark, outcome: accepted, shadowed: shadowed}
	m.draft.submitted, m.draft.overruled = time.Time{}, false
	if m.mayBeStarting() {
		m.ventured = append(m.ventured, m.flight)
	} else {
		m.ventured = nil
	}
	m.port.Submit(input)
	return nil
}

func (m *Machine) settle(r board.Record) {
	r.At, r.Ticket = m.now, m.flight.ticket
	m.flight.outcome = r
	m.record(r)
}

// Written says that [Port.Submit] has finished, or why it could not.
func (m *Machine) Written(now time.Time, err error) {
	defer m.step(now)()
	f := m.flight
	f.written = true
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
	if ours && !f.turnOver || !ours && !m.draft.submitted.IsZero() {
		m.expectTurn(m.now.Add(m.Timing.ReceiptTimeout))
	}
	m.acknowledgeSubmit()
	if m.progress(""); ours {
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
	if f.shadowed && m.now.Sub(f.outcome.At) > atOnce*m.Timing.Settle {
		return false
	}
	m.receive()
	return true
}

func (m *Machine) receive() {
	if m.flight.received = true; m.flight.written {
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

// mayBeStarting reports whether a program that is taken to have no status may
// only be slow to give its first. Once a plain command has written, a status
// is more likely that of a program which it was told to run, as with ssh.
func (m *Machine) mayBeStarting() bool {
	o := m.observed
	early := m.now.Sub(o.started) < patientGraces*m.Timing.StartGrace
	return early && m.byOutput() && !o.reported && !m.isShell() && (!m.Plain || !o.wrote || len(m.ventured) > 0)
}

// onFirstReport doubts what was typed to a program that only now has started,
// since many throw early input away. One that reports work has read it.
func (m *Machine) onFirstReport(s agent.State) {
	const why = "it was typed before the program said that it was ready"
	starting := (s.Phase == agent.Ready || s.Phase == agent.Blocked) && m.mayBeStarting()
	for _, f := range m.ventured {
		switch {
		case !starting || !f.outcome.Final:
		case f == m.flight:
			// No draft is suspected: the prompt has yet to be seen at rest, so that
			// would never end. Text that still stands there is found as a leftover.
			m.settle(board.Record{Kind: board.RecordUnknown, Text: why})
		default:
			m.record(board.Record{Kind: board.RecordUnknown, Ticket: f.ticket, Text: why})
		}
	}
	m.ventured, m.observed.reported = nil, true
}

func (m *Machine) receiptDueAt() time.Time {
	if !m.flight.awaitsReceipt() {
		return time.Time{}
	}
	return m.flight.outcome.At.Add(m.Timing.ReceiptTimeout)
}

func (m *Machine) receiptOverdue() {
	if m.searchTranscript(); !m.flight.written {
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

func (m *Machine) enterAgainAt() time.Time {
	f := m.flight
	if !f.awaitsReceipt() || !f.written || f.touched || f.enters >= m.Traits.EnterRepeats {
		return time.Time{}
	}
	return f.outcome.At.Add(m.Timing.Settle / 2 << f.enters)
}

// enterAgain presses Enter alone, for a program that takes a quick one for part
// of the paste. Anything but the text in an idle box could be a dialog. An
// Enter that has not shown yet may still act, and with a second one Gemini CLI
// submits the text twice.
func (m *Machine) enterAgain() {
	f, seen := m.flight, m.port.Look()
	f.enters++
	unanswered := f.enteredOn != nil && (*f.enteredOn == seen.Prompt || seen.Prompt.Column == 0)
	if m.observed.activity == board.ActivityIdle && !m.turn.open && seen.Box == agent.BoxText && !unanswered {
		f.enteredOn = &seen.Prompt
		m.port.PressEnter()
	}
}
