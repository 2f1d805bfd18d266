package cli

import (
	"strings"

	"github.com/charmbracelet/x/ansi"

	"muster/board"
)

// maxTextColumn is the width of free text in a table, where more columns follow it.
const maxTextColumn = 48

// table prints rows of cells under a header, cut to the terminal's width.
func (o *output) table(header string, rows [][]string) {
	var titles []string
	for title := range strings.FieldsSeq(header) {
		titles = append(titles, o.paint(faint, title))
	}
	for _, line := range align(append([][]string{titles}, rows...)) {
		if o.width > 0 {
			line = ansi.Truncate(line, o.width, "…")
		}
		o.println(line)
	}
}

// field is a named value. One without a value is not printed.
type field struct{ name, value string }

func (o *output) fields(fields ...field) {
	var rows [][]string
	for _, f := range fields {
		if f.value != "" {
			rows = append(rows, []string{o.paint(faint, f.name), f.value})
		}
	}
	o.columns(rows)
}

// minWrapWidth is the narrowest column that text is wrapped in.
const minWrapWidth = 20

// columns prints rows of cells in full. On a terminal the last cell wraps in its column.
func (o *output) columns(rows [][]string) {
	for y, line := range align(rows) {
		last := rows[y][len(rows[y])-1]
		start := strings.TrimSuffix(line, last)
		if indent := ansi.StringWidth(start); o.width-indent >= minWrapWidth {
			line = start + strings.ReplaceAll(ansi.Wrap(last, o.width-indent, ""), "\n", "\n"+strings.Repeat(" ", indent))
		}
		o.println(line)
	}
}

// align pads by width on the screen, which text/tabwriter does not know.
func align(rows [][]string) []string {
	const gap = 2
	widths := map[int]int{}
	for _, row := range rows {
		for i, cell := range row {
			widths[i] = max(widths[i], ansi.StringWidth(cell))
		}
	}
	lines := make([]string, len(rows))
	for y, row := range rows {
		var line strings.Builder
		for i, cell := range row {
			line.WriteString(cell + strings.Repeat(" ", widths[i]+gap-ansi.StringWidth(cell)))
		}
		lines[y] = strings.TrimRight(line.String(), " ")
	}
	return lines
}

// sectionIndent sets a section's lines off from its title.
const sectionIndent = "  "

func (o *output) section(title string, lines []string) {
	if len(lines) > 0 {
		o.println("\n" + o.paint(bold, title))
	}
	for _, line := range lines {
		line = strings.TrimRight(sectionIndent+line, " ")
		if o.width > 0 {
			line = ansi.Truncate(line, o.width, "…")
		}
		o.println(line)
	}
}

// paragraph makes any text into indented lines of a section.
func (o *output) paragraph(text string, indent int) (lines []string) {
	text = strings.Trim(strings.ReplaceAll(board.Printable(text), "\t", "    "), "\n")
	if room := o.width - len(sectionIndent) - indent; room >= minWrapWidth {
		text = ansi.Wrap(text, room, "")
	}
	for line := range strings.Lines(text) {
		lines = append(lines, strings.Repeat(" ", indent)+strings.TrimSuffix(line, "\n"))
	}
	return lines
}

// labelled is a paragraph that hangs from a label.
func (o *output) labelled(label, text string) []string {
	indent := ansi.StringWidth(label) + 1
	lines := o.paragraph(text, indent)
	if len(lines) == 0 {
		return []string{label}
	}
	lines[0] = label + lines[0][indent-1:]
	return lines
}

func (o *output) bullets(texts []string) (lines []string) {
	for _, text := range texts {
		lines = append(lines, o.labelled("-", text)...)
	}
	return lines
}
