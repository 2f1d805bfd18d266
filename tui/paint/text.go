package paint

import (
	"strings"

	"github.com/charmbracelet/x/ansi"
)

// tab is what a tab is drawn as.
const tab = "    "

// Untab replaces the tabs in a text.
func Untab(text string) string { return strings.ReplaceAll(text, "\t", tab) }

// Spaces returns n spaces, or none if n is negative.
func Spaces(n int) string { return strings.Repeat(" ", max(n, 0)) }

// Width measures a line in cells.
func (t *Theme) Width(line string) int { return t.Method.StringWidth(line) }

// Cut shortens a line to a width, ending it in an ellipsis if it must.
func (t *Theme) Cut(line string, width int) string {
	if width <= 0 {
		return ""
	}
	return t.Method.Truncate(line, width, "…")
}

// Fit cuts or pads a line to exactly a width.
func (t *Theme) Fit(line string, width int) string {
	has := t.Width(line)
	if has > width {
		line = t.Cut(line, width)
		has = t.Width(line)
	}
	return line + Spaces(width-has)
}

// Spread puts two texts at the ends of a line. The left one gives way.
func (t *Theme) Spread(left, right string, width int) string {
	right = t.Cut(right, width)
	return t.Fit(left, width-t.Width(right)) + right
}

// Join puts dots between as many of the first parts as fit whole.
func (t *Theme) Join(parts []string, width int) string {
	var line, gap string
	for _, part := range parts {
		width -= t.Width(gap + part)
		if width < 0 {
			break
		}
		line, gap = line+gap+part, t.Line.Paint(" · ")
	}
	return line
}

// Window returns exactly width cells of a styled line, from a column on. Half
// of a wide character becomes a space.
func (t *Theme) Window(line string, from, width int) string {
	if from > 0 {
		if before := t.Width(t.Method.Truncate(line, from, "")); before < from {
			line = t.Method.TruncateLeft(line, from+1, " ")
		} else {
			line = t.Method.TruncateLeft(line, from, "")
		}
	}
	has := t.Width(line)
	if has > width {
		line = t.Method.Truncate(line, width, "")
		has = t.Width(line)
	}
	return line + ansi.ResetStyle + Spaces(width-has)
}

// Wrap breaks plain text into at most limit lines. The last ends in an
// ellipsis if text was left out.
func (t *Theme) Wrap(text string, width, limit int) []string {
	const bytesPerCell = 8 // spares a long text the full treatment
	width = max(width, 2)
	enough := bytesPerCell * width * limit
	if len(text) > enough {
		text = strings.ToValidUTF8(text[:enough], "") + "…"
	}
	lines := strings.Split(t.Method.Wrap(Untab(text), width, ""), "\n")
	if len(lines) > limit {
		lines = lines[:limit]
		lines[limit-1] = t.Cut(lines[limit-1]+" …", width)
	}
	return lines
}

// Centre places lines in the middle of an area, as one left-aligned block.
func (t *Theme) Centre(lines []string, width, height int) []string {
	widest := 0
	for _, line := range lines {
		widest = max(widest, t.Width(line))
	}
	placed := make([]string, max((height-len(lines))/2, 0), max(height, len(lines)))
	for _, line := range lines {
		placed = append(placed, Spaces((width-widest)/2)+line)
	}
	return placed
}
