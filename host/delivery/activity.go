package delivery

import (
	"slices"
	"time"

	"muster/board"
	"muster/host/agent"
)

// longStartGrace is the start grace of a program that is known to report its
// state. Real agents have taken most of a minute to start.
func (t Timing) longStartGrace() time.Duration { return 15 * t.StartGrace }

// fromBest orders the sources of source.
var fromBest = []board.StateSource{board.FromStatus, board.FromHooks, board.FromTitle, board.FromOutput, ""}

func worse(a, b board.StateSource) bool { return slices.Index(fromBest, a) > slices.Index(fromBest, b) }

// observed is what the program has shown of itself.
type observed struct {
	activity board.Activity
	dialog   board.Reason
	detail   string
	// source is the best source that has spoken. Worse ones are ignored.
	source board.StateSource
	// byJob is set when that source is not the program but a job of its shell.
	byJob bool

	started time.Time
	// output is when it last wrote, and unjudged whether the quiet after that
	// has yet to be considered.
	output   time.Time
	unjudged bool

	wrote      bool // it has written anything
	reported   bool // it has given its state
	willReport bool // it asked whether status reports are understood
	hooked     bool // a hook has been heard
	saysDone   bool // it tells a finished turn from one that was cut short
	turns      int
}

// Signal takes in what the adapter has understood.
func (m *Machine) Signal(now time.Time, signals ...agent.Signal) {
	defer m.step(now)()
	for _, signal := range signals {
		switch s := signal.(type) {
		case agent.State:
			m.onState(s)
		case agent.Receipt:
			m.observed.hooked = true
			m.onReceipt(s.Text)
		case agent.Conversation:
			m.observed.hooked = true
			m.onConversation(board.Conversation(s))
		case agent.Assigned:
			m.onConversation(board.Conversation(s))
		case agent.Progress:
			if s.Detail != "" {
				m.turn.detail = "" // the same tool again is another step, with tokens of its own
			}
			m.progress(s.Detail)
		case agent.Reply:
			m.record(board.Record{Kind: board.RecordReply, Text: board.Tail(s.Text, board.MaxReplyBytes)})
		}
	}
}

func (m *Machine) onConversation(c board.Conversation) {
	if c.ID != "" && c != m.Conversation {
		m.Conversation = c
		m.record(board.Record{Kind: board.RecordConversation, Conversation: c})
	}
}

// WillReport says that the program has asked whether it may report its status.
func (m *Machine) WillReport() { m.observed.willReport = true }

// Cleared says that the program has withdrawn its status. Its output is gone by
// again, unless it is an agent, which does that only as it exits.
func (m *Machine) Cleared(now time.Time) {
	defer m.step(now)()
	if !m.hasAdapter() && m.observed.source == board.FromStatus {
		m.observed.source = board.FromOutput
		m.workUnreported()
	}
}

// hasAdapter reports whether the program has an adapter of its own.
func (m *Machine) hasAdapter() bool { return m.Traits.Hooks || m.Traits.Boxed }

func (m *Machine) isShell() bool { return m.Traits.Source == board.FromOutput }

func (m *Machine) byOutput() bool { return m.observed.source == board.FromOutput }

func (m *Machine) onState(s agent.State) {
	o := &m.observed
	if worse(s.Source, o.source) {
		m.onWeakEnd(s)
		return
	}
	if !o.reported {
		m.onFirstReport(s)
	}
	o.source, o.byJob = s.Source, m.isShell() && m.port.JobRunning()
	o.hooked = o.hooked || s.Source == board.FromHooks
	o.saysDone = o.saysDone || s.Phase == agent.Done
	m.enter(s)
}

// enter moves the program to a phase.
func (m *Machine) enter(s agent.State) {
	o := &m.observed
	was := o.activity
	neverReady := was == board.ActivityStarting || was == board.ActivityGreeting
	o.dialog, o.detail = "", ""
	switch s.Phase {
	case agent.Blocked:
		o.activity, o.dialog, o.detail = board.ActivityBlocked, s.Dialog, board.Summarize(s.Detail)
		if neverReady {
			o.activity = board.ActivityGreeting
		}
	case agent.Working:
		o.activity = board.ActivityWorking
		m.beginTurn()
		m.progress(s.Detail)
	case agent.Ready:
		o.activity = board.ActivityIdle
		// A turn that is only expected has not begun, so this cannot be its end.
		if m.turn.running() {
			m.endTurn(s, was)
		}
	case agent.Done, agent.Failed:
		o.activity = board.ActivityIdle
		if was == board.ActivityIdle && m.flight.pending() {
			m.beginTurn() // it was too short to be reported
		}
		if m.turn.open || s.Phase == agent.Failed && was != board.ActivityIdle {
			m.endTurn(s, was)
		}
	}
	if o.activity == board.ActivityIdle && was != board.ActivityIdle {
		m.distrustScreen()
	}
}

// Output says that the program has written something. It is called for every
// read, so it only notes the time unless that changes the state.
func (m *Machine) Output(now time.Time) {
	o := &m.observed
	m.now, o.output, o.unjudged, o.wrote = now, now, true, true
	m.draft.unechoed = false
	if !m.turn.open {
		m.lookSoon()
	}
	if !o.hooked && !m.turn.stalled {
		m.turn.progress = now
	}
	switch {
	case m.byOutput() && !m.turn.running() && !m.echoing():
		m.enter(agent.State{Phase: agent.Working})
		m.finish()
	case m.turn.stalled && !o.hooked:
		m.progress("")
		m.finish()
	}
}

// quietAt is when silence will next say something.
func (m *Machine) quietAt() time.Time {
	o := m.observed
	quiet := o.output.Add(m.Timing.Quiet)
	switch {
	case o.source == "" && m.isShell() && o.unjudged:
		return quiet
	case o.source == "":
		grace := m.Timing.StartGrace
		if m.hasAdapter() || o.willReport {
			grace = m.Timing.longStartGrace()
		}
		return o.started.Add(grace)
	case o.unjudged && (m.byOutput() || o.byJob):
		return quiet
	}
	return time.Time{}
}

// onQuiet goes by the terminal's foreground and its silence. A job that ends
// makes its shell write a prompt, so there is no need to look again before then.
func (m *Machine) onQuiet() {
	o := &m.observed
	quiet := !m.now.Before(o.output.Add(m.Timing.Quiet))
	busy := !quiet || m.port.JobRunning()
	o.unjudged = !quiet
	if o.byJob && busy {
		return
	}
	o.source, o.byJob = board.FromOutput, false
	if busy {
		m.enter(agent.State{Phase: agent.Working})
	} else {
		m.enter(agent.State{Phase: agent.Ready})
	}
}

// degraded names what has stopped working in an agent that should have it.
func (m *Machine) degraded() string {
	o := m.observed
	switch {
	case !m.hasAdapter() || o.source == "":
		return ""
	case worse(o.source, m.Traits.Source) && (o.turns > 0 || m.byOutput()):
		return "no " + string(m.Traits.Source) + " reports; going by " + string(o.source)
	case m.boxLost():
		return "its input box is not recognised, so a menu left open may go unnoticed"
	case m.Traits.Hooks && !o.hooked && o.turns > 0:
		return "its hooks are silent, so there are no replies and a resume may miss the conversation"
	}
	return ""
}
