package tui

import (
	"fmt"
	"image/color"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/colorprofile"
	"github.com/charmbracelet/x/ansi"

	"muster/board"
	"muster/internal/config"
	"muster/tui/paint"
)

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
		terminal.Light = m.background == config.ThemeLight || m.background != config.ThemeDark && !msg.IsDark()
		m.colors.Background = colorReport(msg.Color)
		colors := m.colors
		m.start(func() tea.Msg { return failure(m.machine.RememberColors(colors)) })
		m.onEach((*model).tellColors)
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
