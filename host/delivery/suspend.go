package delivery

import (
	"bytes"
	"time"

	"muster/host/keys"
)

// suspension follows a ctrl+z. An agent answers that key by waiting for its
// shell's fg, and in a session it has no shell, so muster continues it.
type suspension struct {
	// continueAt is when the program will have been quiet for a moment, and
	// until is when its output stops being taken for an answer to the key.
	continueAt, until time.Time
}

// isCtrlZ knows the key as a byte, and in the two keyboard protocols, where z is 122.
func isCtrlZ(piece keys.Piece) bool {
	return piece.Kind == keys.Other && (bytes.IndexByte(piece.Bytes, 0x1a) >= 0 || bytes.Contains(piece.Bytes, []byte("122")))
}

func (m *Machine) maySuspend() {
	if !m.isShell() {
		m.suspension = suspension{continueAt: m.now.Add(m.Timing.Settle), until: m.now.Add(m.Timing.doubtAfter())}
	}
}

func (m *Machine) putOffContinuing() {
	if m.now.Before(m.suspension.until) {
		m.suspension.continueAt = m.now.Add(m.Timing.Settle)
	}
}

// continueProgram does no harm to one that was not suspended after all.
func (m *Machine) continueProgram() {
	m.suspension.continueAt = time.Time{}
	m.port.Continue()
}
