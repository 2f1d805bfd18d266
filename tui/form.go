package tui

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"

	"muster/board"
	"muster/coordinator/api"
	"muster/internal/config"
	"muster/internal/home"
	"muster/tui/field"
	"muster/tui/paint"
)

// formField is a field of the form, in the order of the Tab key.
type formField int

const (
	fieldTask formField = iota
	fieldAgent
	fieldDir
	fieldName
	fieldModel
	fieldCount
)

const (
	formWidth    = 84
	maxTaskLines = 10
	labelWidth   = 12
	// A session begins at the size of the preview, so that all of it shows,
	// but no smaller than programs expect.
	minSessionCols, minSessionRows = 60, 24
)

// form starts a session. There is one, so it remembers the last choices.
type form struct {
	writing
	focus  formField
	agents []string
	agent  string
	lines  map[formField]*field.Line

	// starting is set from Enter until the new row is there, and made once
	// the coordinator has named that row.
	starting bool
	made     board.ViewID
}

func newForm(dir, task string) *form {
	return &form{writing: newWriting(task), lines: map[formField]*field.Line{
		fieldDir: field.NewLine(dir), fieldName: field.NewLine(""), fieldModel: field.NewLine(""),
	}}
}

func (m *model) openForm() {
	f := m.form
	f.focus = fieldTask
	m.open(f)
	m.start(func() tea.Msg {
		agents, err := m.world.Agents()
		return outcome(func(m *model) {
			if f.agents = agents; !slices.Contains(agents, f.agent) {
				f.agent = agents[0]
			}
			if err != nil {
				m.complain("%v", err)
			}
		})
	})
}

func (*form) scopes() []scope { return []scope{scopeForm, scopeText} }

func (f *form) pen() *writing {
	f.focus = fieldTask
	return &f.writing
}

func (f *form) next(*model)     { f.focus = (f.focus + 1) % fieldCount }
func (f *form) previous(*model) { f.focus = (f.focus + fieldCount - 1) % fieldCount }

func (f *form) input(m *model, msg tea.Msg) {
	switch f.focus {
	case fieldTask:
		f.text.Input(msg)
	case fieldAgent:
		if key, ok := msg.(tea.KeyPressMsg); ok && len(f.agents) > 0 {
			by := map[string]int{"left": len(f.agents) - 1, "right": 1, "space": 1}[key.String()]
			f.agent = f.agents[(slices.Index(f.agents, f.agent)+by)%len(f.agents)]
		}
	case fieldDir:
		f.lines[fieldDir].Input(msg)
		f.completeDir(m)
	default:
		f.lines[f.focus].Input(msg)
	}
}

// textUp and textDown are the arrows in any writer. In the form they also move
// between fields.
func textUp(w writer, m *model) {
	if f, ok := w.(*form); ok && f.focus != fieldTask {
		f.previous(m)
		return
	}
	w.pen().up(m)
}

func textDown(w writer, m *model) {
	f, inForm := w.(*form)
	if inForm && f.focus != fieldTask || !w.pen().down() && inForm {
		f.focus = min(f.focus+1, fieldCount-1)
	}
}

// completeDir suggests the directories of other rows, and then those on disk.
func (f *form) completeDir(m *model) {
	line, known := f.lines[fieldDir], slices.Collect(maps.Keys(m.list.dirs))
	typed := line.Value()
	m.start(func() tea.Msg {
		for i, dir := range known {
			known[i] = board.Plain(home.Abbreviate(dir))
		}
		slices.Sort(known)
		paths := slices.Concat(known, slices.Sorted(slices.Values(m.world.Directories(typed))))
		return outcome(func(*model) {
			if line.Value() == typed {
				line.Suggest(paths)
			}
		})
	})
}

func (f *form) changed(m *model) {
	m.memory.setTask(f.text.Value())
	if r := m.list.byID[f.made]; r != nil {
		m.close(f)
		m.list.setFilter(filter{})
		m.list.selectRow(r)
	}
}

func (f *form) closed(m *model) {
	f.setAside(m)
	m.memory.setTask(f.text.Value())
	if f.made != 0 {
		f.starting, f.made = false, 0
	}
}

func (f *form) submit(m *model) {
	value := func(name formField) string { return strings.TrimSpace(f.lines[name].Value()) }
	pane := m.sideRoom().Inside()
	start := api.Start{
		Choice: config.Choice{Agent: f.agent, Model: value(fieldModel)},
		Name:   value(fieldName), Dir: value(fieldDir), Prompt: f.text.Value(),
		Size: board.Size{
			Cols: clamp(pane.Width, minSessionCols, board.MaxCols),
			Rows: clamp(pane.Height, minSessionRows, board.MaxRows),
		},
	}
	if strings.TrimSpace(start.Prompt) == "" {
		start.Prompt = ""
	}
	f.starting = true
	m.ask(func() (board.Result, error) { return m.world.Start(m.ctx, start) }, func(result board.Result, err error) {
		if f.starting = err == nil && m.isOpen(f); f.starting {
			f.made = result.View
		}
		if err != nil {
			m.held = nil // they were meant for a row that will not come
			m.complain("not started: %v", err)
			return
		}
		m.tell("started; %s attaches, and %s brings you back", m.keys.first(scopeRow, "attach"), m.keys.first(scopeSession, "back to the board"))
		f.setAside(m)
		m.memory.addText(start.Prompt)
		f.text.Set("")
		f.lines[fieldName] = field.NewLine("")
		m.memory.setTask("")
		m.keepMemory(true)
	})
}

func (f *form) float(m *model, room paint.Rect) block {
	t, width := m.theme, floatWidth(formWidth, room)
	valueWidth := max(width-2*dockInset-labelWidth, 1)
	spare := room.Height - 2 - int(fieldCount) // lines, after the border and the other fields

	var lines []string
	var cursor *tea.Position
	add := func(name formField, label string, values []string, at *tea.Position) {
		ink := t.Faint
		if name == f.focus {
			ink, label = t.Accent+t.Strong, label+" ▸"
			if at != nil && !f.starting {
				cursor = &tea.Position{X: dockInset + labelWidth + at.X, Y: 1 + len(lines) + at.Y}
			}
		}
		for _, value := range values {
			lines = append(lines, " "+ink.Paint(t.Fit(label, labelWidth))+value)
			label = ""
		}
	}
	addLine := func(name formField, label, placeholder string) {
		value, column := f.lines[name].Draw(t, placeholder, valueWidth, name == f.focus)
		add(name, label, []string{value}, &tea.Position{X: column})
	}

	placeholder := "What should it do? (optional)"
	if f.agent == board.AgentShell {
		placeholder = "A command to run (optional)"
	}
	task, at := f.text.Draw(t, placeholder, valueWidth, clamp(spare, 1, 3), min(spare, maxTaskLines))
	add(fieldTask, "Task", append(task, ""), &at)
	add(fieldAgent, "Agent", []string{f.drawAgents(t, valueWidth)}, nil)
	addLine(fieldDir, "Directory", "where the board was opened")
	addLine(fieldName, "Name", "taken from the task")
	addLine(fieldModel, "Model", "the agent's own default")

	box := paint.Box{Title: t.Strong.Paint("New session"), Status: t.Faint.Paint(f.advice()), Ink: t.Accent}
	return block{t.Frame(box, lines, width, len(lines)+2), cursor}
}

func (f *form) advice() string {
	switch {
	case f.starting:
		return "starting " + board.Plain(cmp.Or(f.agent, "the session")) + "…"
	case f.focus == fieldAgent && len(f.agents) > 1:
		return "← → choose"
	case f.focus == fieldDir:
		return "→ completes"
	case len(f.agents) == 1:
		return "no agent is installed, so this starts your shell"
	}
	return ""
}

// drawAgents shows the choices, from as far along as keeps the chosen one in sight.
func (f *form) drawAgents(t *paint.Theme, width int) string {
	var line string
	var hidden int
	for _, name := range f.agents {
		if name == f.agent {
			line += t.Accent.Paint("● ") + t.Strong.Paint(board.Plain(name))
			hidden = max(t.Width(line)-width, 0)
		} else {
			line += t.Faint.Paint("○ " + board.Plain(name))
		}
		line += "  "
	}
	return t.Window(line, hidden, width)
}
