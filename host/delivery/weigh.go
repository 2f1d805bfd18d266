package delivery

import (
	"cmp"
	"time"

	"muster/board"
	"muster/host/agent"
)

// glanceDelay is how long after output the screen is weighed, and so how often in a turn.
const glanceDelay = 200 * time.Millisecond

// doubtAfter is how long a screen may stand still, and fit no state, before the status says so.
func (t Timing) doubtAfter() time.Duration { return 20 * t.Settle }

// picture is what the screen shows, on the whole.
type picture int

const (
	showsNothing picture = iota
	showsRest            // the box, and no sign of a turn
	showsWork
	showsDialog
	showsOther // neither the box nor a dialog
)

// sight is the screen as a witness.
type sight struct {
	agent.Signs
	picture picture
	// since is when the picture, or what it is weighed against, last changed.
	since   time.Time
	weighAt time.Time
	// readAt is when the transcript was last asked.
	readAt time.Time
	// tells is set once a sign of work has been seen, so that the lack of one means something.
	tells bool
	// sawDialog is set once the dialog that blocks the agent has been in view.
	sawDialog bool
	// hinted is set when a witness has said, since the last turn, that another has begun.
	hinted bool
	// menu is a dialog that is in view between turns.
	menu    agent.State
	unclear board.Doubt
}

func (m *Machine) weighSoon() {
	if m.Traits.Boxed || !m.byOutput() && m.awaitsProgram() || m.sight.unclear != "" {
		m.weighBy(m.now.Add(glanceDelay))
	}
}

func (m *Machine) weighBy(at time.Time) {
	if s := &m.sight; s.weighAt.IsZero() || s.weighAt.After(at) {
		s.weighAt = at
	}
}

// lasted reports whether a time has passed since a moment, or else has things weighed
// again when it has. Nothing else sets a timer, so a session at rest costs nothing.
func (m *Machine) lasted(since time.Time, d time.Duration) bool {
	due := since.Add(d)
	if due.After(m.now) {
		m.weighBy(due)
	}
	return !due.After(m.now)
}

// held reports whether the picture has lasted long enough to speak against the lead.
func (m *Machine) held() bool {
	if m.vouched() {
		return m.lasted(m.sight.since, m.Timing.atOnce())
	}
	return m.lasted(m.sight.since, m.Timing.Settle)
}

func (m *Machine) still(d time.Duration) bool { return m.lasted(m.observed.output, d) }

// reconsider gives a new activity its moment before the screen may speak against it.
func (m *Machine) reconsider(was board.Activity) {
	s := &m.sight
	s.menu, s.unclear, s.sawDialog, s.hinted = agent.State{}, "", false, false
	if m.observed.decided != board.FromScreen || was != board.ActivityBlocked {
		s.since = m.now
	}
	m.weighSoon()
}

// see takes in a look at the screen, unless that was in the middle of a frame.
func (m *Machine) see(seen Look) {
	s, now := &m.sight, showsRest
	switch {
	case seen.Box == agent.BoxUnknown:
		return
	case seen.Box == agent.BoxHidden && seen.Dialog.Phase == agent.Blocked:
		now = showsDialog
	case seen.Working:
		now = showsWork
	case seen.Box == agent.BoxHidden:
		now = showsOther
	}
	if now != s.picture {
		s.picture, s.since, s.menu = now, m.now, agent.State{}
	}
	s.Signs, s.tells = seen.Signs, s.tells || now == showsWork && m.turn.open
}

func onScreen(phase agent.Phase) agent.State {
	return agent.State{Source: board.FromScreen, Phase: phase}
}

// weigh sets the screen against what the machine believes.
func (m *Machine) weigh() {
	s := &m.sight
	s.weighAt, s.unclear = time.Time{}, ""
	if !m.Traits.Boxed { // its screen says nothing
		m.weighProcess()
		return
	}
	m.see(m.port.Look())
	switch {
	case m.observed.activity == board.ActivityStarting:
		m.weighStart()
	case m.inDialog():
		m.weighDialog()
	case m.awaitsProgram():
		m.weighTurn()
	default:
		m.weighRest()
	}
}

// weighStart does not wait long for a program that may never report.
func (m *Machine) weighStart() {
	switch s, o := m.sight, &m.observed; {
	case s.picture == showsDialog && m.held():
		m.enter(s.Dialog)
	case s.picture != showsRest || !m.Traits.ShowsWork || s.Starting:
	case o.willReport && !o.hooked && !m.lasted(o.started, m.Timing.StartGrace): // it may throw early input away
	case m.lasted(s.since, m.Timing.steady()):
		o.lead = m.standBy()
		m.enter(onScreen(agent.Ready))
	}
}

// weighDialog notices that a dialog has gone, of which no hook tells.
func (m *Machine) weighDialog() {
	s, o := &m.sight, &m.observed
	if s.picture == showsDialog || s.picture == showsOther {
		s.sawDialog = true
		if s.picture == showsDialog && (o.decided == board.FromScreen || o.activity == board.ActivityGreeting && !m.vouched()) {
			o.decided, o.dialog, o.detail = board.FromScreen, s.Dialog.Dialog, s.Dialog.Detail // one may follow another
		}
		o.detail = cmp.Or(o.detail, s.Dialog.Detail)
		return
	}
	witnessed := s.sawDialog && !m.turn.answered.IsZero() || m.turn.claimed.Phase != 0
	switch {
	case s.picture == showsNothing, m.vouched() && o.decided != board.FromScreen && (!witnessed || !m.Traits.ShowsWork):
	case !m.held(), !s.sawDialog && m.turn.claimed.Phase == 0 && !m.lasted(s.since, m.Timing.atOnce()): // a hook comes before its dialog
	case o.activity == board.ActivityGreeting:
		o.activity, o.dialog, o.detail = board.ActivityStarting, "", ""
		m.weighStart()
	case m.turn.open:
		m.overrule(onScreen(agent.Working))
		m.weighTurn()
	default:
		m.overrule(onScreen(agent.Ready))
	}
}

// weighRest notices a turn or a dialog that nothing has reported.
func (m *Machine) weighRest() {
	switch s := &m.sight; {
	case s.picture == showsWork && (!m.vouched() || s.hinted) && m.held():
		m.overrule(onScreen(agent.Working))
	case s.picture == showsDialog && m.lasted(s.since, m.Timing.Settle):
		s.menu = s.Dialog
	case s.picture == showsRest && !m.turnDueAt().IsZero() && m.Traits.ShowsWork && m.still(m.Timing.Settle):
		// The person's prompt may have had a turn too short to be reported.
		if account := m.recount(false); account.End.Phase != 0 {
			m.enter(agent.State{Source: board.FromTranscript, Phase: agent.Working})
			m.enter(account.End)
		} else {
			m.still(m.Timing.atOnce()) // the transcript may lag
		}
	case s.picture != showsOther || m.attached || m.boxLost():
	case m.draft.found && m.lasted(s.since, m.Timing.atOnce()), !m.draft.found && m.still(m.Timing.doubtAfter()):
		s.unclear = board.DoubtScreen
	}
}

func (m *Machine) weighTurn() {
	s, t := &m.sight, &m.turn
	switch {
	case s.picture == showsDialog && t.open && m.held():
		m.overrule(s.Dialog)
	case s.picture == showsWork && !t.running() && (!m.vouched() || m.held()):
		m.overrule(onScreen(agent.Working))
	case s.picture == showsWork && t.cuts == 1 && m.observed.output.Sub(t.halted) >= m.Timing.atOnce():
		// The key came too early, only left vim's insert mode, or was misread by a program
		// that had frozen. One that has not drawn again would misread a second key too.
		m.cutTurn()
	case s.picture != showsDialog && s.picture != showsWork && !m.byOutput() && m.held():
		m.weighEnd()
	case s.picture == showsWork && !m.observed.hooked && !t.stored && m.lasted(s.readAt, m.Timing.atOnce()):
		s.readAt, t.stored = m.now, m.recount(false).Began // which finds the conversation, and so its tokens
	}
	m.weighProcess()
}

func (m *Machine) awaitsProgram() bool { return m.turn.open || m.flight.pending() }

// weighProcess notices that a silent program has been suspended.
func (m *Machine) weighProcess() {
	if m.awaitsProgram() && m.still(m.Timing.doubtAfter()) && m.port.Suspended() {
		m.sight.unclear = board.DoubtSuspended
	}
}

// weighEnd looks for a second witness to a screen that shows no turn. While the
// program draws, a reply may be streaming in, so only the transcript is believed.
func (m *Machine) weighEnd() {
	s, t := &m.sight, &m.turn
	quiet, resting := m.still(m.Timing.Settle), s.picture == showsRest
	if !quiet && !m.lasted(s.readAt, m.Timing.atOnce()) || m.vouched() && !resting {
		return
	}
	s.readAt = m.now
	account := m.recount(false)
	if !t.open {
		// A turn too short to be reported shows only in the transcript.
		if account.End.Phase == 0 || !m.flight.written || !m.port.Stored(m.flight.mark, m.Conversation, m.flight.input.Text) {
			m.still(m.Timing.atOnce()) // the transcript may lag
			return
		}
		m.enter(agent.State{Source: board.FromTranscript, Phase: agent.Working})
	}
	// The screen speaks for itself only if it is known to show a turn, or nothing better can.
	credible := quiet && resting && t.running() && (s.tells || !m.vouched())
	switch {
	case quiet && t.claimed.Phase != 0 && t.running():
		m.overrule(t.claimed)
	case account.End.Phase != 0:
		m.beginTurn()
		m.overrule(account.End)
	case !credible:
		m.still(m.Timing.atOnce()) // the transcript may lag
	case m.observed.output.Before(t.halted.Add(escapeWindow)) && m.lasted(t.halted, m.Timing.Settle):
		m.overrule(onScreen(agent.Ready))
	case !m.Traits.ShowsWork:
	case !t.prompted && !account.Began:
		m.overrule(onScreen(agent.Done))
	case m.vouched(), !m.still(m.Timing.atOnce()):
	case s.Rested:
		m.overrule(onScreen(agent.Ready))
	case (s.tells || !account.Began) && m.still(m.Timing.doubtAfter()):
		s.unclear = board.DoubtTurn
	}
}

// recount asks the transcript about the running turn.
func (m *Machine) recount(over bool) agent.Account {
	q := agent.Inquiry{After: m.observed.mark, Over: over}
	if f := m.flight; f != nil && !f.turnOver && !f.input.Command {
		q.Prompt, q.Sent = f.input.Text, f.sent
	}
	account := m.port.Recount(q)
	m.onConversation(account.Conversation)
	return account
}
