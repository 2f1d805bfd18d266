// Package paint turns text into the styled lines of an exact width that a
// frame is made of. It knows nothing of what the board shows.
package paint

import (
	"strings"

	"charm.land/lipgloss/v2"
	"github.com/charmbracelet/x/ansi"
)

// Ink is a style reduced to its escape sequence, because a frame uses hundreds.
type Ink string

func ink(style lipgloss.Style) Ink {
	sequence, _, _ := strings.Cut(style.Render("x"), "x")
	return Ink(sequence)
}

// Paint styles plain text.
func (i Ink) Paint(text string) string {
	if i == "" || text == "" {
		return text
	}
	return string(i) + text + ansi.ResetStyle
}

// Under styles text that has painted parts, which keep their own ink on top.
func (i Ink) Under(text string) string {
	return i.Paint(strings.ReplaceAll(text, ansi.ResetStyle, ansi.ResetStyle+string(i)))
}

// Terminal is what is known of the terminal that a theme is for.
type Terminal struct {
	Light bool
	// FewColors is set when there are at most the basic sixteen.
	FewColors bool
	// Method is how it measures emoji and other clusters.
	Method ansi.Method
}

// Theme names inks by their meaning.
type Theme struct {
	Terminal

	Strong, Faint, Line, Accent Ink
	Italic, Code                Ink
	Alert, Danger, Busy, Good   Ink
	// Selected, Match and Banner fill the background.
	Selected, Match, Banner Ink
	// Inserted and Deleted go on top of Good and Danger, for the words that changed.
	Inserted, Deleted Ink

	// FaintStyle is Faint, for components that take a style.
	FaintStyle lipgloss.Style
}

// New returns the theme for a terminal.
func New(terminal Terminal) *Theme {
	pick, plain := lipgloss.LightDark(!terminal.Light), lipgloss.NewStyle()
	color := func(light, dark lipgloss.ANSIColor, basic ansi.BasicColor) lipgloss.Style {
		if terminal.FewColors {
			return plain.Foreground(basic)
		}
		return plain.Foreground(pick(light, dark))
	}
	faint, line := color(242, 246, 0), color(249, 240, 0)
	selected := plain.Background(pick(lipgloss.ANSIColor(254), lipgloss.ANSIColor(237)))
	inserted := plain.Bold(true).Background(pick(lipgloss.ANSIColor(194), lipgloss.ANSIColor(22)))
	deleted := plain.Bold(true).Background(pick(lipgloss.ANSIColor(224), lipgloss.ANSIColor(52)))
	if terminal.FewColors {
		inserted, deleted = plain.Reverse(true), plain.Reverse(true)
		faint, line, selected = plain.Faint(true), plain.Faint(true), plain.Bold(true)
	}
	alert, danger := color(130, 214, lipgloss.Yellow), color(160, 203, lipgloss.Red)
	return &Theme{
		Terminal:   terminal,
		Strong:     ink(plain.Bold(true)),
		Italic:     ink(plain.Italic(true)),
		Code:       ink(color(30, 116, lipgloss.Cyan)),
		Inserted:   ink(inserted),
		Deleted:    ink(deleted),
		Faint:      ink(faint),
		Line:       ink(line),
		Accent:     ink(color(55, 141, lipgloss.Magenta)),
		Alert:      ink(alert),
		Danger:     ink(danger),
		Busy:       ink(color(25, 75, lipgloss.Cyan)),
		Good:       ink(color(28, 114, lipgloss.Green)),
		Selected:   ink(selected),
		Match:      ink(alert.Reverse(true)),
		Banner:     ink(danger.Reverse(true).Bold(true)),
		FaintStyle: faint,
	}
}
