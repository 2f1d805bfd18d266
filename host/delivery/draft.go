package delivery

import (
	"bytes"
	"time"

	"muster/board"
	"muster/host/agent"
	"muster/host/keys"
)

// draft is what may be standing in the program's input.
type draft struct {
	possible bool
	// since is the last moment at which something may have been added.
	since time.Time
	// typed is set if that included text, and unechoed until the program has
	// written anything since.
	typed, unechoed bool
	// slash is set if the text began like a command, which may start no turn.
	slash bool
	// reachedBox is set if any of the text may have gone to the box, and not to a menu's search.
	reachedBox bool
	// dismissed is when a key that may close a menu was last pressed.
	dismissed time.Time
	// redrawCaused is when a key or a resize last gave the program cause to redraw.
	redrawCaused time.Time

	// submitted is when Enter was pressed on it, and byPerson by whom.
	submitted time.Time
	byPerson  bool
	// noPrompt is set if that Enter ran a command, or chose in a menu.
	noPrompt bool
	// enterLast is set while no other key has followed the first Enter that
	// has not been acknowledged.
	enterLast bool
	// prompted is when the person last submitted a prompt that was taken.
	prompted time.Time
	// textDue is set until a receipt has said what that prompt was.
	textDue bool

	// lookAt is when the screen is next to be read.
	lookAt time.Time
	// box is what was last seen; it stays unknown for a program that has none.
	box agent.Box
	// found is set once the box itself has been seen, and appeared is when it
	// last came into view.
	found    bool
	appeared time.Time
	// stale is set while box is from before the program came to rest.
	stale bool
	// overruled is set when the person has said that the text in the box is no draft.
	overruled bool
	// leftover is set while muster's last message still stands at the prompt
	// of a program with no known box.
	leftover bool
	// resting is the prompt as it looked with nothing typed.
	resting *Prompt
}

// Keys says that raw input is about to reach the program.
func (m *Machine) Keys(now time.Time, source board.Source, pieces []keys.Piece) {
	defer m.step(now)()
	for _, piece := range pieces {
		m.noteInput(piece)
		if piece.Kind != keys.Report {
			m.onKey(piece, source == board.SourceUser)
		} else if m.inDialog() {
			m.turn.answered = m.now // it may be a click
		}
	}
}

// Resized says that the program is about to redraw, which is not work.
func (m *Machine) Resized(now time.Time) { m.draft.redrawCaused = now }

// echoing reports whether output now would be the echo of a key.
func (m *Machine) echoing() bool { return m.now.Sub(m.draft.redrawCaused) < m.Timing.Settle }

// onKey notes what a key may do to the turn and to the draft.
func (m *Machine) onKey(piece keys.Piece, byPerson bool) {
	d, kind := &m.draft, piece.Kind
	interrupts := kind == keys.CtrlC || kind == keys.Escape && !m.byOutput()
	if interrupts && m.turn.open {
		m.halt()
	}
	if interrupts && byPerson && m.turn.open {
		m.turn.escaped = m.now
	}
	if isCtrlZ(piece) {
		m.maySuspend()
	}
	if m.inDialog() && m.dialogTakes(kind) {
		return
	}
	if !d.possible {
		m.look() // the last chance to see the prompt at rest
	}
	if m.flight != nil {
		m.flight.touched = true
	}
	hadDraft := d.possible || d.box == agent.BoxText || d.leftover
	d.redrawCaused = m.now
	d.enterLast = kind == keys.Enter && (d.submitted.IsZero() || d.enterLast)
	m.suspectDraft()
	lineByLine := m.byOutput() || m.observed.lead == "" && !m.hasAdapter()
	inMenu := d.found && d.box == agent.BoxHidden && !m.turn.open
	if kind == keys.Enter || kind == keys.Escape {
		d.dismissed = m.now
	}
	switch {
	case kind == keys.Text || kind == keys.Pasted:
		d.slash = d.slash || !d.typed && bytes.HasPrefix(piece.Bytes, []byte("/"))
		d.typed, d.unechoed = true, true
		d.reachedBox = d.reachedBox || !inMenu || m.now.Sub(d.dismissed) < m.Timing.Settle
	case kind == keys.Enter && hadDraft:
		d.submitted, d.byPerson, d.noPrompt = m.now, byPerson, d.slash || inMenu && !d.reachedBox
		if lineByLine {
			m.acknowledgeSubmit()
			m.workUnreported()
		}
	case lineByLine && (kind == keys.Enter || kind == keys.CtrlC || kind == keys.CtrlU):
		m.clearDraft()
	}
}

// dialogTakes notes a key in a dialog, and reports whether it surely went there. Text
// that closely follows Enter or Escape may find the dialog gone, and land in the input.
func (m *Machine) dialogTakes(kind keys.Kind) bool {
	t := &m.turn
	t.answered = m.now
	if kind == keys.Enter || kind == keys.Escape {
		t.dismissed = m.now
	}
	return kind != keys.Text && kind != keys.Pasted || m.now.Sub(t.dismissed) >= m.Timing.Settle
}

// workUnreported begins the turn of a program that will not say so itself.
func (m *Machine) workUnreported() {
	if m.byOutput() {
		m.observed.output, m.observed.unjudged = m.now, true
		m.enter(inOutput(agent.Working))
	}
}

// acknowledgeSubmit is called when the program has taken a prompt that was not
// muster's. That ends the draft, unless more has been typed since.
func (m *Machine) acknowledgeSubmit() {
	d := &m.draft
	submitted := d.submitted
	d.submitted = time.Time{}
	if submitted.IsZero() || m.now.Sub(submitted) > m.Timing.ReceiptTimeout {
		return
	}
	m.turn.prompted = m.turn.prompted || m.turn.open && !d.slash
	if d.byPerson {
		d.prompted, d.textDue = submitted, true
		m.record(board.Record{Kind: board.RecordPrompted, At: submitted})
	}
	if d.enterLast {
		m.clearDraft()
	}
}

// recordTyped takes a receipt that closely follows the person's prompt to be that prompt's.
func (m *Machine) recordTyped(text string) {
	d := &m.draft
	if d.textDue && text != "" && m.now.Sub(d.prompted) <= m.Timing.ReceiptTimeout {
		m.record(board.Record{Kind: board.RecordTyped, At: d.prompted, Text: board.ClipTyped(text)})
	}
	d.textDue = false
}

func (m *Machine) suspectDraft() {
	m.draft.possible, m.draft.since, m.draft.overruled = true, m.now, false
	m.draft.lookAt = m.now.Add(m.Timing.Settle)
}

func (m *Machine) clearDraft() {
	d := &m.draft
	d.possible, d.typed, d.unechoed, d.slash, d.reachedBox = false, false, false, false, false
}

// release is the person's word that there was no draft at a moment. It does not
// say that the last one began no turn.
func (m *Machine) release(order board.Order) {
	if board.Later(m.draft.since, order.At, m.now) {
		return
	}
	if due := m.turnDueAt(); due.After(m.now) {
		m.expectTurn(due)
	}
	m.clearDraft()
	m.draft.overruled = order.Force
}

// turnDueAt is until when an Enter on a draft may yet turn out to have begun a turn.
func (m *Machine) turnDueAt() time.Time {
	if d := m.draft; d.possible && !d.noPrompt && !d.submitted.IsZero() {
		return d.submitted.Add(m.Timing.ReceiptTimeout)
	}
	return time.Time{}
}

// inputAtRest is the input of a program that is at rest.
func (m *Machine) inputAtRest() board.InputState {
	d := m.draft
	switch {
	case d.stale && m.observed.turns > 0:
		return board.InputTurn
	case d.stale:
		return board.InputStarting
	case m.sight.picture == showsWork && !m.vouched():
		return board.InputTurn
	case d.box == agent.BoxHidden && (!m.boxLost() || m.sight.picture == showsDialog):
		return board.InputMenu
	case d.box == agent.BoxUnknown && (m.Traits.NeedsBox || m.hasAdapter() && m.byOutput()):
		return board.InputMenu
	case d.possible, (d.box == agent.BoxText || d.leftover) && !d.overruled:
		return board.InputDraft
	}
	return board.InputOpen
}
