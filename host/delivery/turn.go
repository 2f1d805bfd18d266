package delivery

import (
	"cmp"
	"time"

	"muster/board"
	"muster/host/agent"
	"muster/host/keys"
)

// escapeWindow is how soon after the person's Escape even a turn that claims to
// be done counts as interrupted. Not every program tells the two apart.
const escapeWindow = 3 * time.Second

// turn lasts from a submit, or the first sign of work, to the word that it
// is over. Silence does not end it, and background work does not prolong it.
type turn struct {
	open bool
	// expectedBy is set while a prompt has been taken but no work reported.
	expectedBy time.Time
	// claimed is a witness's word that it has ended, and how.
	claimed agent.State
	// prompted is set if a prompt is known to have begun it, and replied once its reply is recorded.
	prompted, replied bool
	progress          time.Time
	detail            string
	stalled           bool
	// escaped is when the person last pressed a key that interrupts, answered
	// when they last pressed one in a dialog, and dismissed one that may close it.
	escaped, answered, dismissed time.Time
	// halted is when anybody last gave a key that interrupts, and closed when a dialog last closed.
	halted, closed time.Time
	// refused is set once the person has said no to a dialog.
	refused bool
	// stored is set once it has been found in a transcript that no hook has named.
	stored bool
	// cuts counts how often muster itself has interrupted it.
	cuts int
}

func (t turn) running() bool { return t.open && t.expectedBy.IsZero() }

// interruption is the latest order to interrupt.
type interruption struct {
	at      time.Time
	pending bool
	// force is set if the person has seen the dialog that it may close.
	force bool
}

func (m *Machine) expectTurn(by time.Time) {
	if !m.turn.open {
		m.turn = turn{open: true, expectedBy: by, progress: m.now}
	}
}

func (m *Machine) beginTurn() {
	if m.turn.running() {
		return
	}
	m.turn.open, m.turn.expectedBy, m.turn.progress = true, time.Time{}, m.now
	m.turn.prompted = m.turn.prompted || m.flight.awaitsReceipt() && !m.flight.input.Command
	if !m.workIsReceipt() {
		m.acknowledgeSubmit()
	}
}

func (m *Machine) turnNeverCame() {
	m.endTurn(cmp.Or(m.turn.claimed, agent.State{Phase: agent.Ready}), m.observed.activity)
}

// halt notes a key that should end the turn, which the program may not report.
func (m *Machine) halt() {
	m.turn.halted = m.now
	m.weighSoon()
}

func (m *Machine) cutTurn() {
	m.see(m.port.Look()) // the adapter's keys depend on the screen
	m.turn.cuts++
	m.halt()
	m.noteInput(keys.Piece{Kind: keys.Escape})
	m.port.Interrupt()
}

// askedInUnseenTurn reports whether a dialog belongs to a turn that came to it
// too soon for any work to be reported.
func (m *Machine) askedInUnseenTurn() bool {
	switch {
	case m.turn.running() || !m.Traits.ShowsWork || m.observed.decided != board.FromStatus:
		return false
	case m.turn.open:
		return true
	}
	account := m.recount(false) // which also finds the transcript
	if f := m.flight; f.pending() {
		return f.written && m.port.Stored(f.mark, m.Conversation, f.input.Text)
	}
	return account.Began && (account.End.Phase == 0 || account.End.Phase == agent.Ready)
}

// leaveDialog takes it for a refusal if the person's last key in a reported dialog was Escape.
func (m *Machine) leaveDialog() {
	m.forgetDialog()
	t := &m.turn
	t.closed = m.now
	t.refused = t.refused || m.observed.decided != board.FromScreen && m.hasAdapter() && !t.escaped.IsZero() && t.escaped.Equal(t.dismissed)
	if !t.open {
		*t = turn{dismissed: t.dismissed}
	}
}

// complete gets from the transcript what no hook has told of a turn that ends:
// its reply, its error, and whether a dialog was answered with no.
func (m *Machine) complete(end agent.State) agent.State {
	t := &m.turn
	asked := !t.closed.IsZero() && !t.answered.IsZero()
	if !m.Traits.ShowsWork || t.replied && !asked {
		return end
	}
	account := m.recount(end.Phase != agent.Ready && t.prompted && (asked || !m.observed.hooked))
	t.refused = t.refused || asked && account.Refused
	switch {
	case t.replied || end.Phase != account.End.Phase:
	case end.Phase == agent.Done:
		m.onReply(account.Reply)
	case end.Phase == agent.Failed && !m.observed.hooked:
		end.Failure = account.End.Failure
	}
	return end
}

// endTurn records an interrupt before the input can open, so that the queue is
// paused before anything in it is offered.
func (m *Machine) endTurn(s agent.State, was board.Activity) {
	s = m.complete(s)
	t := m.turn
	m.turn, m.interrupt.pending = turn{}, false
	m.observed.turns++
	m.searchTranscript()
	if m.flight != nil {
		m.flight.turnOver = true
	}
	at := m.interruptedAt(t, s, was)
	if !at.IsZero() {
		m.record(board.Record{Kind: board.RecordInterrupted, At: at})
	}
	if (t.cuts > 0 || !at.IsZero()) && !m.byOutput() {
		m.suspectDraft() // agents put an interrupted prompt back in the box
	}
	m.record(board.Record{Kind: board.RecordTurnEnded, Failure: s.Failure})
	m.observed.mark = m.port.Mark(m.Conversation)
	m.lookSoon()
}

// interruptedAt returns when the person cut a turn short, or zero.
func (m *Machine) interruptedAt(t turn, end agent.State, was board.Activity) time.Time {
	short := end.Phase == agent.Ready
	switch {
	case !t.escaped.IsZero() && (short || m.now.Sub(t.escaped) < escapeWindow):
		return t.escaped
	case t.refused:
		return cmp.Or(t.answered, m.now)
	case !short || !m.observed.saysDone && !m.hasAdapter():
	case was == board.ActivityBlocked, t.cuts == 0 && m.now.Sub(t.closed) < escapeWindow:
		return t.answered // a refusal that ended the turn, at once or after a moment's work
	}
	return time.Time{}
}

func (m *Machine) progress(detail string) {
	m.turn.progress, m.turn.stalled = m.now, false
	detail = board.Summarize(detail)
	if detail != "" && detail != m.turn.detail && m.turn.open {
		m.turn.detail = detail
		m.publish() // the board drops the progress of a session that is not working
		m.record(board.Record{Kind: board.RecordProgress, Text: detail})
	}
}

func (m *Machine) stallAt() time.Time {
	if m.Plain || m.turn.stalled || m.observed.activity != board.ActivityWorking {
		return time.Time{}
	}
	return m.turn.progress.Add(m.Timing.StallAfter)
}

func (m *Machine) stall() { m.turn.stalled = true }

// askToInterrupt takes an order once, and only for the turn that it meant.
func (m *Machine) askToInterrupt(order board.Order) {
	laterTurn := m.flight != nil && m.flight.ticket.Serial > order.Ticket.Serial || board.Later(m.draft.prompted, order.At, m.now)
	if board.Later(order.At, m.interrupt.at, m.now) && !laterTurn {
		m.interrupt = interruption{at: order.At, pending: true, force: order.Force}
	}
}

// interruptIfAsked waits for a message in flight to begin its turn, and for a
// dialog that the person has not seen to close.
func (m *Machine) interruptIfAsked() {
	i := &m.interrupt
	blocked := m.observed.activity == board.ActivityBlocked
	switch {
	case !i.pending:
	case blocked && i.force, !blocked && m.turn.running():
		i.pending = false
		m.cutTurn()
	case !m.turn.open && !m.flight.pending():
		i.pending = false
	}
}
