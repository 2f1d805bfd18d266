package tui

import (
	"path/filepath"
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"

	"muster/board"
	"muster/tui/field"
	"muster/tui/paint"
)

// formField is one field of a form: a text, a line or a choice.
type formField struct {
	label, placeholder string
	// advice shows while it has the cursor.
	advice string

	box *textBox
	// lines is the height of an empty text, given room.
	lines int

	line *field.Line

	options []string
	chosen  string

	// edited, if set, is called when the person has changed it.
	edited func(*model)
}

func textField(label, placeholder string, lines int) *formField {
	w := newTextBox("")
	return &formField{label: label, placeholder: placeholder, box: &w, lines: lines}
}

func lineField(label, placeholder string) *formField {
	return &formField{label: label, placeholder: placeholder, line: field.NewLine("")}
}

func choiceField[T ~string](label string, chosen T, options ...T) *formField {
	e := &formField{label: label, chosen: string(chosen)}
	for _, option := range options {
		e.options = append(e.options, string(option))
	}
	return e
}

// The options of a choice that is on or off.
const no, yes = "no", "yes"

func yesOrNo(on bool) string {
	if on {
		return yes
	}
	return no
}

func (e *formField) value() string {
	switch {
	case e.box != nil:
		return e.box.text.Value()
	case e.line != nil:
		return strings.TrimSpace(e.line.Value())
	}
	return e.chosen
}

func (e *formField) set(value string) {
	switch {
	case e.box != nil:
		e.box.text.Set(value)
	case e.line != nil:
		e.line = field.NewLine(value)
	default:
		e.chosen = value
	}
}

// list returns the lines of a text that are not blank.
// It is never nil, which a command would take for no change.
func (e *formField) list() []string {
	lines := []string{}
	for line := range strings.Lines(e.value()) {
		line = strings.TrimSpace(line)
		if line != "" {
			lines = append(lines, line)
		}
	}
	return lines
}

func (e *formField) input(msg tea.Msg) {
	switch key, pressed := msg.(tea.KeyPressMsg); {
	case e.box != nil:
		e.box.text.Input(msg)
	case e.line != nil:
		e.line.Input(msg)
	case pressed && len(e.options) > 0:
		by := map[string]int{"left": len(e.options) - 1, "right": 1, "space": 1}[key.String()]
		e.chosen = e.options[(max(slices.Index(e.options, e.chosen), 0)+by)%len(e.options)]
	}
}

// draw returns its lines, and its cursor if it has one. A text may grow by spare lines.
func (e *formField) draw(t *paint.Theme, width, spare int, focused bool) ([]string, *tea.Position) {
	switch {
	case e.box != nil:
		lines, cursor := e.box.text.Draw(t, e.placeholder, width, min(e.lines, spare+1), min(maxTextLines, spare+1))
		return lines, &cursor
	case e.line != nil:
		line, column := e.line.Draw(t, e.placeholder, width, focused)
		return []string{line}, &tea.Position{X: column}
	}
	var line string
	var hidden int // as much as keeps the chosen one in sight
	for _, option := range e.options {
		if option == e.chosen {
			line += t.Accent.Paint("● ") + t.Strong.Paint(board.Plain(option))
			hidden = max(t.Width(line)-width, 0)
		} else {
			line += t.Faint.Paint("○ " + board.Plain(option))
		}
		line += "  "
	}
	return []string{t.Window(line, hidden, width)}, nil
}

// dirField completes the directories of rows and of earlier sessions, and then those on disk.
func dirField(dir string) *formField {
	e := lineField("Directory", "where the board was opened")
	e.set(dir)
	e.advice = "→ completes"
	e.edited = func(m *model) {
		line, typed := e.line, e.line.Value()
		recent, listed := m.memory.Dirs, []string{}
		for place := range m.list.dirs {
			if place.on == m {
				listed = append(listed, board.Plain(m.abbreviate(place.dir)))
			}
		}
		m.start(func() tea.Msg {
			slices.Sort(listed)
			paths := slices.Concat(recent, listed, m.completions(typed))
			return outcome(func(*model) {
				if line.Value() == typed {
					line.Suggest(paths)
				}
			})
		})
	}
	return e
}

// completions lists the directories that a path being typed could go on to. It can block.
func (m *model) completions(path string) (paths []string) {
	parent, begun := filepath.Split(path)
	names, _ := m.machine.Subdirectories(m.ctx, parent) // then there is nothing to offer
	for _, name := range names {
		if strings.HasPrefix(name, begun) && (begun != "" || !strings.HasPrefix(name, ".")) {
			paths = append(paths, parent+name+"/")
		}
	}
	slices.Sort(paths)
	return paths
}
