package delivery

import (
	"time"

	"muster/board"
	"muster/host/agent"
)

// lookDelay is how long after output the screen is read, so that a frame is whole
// and a flood is not read at every write.
const lookDelay = 40 * time.Millisecond

// steady is how long a box must stay in view before the first message, where a
// dialog is likely to follow. Gemini CLI draws its box, then its trust dialog.
func (t Timing) steady() time.Duration { return 3 * t.Settle }

func (m *Machine) lookSoon() {
	if soon := m.now.Add(lookDelay); m.draft.lookAt.IsZero() || m.draft.lookAt.After(soon) {
		m.draft.lookAt = soon
	}
}

// distrustScreen keeps the input shut until a program that has come to rest has
// had time to draw its box.
func (m *Machine) distrustScreen() {
	m.draft.stale, m.draft.lookAt = m.Traits.Boxed, m.now.Add(lookDelay)
	m.draft.appeared = m.now // a dialog may have covered it meanwhile
}

// look reads the screen, and ends a possible draft that is seen not to be there.
func (m *Machine) look() {
	d := &m.draft
	d.lookAt = time.Time{}
	if m.observed.activity != board.ActivityIdle || m.turn.open || m.flight.pending() {
		return
	}
	seen := m.port.Look()
	m.see(seen)
	m.noteBox(seen.Box)
	if seen.Box != agent.BoxHidden && (seen.Box != agent.BoxUnknown || !m.Traits.Boxed) {
		m.observed.background = seen.Background
	}
	if d.stale {
		return
	}
	d.leftover = d.box == agent.BoxUnknown && !m.byOutput() && m.flight.standsAt(seen.Prompt, d.resting)
	switch settled := m.settledAt(); {
	case d.leftover:
	case !d.possible:
		d.resting = &seen.Prompt
	case m.now.Before(settled):
		d.lookAt = settled
	case !d.unechoed && d.seenEmpty(seen):
		m.clearDraft()
	}
}

// settledAt is when an empty box will mean that there is no draft. After an
// Enter it may instead mean a turn that has not been reported yet.
func (m *Machine) settledAt() time.Time {
	settled := m.draft.since.Add(m.Timing.Settle)
	if due := m.turnDueAt(); due.After(settled) {
		return due
	}
	return settled
}

func (d *draft) seenEmpty(seen Look) bool {
	if d.found {
		return seen.Box == agent.BoxEmpty
	}
	// A blank line is also what follows a line break in a draft.
	return d.resting != nil && *d.resting == seen.Prompt && (seen.Prompt.Line != "" || !d.typed)
}

// noteBox takes in what the screen shows of the box, and whether to believe it yet.
func (m *Machine) noteBox(box agent.Box) {
	d := &m.draft
	inView := func(b agent.Box) bool { return b == agent.BoxEmpty || b == agent.BoxText }
	if inView(box) && !inView(d.box) {
		d.found, d.appeared = true, m.now
	}
	if box != agent.BoxUnknown {
		d.box = box
	}
	// Claude Code reports that it is ready, and may then offer a new feature in a dialog.
	steady := d.appeared.Add(m.Timing.Settle)
	if m.Traits.NeedsBox || m.observed.greeted {
		steady = d.appeared.Add(m.Timing.steady())
	}
	d.stale = (m.Traits.NeedsBox || m.Traits.ShowsWork) && m.observed.turns == 0 && inView(d.box) && m.now.Before(steady)
	if d.stale {
		d.lookAt = steady
	}
}

// boxLost reports whether the adapter has failed to know the box, as it may in
// a newer agent. That shows when a turn has been taken without it, or the
// person has said that nothing is in the way. Keystrokes are then all to go by.
func (m *Machine) boxLost() bool {
	d := m.draft
	return d.box == agent.BoxHidden && !d.found && !m.Traits.NeedsBox && (m.observed.turns > 0 || d.overruled)
}
