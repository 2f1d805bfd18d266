package field

import (
	"charm.land/bubbles/v2/textinput"
	tea "charm.land/bubbletea/v2"

	"muster/board"
	"muster/tui/paint"
)

// Line is an input of one line. The right arrow accepts its suggestion.
type Line struct{ input textinput.Model }

// NewLine returns an input that holds text.
func NewLine(text string) *Line {
	input := textinput.New()
	input.Prompt, input.ShowSuggestions = "", true
	input.KeyMap.Paste.Unbind()
	input.SetVirtualCursor(false)
	input.Focus()
	input.SetValue(text)
	return &Line{input}
}

// Value returns the text.
func (l *Line) Value() string { return l.input.Value() }

// Suggest offers the first of these that begins with the text.
func (l *Line) Suggest(texts []string) { l.input.SetSuggestions(texts) }

// Input takes a key or a paste.
func (l *Line) Input(msg tea.Msg) {
	switch typed := msg.(type) {
	case tea.PasteMsg:
		msg = tea.PasteMsg{Content: board.Plain(typed.Content)}
	case tea.KeyPressMsg:
		if suggestion := l.suggestion(); typed.String() == "right" && suggestion != "" {
			l.input.SetValue(l.input.CurrentSuggestion())
			l.input.CursorEnd()
			return
		}
	}
	l.input, _ = l.input.Update(msg)
}

// suggestion returns what would complete the text, while the cursor is at its end.
func (l *Line) suggestion() string {
	whole, at := []rune(l.input.CurrentSuggestion()), l.input.Position()
	if at < len([]rune(l.Value())) || at > len(whole) {
		return ""
	}
	return string(whole[at:])
}

// Draw returns the line, scrolled to its cursor, and the cursor's column.
func (l *Line) Draw(theme *paint.Theme, placeholder string, width int, focused bool) (string, int) {
	text := l.Value()
	column := theme.Width(string([]rune(text)[:l.input.Position()]))
	switch {
	case text == "":
		text = theme.Faint.Paint(placeholder)
	case focused:
		text += theme.Faint.Paint(l.suggestion())
	}
	hidden := max(column-width+1, 0)
	return theme.Window(text, hidden, width), column - hidden
}
