package delivery

import (
	"slices"

	"muster/board"
	"muster/host/agent"
)

// No source of state is trusted alone. They are weighed like this:
//
//   - The best source that has spoken leads, and its word is acted on at once.
//     Worse ones are witnesses.
//   - The screen overrules the lead once it has disagreed for a moment and a second
//     witness bears it out: a hook, the transcript, or a key that interrupts. A
//     dialog needs no second witness. That is in weigh.go.
//   - A source that was overruled gives up the lead until it says something new.
//   - Where nothing settles it, the status says that it is unclear.

// fromBest orders the sources that may lead.
var fromBest = []board.StateSource{board.FromStatus, board.FromHooks, board.FromTitle, board.FromScreen, board.FromOutput, ""}

func worse(a, b board.StateSource) bool { return slices.Index(fromBest, a) > slices.Index(fromBest, b) }

// vouched reports whether the lead is the source that the program is meant to
// have, which knows every state. A stand-by has blind spots.
func (m *Machine) vouched() bool { return !worse(m.observed.lead, m.Traits.Source) }

func (m *Machine) byOutput() bool { return m.observed.lead == board.FromOutput }

func ends(s agent.State) bool { return s.Phase != agent.Working && s.Phase != agent.Blocked }

func (m *Machine) onState(s agent.State) {
	o := &m.observed
	o.hooked = o.hooked || s.Source == board.FromHooks
	m.weighSoon()
	if s.Source == o.overruled.Source {
		if s.Phase == o.overruled.Phase {
			return
		}
		o.overruled, o.lead = agent.State{}, s.Source
		if ends(s) && !m.turn.running() && !m.inDialog() {
			return // it has only caught up
		}
	}
	if worse(s.Source, o.lead) {
		m.testify(s)
		return
	}
	if !o.reported {
		m.onFirstReport(s)
	}
	o.lead, o.byJob = s.Source, m.isShell() && m.port.JobRunning()
	o.saysDone = o.saysDone || s.Phase == agent.Done
	o.said = s
	if ends(s) && !m.vouched() && m.Traits.ShowsWork {
		m.testify(s) // one of the person's own hooks may yet make the turn go on
		return
	}
	m.turn.claimed = agent.State{}
	m.enter(s)
}

// testify keeps a witness's word on whether the turn is over. It also cuts short the wait
// for a turn that was never reported: Claude Code reports only what it draws.
func (m *Machine) testify(s agent.State) {
	t := &m.turn
	switch {
	case s.Phase == agent.Working:
		t.claimed, m.sight.hinted = agent.State{}, true
	case ends(s) && t.open:
		t.claimed, m.sight.since = s, m.now
		if !t.expectedBy.IsZero() && s.Phase != agent.Ready {
			t.expectedBy = m.now.Add(m.Timing.atOnce())
		}
	}
}

// overrule enters a state that the lead has not given.
func (m *Machine) overrule(s agent.State) {
	if o := &m.observed; m.vouched() && m.Traits.ShowsWork {
		o.overruled, o.lead = o.said, m.standBy()
	}
	m.enter(s)
}

// standBy is the source that leads in place of the status.
func (m *Machine) standBy() board.StateSource {
	if m.observed.hooked {
		return board.FromHooks
	}
	return board.FromScreen
}

// WillReport says that the program has asked whether it may report its status.
func (m *Machine) WillReport() { m.observed.willReport = true }

// degraded names what has stopped working in an agent that should have it.
func (m *Machine) degraded() string {
	o := m.observed
	switch {
	case !m.hasAdapter() || o.lead == "":
		return ""
	case !m.vouched() && o.said.Source != m.Traits.Source && o.overruled.Source == "" && (o.turns > 0 || m.byOutput()):
		going := string(o.lead)
		if m.Traits.ShowsWork && o.lead == board.FromHooks {
			going = "hooks and the screen"
		} else if o.lead == board.FromScreen {
			going = "the screen and the transcript"
		}
		return "no " + string(m.Traits.Source) + " reports; going by " + going
	case m.boxLost():
		return "its input box is not recognised, so a menu left open may go unnoticed"
	case m.Traits.Hooks && !o.hooked && o.turns > 0:
		return "its hooks are silent, so muster may miss its replies, or a change of conversation"
	}
	return ""
}
