package delivery

import (
	"time"

	"muster/board"
	"muster/host/agent"
)

// enterAgainAt is when to look for the text in the box again, after a wait that
// doubles each time.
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
