package field_test

import (
	"strings"
	"testing"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"

	"muster/tui/field"
	"muster/tui/paint"
)

func TestTextGivesBackWhatWasPasted(t *testing.T) {
	for _, text := range []string{
		"tabs\tand\n\nblank lines\n", "日本語 👩‍👩‍👧 e\u0301", "a literal ␉", "⟦text 1: 1 lines, 3 bytes⟧",
		strings.Repeat("line\n", 20_000), strings.Repeat("x", 1<<20),
	} {
		input := field.NewText("<")
		input.Input(tea.PasteMsg{Content: text})
		input.Input(tea.KeyPressMsg{Code: '>', Text: ">"})
		if got := input.Value(); got != "<"+text+">" {
			t.Errorf("pasted %.40q (%d bytes), got %.40q (%d bytes)", text, len(text), got, len(got))
		}
	}
}

func TestTextKeepsLineEndsAndDropsControls(t *testing.T) {
	if got := field.NewText("a\r\nb\rc\x1b[201~\x03").Value(); got != "a\nb\nc" {
		t.Errorf("got %q", got)
	}
}

func TestBackspaceRemovesAFoldWhole(t *testing.T) {
	input := field.NewText("see ")
	input.Insert(strings.Repeat("line\n", 500))
	input.Input(tea.KeyPressMsg{Code: tea.KeyBackspace})
	if input.Value() != "see " {
		t.Errorf("left %.60q", input.Value())
	}
}

func TestTextGrowsAndThenScrollsToItsCursor(t *testing.T) {
	theme := paint.New(paint.Terminal{})
	input := field.NewText("1\n2")
	if lines, cursor := input.Draw(theme, "", 20, 1, 3); len(lines) != 2 || cursor != (tea.Position{X: 1, Y: 1}) {
		t.Errorf("drew %q with the cursor at %v", lines, cursor)
	}
	input.Insert("\n3\n4\n5\n日本")
	lines, cursor := input.Draw(theme, "", 20, 1, 3)
	if len(lines) != 3 || !strings.Contains(lines[2], "日本") || cursor != (tea.Position{X: 4, Y: 2}) {
		t.Errorf("drew %q with the cursor at %v", lines, cursor)
	}
}

func TestLineScrollsToItsCursorAndCompletes(t *testing.T) {
	input := field.NewLine("/a/long/日本語/p")
	input.Suggest([]string{"/other", "/a/long/日本語/Path/"})
	input.Input(tea.KeyPressMsg{Code: tea.KeyRight})
	line, column := input.Draw(paint.New(paint.Terminal{}), "", 9, true)
	if ansi.Strip(line) != "語/Path/ " || column != 8 {
		t.Errorf("drew %q with the cursor at %d", line, column)
	}
}
