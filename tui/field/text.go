// Package field holds the board's two text inputs. They draw no cursor of their
// own, so nothing blinks on a timer.
package field

import (
	"fmt"
	"math"
	"strings"

	"charm.land/bubbles/v2/textarea"
	tea "charm.land/bubbletea/v2"

	"muster/board"
	"muster/tui/paint"
)

const (
	// Text beyond either limit is folded. The text area redraws all that it
	// holds at every key, and silently cuts what has too many lines.
	foldBytes = 8 << 10
	foldLines = 100

	// tabMark stands for a tab, which the text area would turn into spaces.
	tabMark = "␉"
)

// Text is an input of several lines that gives back what was put into it,
// however long. A long insertion shows as a short label.
type Text struct {
	area  textarea.Model
	folds []fold
}

type fold struct{ label, text string }

// NewText returns an input that holds text.
func NewText(text string) *Text {
	area := textarea.New()
	area.Prompt, area.ShowLineNumbers = "", false
	area.DynamicHeight, area.MaxContentHeight, area.MaxWidth = true, math.MaxInt32, 0
	area.KeyMap.Paste.Unbind()
	area.KeyMap.CopySelection.Unbind()
	area.SetVirtualCursor(false)
	area.Focus()
	t := &Text{area: area}
	t.Set(text)
	return t
}

// Value returns the whole text.
func (t *Text) Value() string {
	pairs := []string{tabMark, "\t"}
	for _, f := range t.folds {
		pairs = append(pairs, f.label, f.text)
	}
	return strings.NewReplacer(pairs...).Replace(t.area.Value())
}

// Set replaces the text, and puts the cursor at its end.
func (t *Text) Set(text string) {
	t.folds = nil
	t.area.Reset()
	t.Insert(text)
}

// Insert adds text at the cursor, without its control characters.
func (t *Text) Insert(text string) {
	text = board.Printable(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text))
	lines := strings.Count(strings.TrimSuffix(text, "\n"), "\n") + 1
	if len(text) > foldBytes || lines > foldLines || strings.Contains(text, tabMark) {
		label := fmt.Sprintf("⟦text %d: %d lines, %d bytes⟧", len(t.folds)+1, lines, len(text))
		t.folds = append(t.folds, fold{label, text})
		text = label
	}
	t.area, _ = t.area.Update(tea.PasteMsg{Content: strings.ReplaceAll(text, "\t", tabMark)})
}

// Input takes a key or a paste.
func (t *Text) Input(msg tea.Msg) {
	if paste, ok := msg.(tea.PasteMsg); ok {
		t.Insert(paste.Content)
		return
	}
	times := 1
	if key, ok := msg.(tea.KeyPressMsg); ok && key.String() == "backspace" {
		times = max(t.labelBeforeCursor(), 1)
	}
	for range times {
		t.area, _ = t.area.Update(msg)
	}
}

// labelBeforeCursor measures the label of a fold or a file that ends at the cursor, if one does.
func (t *Text) labelBeforeCursor() int {
	line := []rune(strings.Split(t.area.Value(), "\n")[t.area.Line()])
	before := string(line[:min(t.area.Column(), len(line))])
	if start := strings.LastIndex(before, "⟦"); start >= 0 && strings.HasSuffix(before, "⟧") && strings.Count(before[start:], "⟧") == 1 {
		return len([]rune(before[start:]))
	}
	return 0
}

// AtTop reports whether the cursor is on the first row.
func (t *Text) AtTop() bool { return t.area.Line() == 0 && t.area.LineInfo().RowOffset == 0 }

// AtBottom reports whether the cursor is on the last row.
func (t *Text) AtBottom() bool {
	info := t.area.LineInfo()
	return t.area.Line() == t.area.LineCount()-1 && info.RowOffset >= info.Height-1
}

// Draw returns between least and most lines, as the text needs, and the cursor.
func (t *Text) Draw(theme *paint.Theme, placeholder string, width, least, most int) ([]string, tea.Position) {
	style := textarea.StyleState{Placeholder: theme.FaintStyle, Selection: theme.FaintStyle.Reverse(true)}
	t.area.SetStyles(textarea.Styles{Focused: style})
	t.area.Placeholder = theme.Cut(placeholder, width)
	t.area.MinHeight, t.area.MaxHeight = least, max(least, most)
	t.area.SetWidth(width)
	t.area, _ = t.area.Update(nil) // scrolls to the cursor at the new size
	return strings.Split(t.area.View(), "\n"), t.area.Cursor().Position
}
