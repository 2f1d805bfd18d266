package tui

import (
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"

	"muster/board"
	"muster/tui/field"
	"muster/tui/paint"
)

const (
	sheetWidth   = 84
	maxTextLines = 10
	labelWidth   = 14
)

// entry is one field of a sheet: a text, a line or a choice.
type entry struct {
	label, placeholder string
	// advice shows while it has the cursor.
	advice string

	text *writing
	// lines is the height of an empty text, given room.
	lines int

	line *field.Line

	options []string
	chosen  string

	// edited, if set, is called when the person has changed it.
	edited func(*model)
}

func textEntry(label, placeholder string, lines int) *entry {
	w := newWriting("")
	return &entry{label: label, placeholder: placeholder, text: &w, lines: lines}
}

func lineEntry(label, placeholder string) *entry {
	return &entry{label: label, placeholder: placeholder, line: field.NewLine("")}
}

func choiceEntry[T ~string](label string, chosen T, options ...T) *entry {
	e := &entry{label: label, chosen: string(chosen)}
	for _, option := range options {
		e.options = append(e.options, string(option))
	}
	return e
}

// The options of a choice that is on or off.
const no, yes = "no", "yes"

func (e *entry) value() string {
	switch {
	case e.text != nil:
		return e.text.text.Value()
	case e.line != nil:
		return strings.TrimSpace(e.line.Value())
	}
	return e.chosen
}

func (e *entry) set(value string) {
	switch {
	case e.text != nil:
		e.text.text.Set(value)
	case e.line != nil:
		e.line = field.NewLine(value)
	default:
		e.chosen = value
	}
}

// list returns the lines of a text that are not blank.
// It is never nil, which a command would take for no change.
func (e *entry) list() []string {
	lines := []string{}
	for line := range strings.Lines(e.value()) {
		if line = strings.TrimSpace(line); line != "" {
			lines = append(lines, line)
		}
	}
	return lines
}

func (e *entry) input(msg tea.Msg) {
	switch key, pressed := msg.(tea.KeyPressMsg); {
	case e.text != nil:
		e.text.text.Input(msg)
	case e.line != nil:
		e.line.Input(msg)
	case pressed && len(e.options) > 0:
		by := map[string]int{"left": len(e.options) - 1, "right": 1, "space": 1}[key.String()]
		e.chosen = e.options[(max(slices.Index(e.options, e.chosen), 0)+by)%len(e.options)]
	}
}

// draw returns its lines, and its cursor if it has one. A text takes at most spare more than one.
func (e *entry) draw(t *paint.Theme, width, spare int, focused bool) ([]string, *tea.Position) {
	switch {
	case e.text != nil:
		lines, cursor := e.text.text.Draw(t, e.placeholder, width, min(e.lines, spare+1), min(maxTextLines, spare+1))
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

// sheet is what every form has: fields in the order of the Tab key, and a row to make.
type sheet struct {
	entries []*entry
	focus   int
	// sent is set from Enter until the new row is there, and made once the
	// coordinator has named that row.
	sent bool
	made rowID
}

// sheeted is a mode that has a sheet.
type sheeted interface{ fields() *sheet }

func (s *sheet) fields() *sheet  { return s }
func (s *sheet) focused() *entry { return s.entries[s.focus] }

func (s *sheet) turn(by int) { s.focus = (s.focus + by + len(s.entries)) % len(s.entries) }

// pen gives the cursor to the first text, unless one has it.
func (s *sheet) pen() *writing {
	if s.focused().text == nil {
		s.focus = slices.IndexFunc(s.entries, func(e *entry) bool { return e.text != nil })
	}
	return s.focused().text
}

func (s *sheet) input(m *model, msg tea.Msg) {
	e := s.focused()
	before := e.value()
	if e.input(msg); e.edited != nil && e.value() != before {
		e.edited(m)
	}
}

// textUp and textDown are the arrows in any writer. In a sheet they also move
// between fields, and only the first has the history.
func textUp(w writer, m *model) {
	if form, ok := w.(sheeted); ok {
		if s := form.fields(); s.focused().text == nil || s.focus > 0 && s.focused().text.text.AtTop() {
			s.focus = max(s.focus-1, 0)
			return
		}
	}
	w.pen().up(m)
}

func textDown(w writer, _ *model) {
	form, ok := w.(sheeted)
	if !ok {
		w.pen().down()
	} else if s := form.fields(); s.focused().text == nil || !s.focused().text.down() {
		s.focus = min(s.focus+1, len(s.entries)-1)
	}
}

// answered takes the coordinator's word on the row that the sheet of a form asked for.
func (s *sheet) answered(m *model, form mode, made rowID, err error) {
	if s.sent = err == nil && m.isOpen(form); s.sent {
		s.made = made
	}
	if err != nil {
		m.held = nil // they were meant for a row that will not come
	}
}

// arrive closes a form once its row is there, and reports whether it did.
func (s *sheet) arrive(m *model, form mode) bool {
	r := m.list.byID[s.made]
	if r != nil {
		m.close(form)
		m.reveal(r)
	}
	return r != nil
}

func (s *sheet) closed(m *model) {
	for _, e := range s.entries {
		if e.text != nil {
			e.text.setAside(m)
		}
	}
	if s.made != nil {
		s.sent, s.made = false, nil
	}
}

// frame draws the sheet above some painted notes, scrolled to the field that has the cursor.
func (s *sheet) frame(m *model, room paint.Rect, title, status string, notes []string) block {
	t, width := m.theme, floatWidth(sheetWidth, room)
	height := max(room.Height-2, 1)
	spare := height - len(s.entries) - len(notes)
	var lines []string
	var cursor *tea.Position
	var at int // the line to keep in sight
	for i, e := range s.entries {
		ink, label, share := t.Faint, e.label, max(spare/2, 0)
		if i == s.focus {
			ink, label, share = t.Accent+t.Strong, label+" ▸", max(spare, min(2, height-1))
		}
		values, position := e.draw(t, max(width-2*dockInset-labelWidth, 1), share, i == s.focus)
		if spare -= len(values) - 1; i == s.focus {
			if at = len(lines); position != nil {
				at += position.Y
				cursor = &tea.Position{X: dockInset + labelWidth + position.X}
			}
		}
		lines = append(lines, paint.Hang(" "+ink.Paint(t.Fit(label, labelWidth)), paint.Spaces(labelWidth+1), values)...)
	}
	lines = append(lines, notes...)
	height = min(height, len(lines))
	top := clamp(at-height/2, 0, len(lines)-height)
	if s.sent {
		cursor = nil
	} else if cursor != nil {
		cursor.Y = 1 + at - top
	}
	box := paint.Box{Title: t.Strong.Paint(title), Status: t.Faint.Paint(status), Ink: t.Accent}
	if top+height < len(lines) {
		box.Position = t.Faint.Paint("↓ more")
	}
	return block{t.Frame(box, lines[top:], width, height+2), cursor}
}
