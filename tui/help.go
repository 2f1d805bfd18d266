package tui

import (
	"fmt"
	"slices"
	"strings"

	"muster/tui/paint"
)

const (
	// A column is as wide as its longest line, but gives way to make room for another.
	helpColumnWidth, minHelpColumnWidth = 64, 56
	maxHelpColumns                      = 3
	helpKeysWidth                       = 16
)

// help lists the key table, and what the signs mean.
type help struct {
	// first are the scopes that the person came from.
	first []scope
	top   int
}

func (m *model) openHelp() { m.open(&help{first: m.scopes()}) }

func (*help) scopes() []scope { return []scope{scopeHelp} }

// helpPage is how far one page moves the help: the lines in sight, but for the last.
func (m *model) helpPage() int { return max(m.layout.floatArea.Inside().Height-1, 1) }

func (h *help) float(m *model, room paint.Rect) block {
	t := m.theme
	across := clamp((room.Width-2)/minHelpColumnWidth, 1, maxHelpColumns)
	whole := floatWidth(across*helpColumnWidth+2, room)
	width := (whole - 2) / across
	lines := inColumns(t, h.sections(m, width), across, width)

	height := clamp(room.Height-2, 1, len(lines))
	h.top = clamp(h.top, 0, len(lines)-height)
	box := paint.Box{Title: t.Strong.Paint("Keys"), Ink: t.Accent}
	if below := len(lines) - height - h.top; below > 0 {
		box.Position = t.Faint.Paint(fmt.Sprintf("↓ %d more", below))
	}
	return block{lines: t.Frame(box, lines[h.top:], whole, height+2)}
}

// sections returns the keys that applied when the help was opened, the signs, and the other keys.
func (h *help) sections(m *model, width int) [][]string {
	t := m.theme
	entry := func(label, text string) (lines []string) {
		if t.Width(label) >= helpKeysWidth {
			lines, label = []string{"  " + label}, ""
		}
		for _, line := range t.Wrap(text, width-helpKeysWidth-2, 2) {
			lines, label = append(lines, "  "+t.Fit(label, helpKeysWidth)+line), ""
		}
		return lines
	}
	var first, sections [][]string
	for _, section := range m.keys.sections() {
		lines := []string{" " + t.Strong.Paint(section[0].scope.title)}
		for _, b := range section {
			if m.offers(&b) {
				lines = append(lines, entry(t.Accent.Paint(strings.Join(b.keys, " ")), b.help)...)
			}
		}
		switch s := section[0].scope; {
		case s == h.first[0]:
			first = slices.Insert(first, 0, lines)
		case slices.Contains(h.first, s):
			first = append(first, lines)
		case s != scopeHelp:
			sections = append(sections, lines)
		}
	}
	signs := []string{" " + t.Strong.Paint("Signs")}
	for _, s := range legend(t) {
		signs = append(signs, entry(s.ink.Paint(s.sign), s.resources)...)
	}
	return slices.Concat(first, [][]string{signs}, sections)
}

// inColumns deals whole sections into columns of about one height.
func inColumns(t *paint.Theme, sections [][]string, across, width int) []string {
	total := 0
	for _, section := range sections {
		total += len(section) + 1
	}
	var lines []string
	var dealt, column, y int
	for _, section := range sections {
		if next := (dealt + len(section)/2) * across / total; next > column {
			column, y = next, 0
		}
		for _, line := range section {
			for len(lines) <= y {
				lines = append(lines, "")
			}
			lines[y] = t.Fit(lines[y], column*width) + line
			y++
		}
		dealt, y = dealt+len(section)+1, y+1
	}
	return lines
}
