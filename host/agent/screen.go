package agent

import (
	"strings"

	"muster/host/vt"
)

// isRule reports whether a row is a horizontal line, which may carry a label.
func isRule(t *vt.Terminal, y int) bool { return t.Cell(0, y).Text == "─" }

// framed finds the rows between the two rules around the cursor.
func framed(t *vt.Terminal) (first, last int, ok bool) {
	_, rows := t.Size()
	y := t.Cursor().Y
	for first = y; first > 0 && !isRule(t, first-1); {
		first--
	}
	for last = y; last < rows-1 && !isRule(t, last+1); {
		last++
	}
	return first, last, !isRule(t, y) && first > 0 && last < rows-1
}

// isPlaceholder reports whether a row is blank or in faint type from column x
// on, up to any pane beside it. The first letter may differ, as the cursor is drawn on it.
func isPlaceholder(t *vt.Terminal, x, y int) bool {
	cols, _ := t.Size()
	if textBetween(t, x+1, cols, y) != "" {
		x++
	}
	for ; x < cols && t.Cell(x, y).Text != "│"; x++ {
		if cell := t.Cell(x, y); strings.TrimSpace(cell.Text) != "" && !cell.Style.Faint() {
			return false
		}
	}
	return true
}

// textBetween is the text of a row from one column up to another, trimmed.
func textBetween(t *vt.Terminal, from, to, y int) string {
	var text strings.Builder
	for x := from; x < to; x++ {
		text.WriteString(t.Cell(x, y).Text)
	}
	return strings.TrimSpace(text.String())
}

func boxIf(empty bool) Box {
	if empty {
		return BoxEmpty
	}
	return BoxText
}
