package delivery

import (
	"muster/board"
	"muster/host/agent"
)

// mayBeStarting reports whether a program that is taken to have no status may
// only be slow to give its first. Once a plain command has written, a status
// is more likely that of a program which it was told to run, as with ssh.
func (m *Machine) mayBeStarting() bool {
	o := m.observed
	early := m.now.Sub(o.started) < m.Timing.longStartGrace()
	return early && m.byOutput() && !o.reported && !m.isShell() && (!m.Plain || !o.wrote || len(m.typedEarly) > 0)
}

// onFirstReport doubts what was typed to a program that only now has started,
// since many throw early input away. One that reports work has read it.
func (m *Machine) onFirstReport(s agent.State) {
	const why = "it was typed before the program said that it was ready"
	starting := (s.Phase == agent.Ready || s.Phase == agent.Blocked) && m.mayBeStarting()
	for _, f := range m.typedEarly {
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
	m.typedEarly, m.observed.reported = nil, true
}
