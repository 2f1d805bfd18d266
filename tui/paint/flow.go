package paint

import "strings"

// Span is plain text, and the ink that it is to have.
type Span struct {
	Ink  Ink
	Text string
}

// Span returns text for [Theme.Flow].
func (i Ink) Span(text string) Span { return Span{i, text} }

// Flow breaks text into lines between words. No style runs on past a line's end.
func (t *Theme) Flow(width int, spans ...Span) []string {
	width = max(width, 2)
	var lines []string
	var line strings.Builder
	var used int
	var gap string // spaces that count only if a word follows on their line
	breakLine := func() {
		lines, used, gap = append(lines, line.String()), 0, ""
		line.Reset()
	}
	put := func(ink Ink, word string) {
		if used+len(gap)+t.Width(word) > width {
			gap = ""
			if used > 0 {
				breakLine()
			}
		}
		line.WriteString(gap + ink.Paint(word))
		used, gap = used+len(gap)+t.Width(word), ""
	}
	for _, span := range spans {
		for rest := Untab(span.Text); rest != ""; {
			end := strings.IndexAny(rest, " \n")
			switch {
			case rest[0] == '\n':
				breakLine()
			case end == 0:
				gap += " "
			default:
				if end < 0 {
					end = len(rest)
				}
				for piece := range strings.SplitSeq(t.Method.Hardwrap(rest[:end], width, true), "\n") {
					put(span.Ink, piece)
				}
			}
			rest = rest[max(end, 1):]
		}
	}
	if used > 0 {
		breakLine()
	}
	return lines
}

// Hang puts a mark before the first of some lines, and a margin before the rest.
func Hang(mark, margin string, lines []string) []string {
	hung := make([]string, max(len(lines), 1))
	copy(hung, lines)
	for i := range hung {
		hung[i], mark = mark+hung[i], margin
	}
	return hung
}
