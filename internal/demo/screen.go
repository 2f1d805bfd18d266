package demo

import (
	"fmt"
	"strings"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"
)

// maxWidth lets the board's preview show a whole line.
const maxWidth = 66

// style is the parameter of an SGR sequence, from the terminal's own palette.
type style string

const (
	bold    style = "1"
	faint   style = "2"
	red     style = "31"
	green   style = "32"
	yellow  style = "33"
	magenta style = "35"
	cyan    style = "36"
)

func (s style) on(text string) string { return "\x1b[" + string(s) + "m" + text + "\x1b[m" }

// each paints every line of a text behind a margin.
func (s style) each(margin, text string) (lines []string) {
	for line := range strings.Lines(text) {
		lines = append(lines, s.on(margin+strings.TrimSuffix(line, "\n")))
	}
	return lines
}

func hanging(sign, text string) string {
	return sign + " " + strings.ReplaceAll(ansi.Wrap(text, maxWidth-2, ""), "\n", "\n  ")
}

// request shows a long prompt, such as a Run's brief, by its first line.
func request(prompt string) string {
	first, rest, long := strings.Cut(prompt, "\n")
	text := hanging(cyan.on("❯"), first)
	if long {
		text += "\n" + output(fmt.Sprint("and ", strings.Count(rest, "\n")+1, " more lines"))
	}
	return text
}

func speech(text string) string       { return hanging(magenta.on("●"), text) }
func tool(name, object string) string { return green.on("●") + " " + bold.on(name) + " " + object }
func output(text string) string       { return strings.Join(faint.each("  ", text), "\n") }

func difference(before, after string) string {
	return strings.Join(append(red.each("  - ", before), green.each("  + ", after)...), "\n")
}

func (d *dialog) lines(width int) []string {
	yes, no := cyan.on("❯ 1. Yes"), "  2. No"
	if d.onNo {
		yes, no = "  1. Yes", cyan.on("❯ 2. No")
	}
	rule := strings.Repeat("─", max(width-2, 0))
	lines := []string{yellow.on("╭" + rule + "╮")}
	for _, line := range []string{"May I run " + bold.on(d.command) + "?", yes, no} {
		lines = append(lines, yellow.on("│ ")+line+strings.Repeat(" ", max(width-4-ansi.StringWidth(line), 0))+yellow.on(" │"))
	}
	return append(lines, yellow.on("╰"+rule+"╯"), faint.on("  On the board, y allows it and X denies it."))
}

func (s *session) View() tea.View {
	width := max(min(s.width-1, maxWidth), 1)
	label := magenta.on("◆ ") + bold.on("scripted agent") + faint.on(" · no model, no network")
	var foot []string
	if s.dialog != nil {
		foot = s.dialog.lines(width)
	} else {
		if s.doing != "" {
			foot = []string{yellow.on("○ " + string(s.doing) + "…"), ""}
		}
		typed := strings.ReplaceAll(s.input, "\n", " ")
		foot = append(foot, faint.on(strings.Repeat("─", width)), cyan.on("❯ ")+ansi.TruncateLeft(typed, ansi.StringWidth(typed)-width+3, ""))
	}
	lines := append([]string{label, ""}, s.lines[len(s.lines)-min(max(s.height-len(foot)-2, 0), len(s.lines)):]...)
	lines = append(lines, foot...)
	for i, line := range lines {
		lines[i] = " " + ansi.Truncate(line, width, "…")
	}
	view := tea.NewView(strings.Join(lines, "\n"))
	view.AltScreen, view.Cursor = true, tea.NewCursor(ansi.StringWidth(lines[len(lines)-1]), len(lines)-1)
	return view
}
