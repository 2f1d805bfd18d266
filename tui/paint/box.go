package paint

import (
	"strings"

	"charm.land/lipgloss/v2"
	"github.com/charmbracelet/x/ansi"
)

// Rect is an area of the screen, in cells from its top left corner.
type Rect struct{ X, Y, Width, Height int }

// Contains reports whether a cell is in the area.
func (r Rect) Contains(x, y int) bool {
	return x >= r.X && x < r.X+r.Width && y >= r.Y && y < r.Y+r.Height
}

// Inside returns what a border leaves of the area.
func (r Rect) Inside() Rect {
	return Rect{r.X + 1, r.Y + 1, max(r.Width-2, 0), max(r.Height-2, 0)}
}

const (
	// TitleIndent is the column of a box at which its title begins.
	TitleIndent = 3
	// LabelMargins is what the two labels of an edge need around them.
	LabelMargins = 8
)

// Box is a border with text set into it. Where room is short, Title wins over
// Subtitle and Position over Status.
type Box struct {
	Title, Subtitle  string // above, left and right
	Status, Position string // below, left and right
	// Ink is the border's, if not the theme's Line.
	Ink Ink
}

// Frame draws a box of exactly width by height around lines, which it cuts and
// pads to fit.
func (t *Theme) Frame(box Box, lines []string, width, height int) []string {
	if width < 2 || height < 2 {
		return make([]string, max(height, 0))
	}
	if box.Ink == "" {
		box.Ink = t.Line
	}
	border, inner := lipgloss.RoundedBorder(), width-2
	box.Subtitle = t.Cut(box.Subtitle, inner-LabelMargins-t.Width(box.Title))
	const leastLabel = 5 // a shorter stump says nothing
	room := inner - LabelMargins - t.Width(box.Position)
	if room < min(leastLabel, t.Width(box.Status)) {
		room = 0
	}
	box.Status = t.Cut(box.Status, room)

	edge := func(start, left, right, end string) string {
		if left != "" {
			left = box.Ink.Paint(border.Top) + " " + t.Cut(left, inner-4) + " "
		}
		if right != "" {
			right = " " + t.Cut(right, inner-4) + " " + box.Ink.Paint(border.Top)
		}
		rule := strings.Repeat(border.Top, max(inner-t.Width(left)-t.Width(right), 0))
		return box.Ink.Paint(start) + t.Fit(left+box.Ink.Paint(rule)+right, inner) + box.Ink.Paint(end)
	}
	framed := append(make([]string, 0, height), edge(border.TopLeft, box.Title, box.Subtitle, border.TopRight))
	side := box.Ink.Paint(border.Left)
	for y := range height - 2 {
		var line string
		if y < len(lines) {
			line = lines[y]
		}
		framed = append(framed, side+t.Fit(line, inner)+side)
	}
	return append(framed, edge(border.BottomLeft, box.Status, box.Position, border.BottomRight))
}

// Fade makes lines recede behind something that is about to be drawn over them.
func (t *Theme) Fade(lines []string) {
	for i, line := range lines {
		lines[i] = t.Line.Paint(ansi.Strip(line))
	}
}

// Overlay draws top over the full-width lines of base, at an area.
func (t *Theme) Overlay(base, top []string, at Rect) {
	for i, line := range top {
		if y := at.Y + i; y >= 0 && y < len(base) {
			right := at.X + at.Width
			base[y] = t.Window(base[y], 0, at.X) + line + t.Window(base[y], right, t.Width(base[y])-right)
		}
	}
}
