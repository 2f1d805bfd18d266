package tui

import (
	"context"
	"fmt"
	"image/color"
	"maps"
	"slices"
	"time"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/colorprofile"
	"github.com/charmbracelet/x/ansi"

	"muster/board"
	"muster/coordinator/api"
	"muster/host/protocol"
	"muster/tui/paint"
)

// model is the whole board. Only Update changes it.
type model struct {
	ctx   context.Context
	world world
	// inside is the view in whose session the board itself runs, if any.
	inside board.ViewID
	keys   keyTable
	theme  *paint.Theme
	colors protocol.Colors

	state *board.State
	// offline says why the state may be out of date.
	offline error
	memory  memory

	list    list
	preview preview
	form    *form
	modes   []mode
	zoomed  bool
	notice  notice
	clicked click
	// held are keys that were typed for a screen that is not there yet.
	held []tea.Msg

	size   board.Size
	layout layout
	now    time.Time
	alarm  time.Time

	// Each lane keeps an order that the person relies on.
	commands, keystrokes, terminal lane
	// unanswered counts commands to the coordinator, which quitting waits for.
	unanswered int
	quitting   bool
	started    []tea.Cmd
}

// setting is what a board finds when it opens.
type setting struct {
	size   board.Size
	dir    string
	inside board.ViewID
	memory notes
}

// outcome is the message that a command ends with: what to do about its result.
type outcome func(*model)

// alarmMsg says that something shown has come of age.
type alarmMsg struct{}

func newModel(ctx context.Context, w world, state *board.State, s setting) *model {
	m := &model{
		ctx: ctx, world: w, inside: s.inside, keys: newKeyTable(), theme: paint.New(paint.Terminal{}),
		state: state, memory: newMemory(s.memory), size: s.size, now: w.Now(),
	}
	m.form = newForm(s.dir, m.memory.Task)
	m.listAll()
	return m
}

func (m *model) Init() tea.Cmd {
	m.start(tea.Sequence(tea.RequestForegroundColor, tea.RequestBackgroundColor))
	return m.settle()
}

func (m *model) Update(msg tea.Msg) (tea.Model, tea.Cmd) {
	m.now = m.world.Now()
	switch msg := msg.(type) {
	case tea.KeyPressMsg, tea.PasteMsg:
		m.input(msg)
	case tea.MouseMsg:
		m.mouse(msg)
	case api.Update:
		m.merge(msg)
	case outcome:
		msg(m)
	case alarmMsg:
		m.alarm = time.Time{}
	default:
		m.learnTerminal(msg)
	}
	return m, m.settle()
}

// start has Bubble Tea run a command once the current message is dealt with.
func (m *model) start(cmd tea.Cmd) { m.started = append(m.started, cmd) }

// settle brings whatever follows from the model up to date, and returns the
// commands that were started.
func (m *model) settle() tea.Cmd {
	m.tellModes()
	m.replayHeld()
	m.notice.expire(m.now)
	m.arrange()
	m.followSelection()
	m.keepMemory(false)
	if next := earliest(m.notice.until, m.memory.due, m.nextAgeChange()); !next.Equal(m.alarm) {
		m.alarm = next
		m.world.SetAlarm(next)
	}
	cmds := m.started
	m.started = nil
	return tea.Batch(cmds...)
}

// earliest returns the first of the times that are set.
func earliest(times ...time.Time) (first time.Time) {
	for _, t := range times {
		if !t.IsZero() && (first.IsZero() || t.Before(first)) {
			first = t
		}
	}
	return first
}

// merge takes in an update, and derives again only the rows that it touches.
func (m *model) merge(update api.Update) {
	if m.offline = update.Offline; m.offline != nil {
		return
	}
	if update.Snapshot {
		m.state = update.Onto(m.state)
		m.listAll()
		return
	}
	touched := map[board.ViewID]bool{}
	for _, v := range update.Changes.Views {
		touched[v.ID] = true
	}
	for _, message := range update.Changes.Messages {
		touched[message.View] = true
	}
	for _, id := range update.Changes.Forgotten {
		if message := m.state.Message(id); message != nil {
			touched[message.View] = true
		}
	}
	m.state = update.Onto(m.state)
	for _, id := range slices.Sorted(maps.Keys(touched)) {
		m.listView(id)
	}
}

// learnTerminal takes in what the terminal says about itself.
func (m *model) learnTerminal(msg tea.Msg) {
	terminal := m.theme.Terminal
	switch msg := msg.(type) {
	case tea.WindowSizeMsg:
		m.size = board.Size{Cols: msg.Width, Rows: msg.Height}
	case tea.ColorProfileMsg:
		terminal.FewColors = msg.Profile <= colorprofile.ANSI
	case tea.ModeReportMsg:
		// Bubble Tea measures by this rule, and borders line up only if we do too.
		if msg.Mode == ansi.ModeUnicodeCore && !msg.Value.IsNotRecognized() && !msg.Value.IsPermanentlyReset() {
			terminal.Method = ansi.GraphemeWidth
		}
	case tea.ForegroundColorMsg:
		m.colors.Foreground = colorReport(msg.Color)
	case tea.BackgroundColorMsg:
		terminal.Light = !msg.IsDark()
		m.colors.Background = colorReport(msg.Color)
		colors := m.colors
		m.start(func() tea.Msg { return failure(m.world.KeepColors(colors)) })
	}
	if terminal != m.theme.Terminal {
		m.theme = paint.New(terminal)
	}
}

func colorReport(c color.Color) string {
	if c == nil {
		return ""
	}
	r, g, b, _ := c.RGBA()
	return fmt.Sprintf("rgb:%04x/%04x/%04x", r, g, b)
}

// ask puts a request to the coordinator, after every earlier one.
func (m *model) ask(request func() (board.Result, error), answered func(board.Result, error)) {
	m.unanswered++
	m.start(m.commands.then(func() tea.Msg {
		result, err := request()
		return outcome(func(m *model) {
			m.unanswered--
			answered(result, err)
			if m.quitting = m.quitting && err == nil; m.quitting && m.unanswered == 0 {
				m.exit()
			}
		})
	}))
}

// do sends a command, and says either what it did, if anything, or why not.
func (m *model) do(command board.Command, did string) {
	m.ask(func() (board.Result, error) { return m.world.Do(m.ctx, command) }, m.report(did))
}

func (m *model) report(did string) func(board.Result, error) {
	return func(_ board.Result, err error) {
		if err != nil {
			m.complain("%v", err)
		} else if did != "" {
			m.tell("%s", did)
		}
	}
}

// quit exits once the person's commands have been answered, or when asked twice.
func (m *model) quit() {
	if m.unanswered == 0 || m.quitting {
		m.exit()
		return
	}
	m.quitting = true
	m.tell("waiting for the coordinator to answer; %s again quits at once", m.keys.first(scopeBoard, "quit"))
}

func (m *model) exit() { m.start(m.terminal.then(tea.Quit)) }

// source is who the board's keys speak for.
func (m *model) source() board.Source { return m.state.SourceFrom(m.inside) }
