package tui

import (
	"context"
	"slices"
	"sync/atomic"
	"time"

	tea "charm.land/bubbletea/v2"

	"muster/board"
	"muster/coordinator/api"
	"muster/host/protocol"
	"muster/internal/config"
	"muster/tui/paint"
)

// model is the board as the rows of one machine see it. Each machine has one, and they share
// all that is common, so an action or a tab is written as if there were no other machine.
// Only Update changes it.
type model struct {
	*common
	// name is the machine's. It is empty for this one.
	name     string
	machine  machine
	terminal terminal
	link     connection
	// inside is the view in whose session the board itself runs, if any.
	inside board.ViewID

	state *board.State
	// offline says why the state may be out of date.
	offline error
	memory  memory
	// archive is nil until the archived rows have been asked for.
	archive  *archiveRead
	unfolded map[board.ItemID]bool
	// children are the views that each view's agent has started, and each row's sidecars.
	children map[rowID][]board.ViewID

	preview preview
	// firstPage is the first tab of a row that has no screen, or that has asked something.
	firstPage *page
	asked     *asked
	// expected is a row to go to once it is there.
	expected rowID
	// seen is the view last said to have been seen.
	seen   *board.View
	shown  shownItems
	absent absent
	// heard counts the snapshots that have come from a far machine.
	heard int
	// notifying counts the notifications on their way.
	notifying int
	// breaks counts the times that a far machine has stopped taking keys.
	breaks atomic.Int64
	// unsent are the latest keys that wait for a session.
	unsent *keyBatch

	// Each queue keeps an order that the person relies on. No machine waits in another's.
	commands, keystrokes serialQueue
}

// common is what there is one of, however many machines there are.
type common struct {
	ctx context.Context
	// machines has this one first.
	machines []*model
	// loggedIn is the last for which ssh was given the terminal.
	loggedIn *model

	keys     keyTable
	keyboard keyboard
	theme    *paint.Theme
	// colors are the terminal's own, which sessions are told when they ask.
	colors protocol.Colors
	// background is the configuration's word on whether the terminal is light or dark.
	background config.Theme
	ring       config.Ring
	// defaultAgent is the one that the configuration names, if any.
	defaultAgent string
	// dir is where the board was opened.
	dir     string
	keeping keeping

	list     list
	markdown markdownCache
	// fetches counts what has come from outside the state for a page.
	fetches     int
	sessionForm *sessionForm
	// onlyNew is set while the Diff tab leaves out what has been read.
	onlyNew  bool
	searcher *searcher
	modes    []mode
	// owners has the machine that each open mode is about.
	owners  map[mode]*model
	zoomed  bool
	notice  notice
	clicked click
	// pressed is the key whose action is running.
	pressed string
	// lastAsked is when a dialog last left the side pane.
	lastAsked time.Time
	// typedAhead are keys that were typed for a screen that is not there yet.
	typedAhead []tea.Msg
	// takingFiles is set while some are being copied for a text, and dropped is the paste that last was some.
	takingFiles bool
	dropped     string
	// digest is set while it stands in the list's place.
	digest  *digestPane
	absence absence
	tour    tour

	size   board.Size
	layout layout
	// opened is when the board was.
	now, opened time.Time
	// alarm is when the next alarmMsg is due.
	alarm time.Time

	// lending keeps in order whatever takes the terminal from the board.
	lending serialQueue
	// unanswered counts commands to the coordinators, which quitting waits for.
	unanswered int
	quitting   bool
	// started are the commands that the current Update will return.
	started []tea.Cmd
}

// opening is what a board opens with: its terminal, its configuration and the last one's notes.
type opening struct {
	size        board.Size
	dir         string
	inside      board.ViewID
	memory      notes
	keys        keyTable
	theme       config.Theme
	ring        config.Ring
	digestAfter time.Duration

	defaultAgent string
}

// outcome is the message that a command ends with: what to do about its result.
type outcome func(*model)

// alarmMsg says that a time has come: for an age to change, a notice to go, or drafts to be kept.
type alarmMsg struct{}

// newModel returns the board, which is the model of this machine.
func newModel(ctx context.Context, machine machine, terminal terminal, state *board.State, s opening) *model {
	c := &common{
		ctx: ctx, dir: s.dir, keys: s.keys, ring: s.ring, defaultAgent: s.defaultAgent,
		background: s.theme, theme: paint.New(paint.Terminal{Light: s.theme == config.ThemeLight}),
		list: newList(), owners: map[mode]*model{}, size: s.size, now: terminal.Now(),
	}
	m := c.add("", machine, terminal, newMemory(s.memory))
	m.state, m.inside = state, s.inside
	m.sessionForm = newSessionForm(s.dir, m.memory)
	m.opened, m.absence = m.now, absence{after: s.digestAfter}
	if m.memory.Seen.IsZero() {
		m.memory.see(m.now)
	}
	m.listAll()
	return m
}

func (m *model) Init() tea.Cmd {
	m.start(tea.Sequence(tea.RequestForegroundColor, tea.RequestBackgroundColor))
	return m.settle()
}

func (m *model) Update(msg tea.Msg) (tea.Model, tea.Cmd) {
	m.now = m.terminal.Now()
	m.take(msg)
	return m, m.settle()
}

func (m *model) take(msg tea.Msg) {
	concerned := m.concerned(msg)
	defer func() { concerned.survive(recover()) }()
	switch msg := msg.(type) {
	case tea.KeyPressMsg:
		if !isModifier(msg) {
			m.notePresence()
			m.input(m.keyboard.take(msg))
		}
	case tea.PasteMsg:
		m.notePresence()
		m.input(msg)
	case tea.MouseMsg:
		m.notePresence()
		m.mouse(msg)
	case api.Update:
		m.applyUpdate(msg)
	case outcome:
		msg(m)
	case addressed:
		msg.outcome(msg.to)
	case alarmMsg:
		m.alarm = time.Time{}
	default:
		m.learnTerminal(msg)
	}
}

// start has Bubble Tea run a command once the current message is dealt with.
func (m *model) start(cmd tea.Cmd) {
	m.started = append(m.started, func() tea.Msg { return m.address(cmd()) })
}

// settle brings whatever follows from the model up to date, and returns the
// commands that were started.
func (m *model) settle() tea.Cmd {
	m.derive()
	cmds := m.started
	m.started = nil
	return tea.Batch(cmds...)
}

func (m *model) derive() {
	defer func() { m.front().survive(recover()) }()
	m.onEach((*model).goToExpected)
	m.onEach((*model).readArchive)
	m.onEach((*model).checkAbsence)
	m.onEach((*model).refreshDigest)
	m.syncDigest()
	m.notifyModes()
	m.replayTypedAhead()
	m.askForPlaces()
	m.notice.expire(m.now)
	m.onEach((*model).updateAsked)
	m.arrange()
	m.onEach((*model).followSelection)
	m.keepMemory(false)
	next := earliest(m.notice.until, m.keeping.due, m.nextAgeChange())
	if t, ok := m.top().(*typing); ok && t.until.After(m.now) {
		next = earliest(next, t.until)
	}
	for _, m := range m.machines {
		next = earliest(next, m.nextAbsenceCheck(), m.nextDigestRefresh(), m.nextStaleChange())
	}
	if !next.Equal(m.alarm) {
		m.alarm = next
		m.terminal.SetAlarm(next)
	}
}

// applyUpdate takes in an update, and derives again only the rows that it touches.
func (m *model) applyUpdate(update api.Update) {
	m.offline = update.Offline
	if m.offline != nil {
		return
	}
	if !m.isFar() || m.heard > 0 { // or else none of it is news
		m.announce(update)
	}
	m.noteChanges(update)
	defer m.tellAttached()
	if update.Snapshot {
		m.state, m.archive = update.Onto(m.state), nil
		m.listAll()
		return
	}
	var views []board.ViewID
	for _, v := range update.Changes.Views {
		views = append(views, v.ID)
	}
	for _, message := range update.Changes.Messages {
		views = append(views, message.View)
	}
	for _, id := range update.Changes.Forgotten {
		if message := m.state.Message(id); message != nil {
			views = append(views, message.View)
		}
	}
	m.state = update.Onto(m.state)
	var touched []rowID
	for _, id := range views {
		touched = append(touched, m.rowOfView(id))
	}
	for _, it := range update.Changes.Items {
		touched = append(touched, it.ID)
	}
	for _, id := range slices.Compact(touched) {
		m.relist(id)
	}
}
