package delivery

import (
	"time"

	"muster/board"
	"muster/host/agent"
)

// longStartGrace is the start grace of a program that is known to report its
// state. Real agents have taken most of a minute to start.
func (t Timing) longStartGrace() time.Duration { return 15 * t.StartGrace }

// observed is what the program has shown of itself.
type observed struct {
	activity board.Activity
	dialog   board.Reason
	detail   string
	// decided is the source that the activity came from.
	decided board.StateSource
	// background names the work that went on when it was last seen at rest.
	background string
	// mark is where the transcript ended when it last came to rest.
	mark board.TranscriptMark

	// lead is the source whose word is acted on at once, and said the last such word.
	// A word that was overruled is kept in overruled. See sources.go.
	lead            board.StateSource
	said, overruled agent.State
	// byJob is set when the lead is not the program but a job of its shell.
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
	greeted    bool // it showed a dialog before its first turn
	turns      int
}

// Signal takes in what the adapter has understood.
func (m *Machine) Signal(now time.Time, signals ...agent.Signal) {
	defer m.step(now)()
	m.readSoon() // a hook may have the rest of a dialog's text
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
			m.onReply(s.Text)
		case agent.Refusal:
			m.turn.refused = true
		}
	}
}

func (m *Machine) onReply(text string) {
	m.turn.replied = m.turn.open
	m.record(board.Record{Kind: board.RecordReply, Text: board.Tail(text, board.MaxReplyBytes)})
}

func (m *Machine) onConversation(c board.Conversation) {
	if c.ID != "" && c != m.Conversation {
		m.Conversation = c
		m.record(board.Record{Kind: board.RecordConversation, Conversation: c})
	}
}

// Cleared says that the program has withdrawn its status, as an agent does
// between its start-up dialogs. The next best source leads.
func (m *Machine) Cleared(now time.Time) {
	defer m.step(now)()
	switch o := &m.observed; {
	case o.lead != board.FromStatus:
	case m.Traits.ShowsWork:
		o.lead = m.standBy()
		m.weighSoon()
	case !m.hasAdapter():
		o.lead = board.FromOutput
		m.workUnreported()
	}
}

// hasAdapter reports whether the program has an adapter of its own.
func (m *Machine) hasAdapter() bool { return m.Traits.Hooks || m.Traits.Boxed }

func (m *Machine) isShell() bool { return m.Traits.Source == board.FromOutput }

// enter moves the program to a phase.
func (m *Machine) enter(s agent.State) {
	o := &m.observed
	was := o.activity
	if was == board.ActivityBlocked && s.Phase != agent.Blocked {
		if m.askedInUnseenTurn() {
			m.beginTurn()
		}
		m.leaveDialog()
	}
	neverReady := was == board.ActivityStarting || was == board.ActivityGreeting
	o.decided, o.dialog, o.detail = s.Source, "", ""
	switch s.Phase {
	case agent.Blocked:
		o.activity, o.dialog, o.detail = board.ActivityBlocked, s.Dialog, board.Summarize(s.Detail)
		m.asking.reported = s
		o.greeted = o.greeted || o.turns == 0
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
	if o.activity == was {
		return
	}
	m.reconsider(was)
	if o.activity == board.ActivityIdle {
		o.mark = m.port.Mark(m.Conversation)
		m.distrustScreen()
	}
}

func inOutput(phase agent.Phase) agent.State {
	return agent.State{Source: board.FromOutput, Phase: phase}
}

// Output says that the program has written something. It is called for every
// read, so it only notes the time unless that changes the state.
func (m *Machine) Output(now time.Time) {
	o := &m.observed
	m.now, o.output, o.unjudged, o.wrote = now, now, true, true
	m.draft.unechoed = false
	if m.asking.echoed.IsZero() {
		m.asking.echoed = now
	}
	m.readSoon()
	if !m.turn.open {
		m.lookSoon()
	}
	m.weighSoon()
	m.putOffContinuing()
	if !o.hooked && !m.turn.stalled {
		m.turn.progress = now
	}
	switch {
	case m.byOutput() && !m.turn.running() && !m.echoing():
		m.enter(inOutput(agent.Working))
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
	case o.lead == "" && m.isShell() && o.unjudged:
		return quiet
	case o.lead == "" && o.activity == board.ActivityStarting:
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
	o.lead, o.byJob = board.FromOutput, false
	if busy {
		m.enter(inOutput(agent.Working))
	} else {
		m.enter(inOutput(agent.Ready))
	}
}
