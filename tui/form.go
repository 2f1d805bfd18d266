package tui

import (
	"slices"

	tea "charm.land/bubbletea/v2"

	"muster/tui/paint"
)

const (
	formWidth    = 84
	maxTextLines = 10
	labelWidth   = 14
)

// form is the part that all forms share: fields in the order of the Tab key, and a row to make.
type form struct {
	fields []*formField
	focus  int
	// machine is nil unless the form offers several.
	machine *formField
	// sent is set from Enter until the new row is there, and made once the
	// coordinator has named that row.
	sent bool
	made rowID
}

// formMode is a mode that embeds a form.
type formMode interface{ asForm() *form }

func (f *form) asForm() *form       { return f }
func (f *form) focused() *formField { return f.fields[f.focus] }

func (f *form) turn(by int) { f.focus = (f.focus + by + len(f.fields)) % len(f.fields) }

// focusText gives the cursor to the first text, unless one has it.
func (f *form) focusText() *textBox {
	if f.focused().box == nil {
		f.focus = slices.IndexFunc(f.fields, func(e *formField) bool { return e.box != nil })
	}
	return f.focused().box
}

func (f *form) input(m *model, msg tea.Msg) {
	e := f.focused()
	before := e.value()
	e.input(msg)
	if e.edited != nil && e.value() != before {
		e.edited(m)
	}
}

// textUp and textDown are the arrows in any text box. In a form they also move
// between fields, and only the first has the history.
func textUp(md textMode, m *model) {
	if inForm, ok := md.(formMode); ok {
		if f := inForm.asForm(); f.focused().box == nil || f.focus > 0 && f.focused().box.text.AtTop() {
			f.focus = max(f.focus-1, 0)
			return
		}
	}
	md.focusText().up(m)
}

func textDown(md textMode, _ *model) {
	inForm, ok := md.(formMode)
	if !ok {
		md.focusText().down()
	} else if f := inForm.asForm(); f.focused().box == nil || !f.focused().box.down() {
		f.focus = min(f.focus+1, len(f.fields)-1)
	}
}

// answered takes the coordinator's word on the row that the form asked for. Self is
// the mode that the form is part of.
func (f *form) answered(m *model, self mode, made rowID, err error) {
	f.sent = err == nil && m.isOpen(self)
	if f.sent {
		f.made = made
	}
	if err != nil {
		m.typedAhead = nil // they were meant for a row that will not come
	}
}

// arrive closes a form once its row is there, and reports whether it did.
func (f *form) arrive(m *model, self mode) bool {
	r := m.row(f.made)
	if r != nil {
		m.close(self)
		m.reveal(r)
	}
	return r != nil
}

func (f *form) closed(m *model) {
	for _, e := range f.fields {
		if e.box != nil {
			e.box.setAside(m)
		}
	}
	if f.made != nil {
		f.sent, f.made = false, nil
	}
}

// frame draws the form above some painted notes, scrolled to the field that has the cursor.
func (f *form) frame(m *model, room paint.Rect, title, status string, notes []string) block {
	t, width := m.theme, floatWidth(formWidth, room)
	height := max(room.Height-2, 1)
	spare := height - len(f.fields) - len(notes)
	var lines []string
	var cursor *tea.Position
	var at int // the line to keep in sight
	for i, e := range f.fields {
		ink, label, share := t.Faint, e.label, max(spare/2, 0)
		if i == f.focus {
			ink, label, share = t.Accent+t.Strong, label+" ▸", max(spare, min(2, height-1))
		}
		values, position := e.draw(t, max(width-2*dockInset-labelWidth, 1), share, i == f.focus)
		spare -= len(values) - 1
		if i == f.focus {
			at = len(lines)
			if position != nil {
				at += position.Y
				cursor = &tea.Position{X: dockInset + labelWidth + position.X}
			}
		}
		lines = append(lines, paint.Hang(" "+ink.Paint(t.Fit(label, labelWidth)), paint.Spaces(labelWidth+1), values)...)
	}
	lines = append(lines, notes...)
	height = min(height, len(lines))
	top := clamp(at-height/2, 0, len(lines)-height)
	if f.sent {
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

// recall fills in what was typed into a form and never saved.
func (f *form) recall(m *model, name string) {
	for _, e := range f.fields {
		if d, ok := m.memory.Drafts[name+" "+e.label]; ok {
			e.set(d.Text)
		}
	}
}

// keep makes a draft of each field that differs from what it began as.
func (f *form) keep(m *model, name string, began map[*formField]string) {
	for _, e := range f.fields {
		text := e.value()
		if text == began[e] {
			text = ""
		}
		m.memory.keepText(name+" "+e.label, text)
	}
}
