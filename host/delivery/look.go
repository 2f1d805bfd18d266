package delivery

import "muster/host/agent"

// steadySettles multiplies the settling time into how long a box must stay in
// view before the first message. Gemini CLI draws its box, then its trust dialog.
const steadySettles = 3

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
	steady := d.appeared.Add(steadySettles * m.Timing.Settle)
	d.stale = m.Traits.NeedsBox && m.observed.turns == 0 && inView(d.box) && m.now.Before(steady)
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
