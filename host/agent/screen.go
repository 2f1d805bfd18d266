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

// typedFrom reports whether a row has text from column x on, other than a
// placeholder in faint type.
func typedFrom(t *vt.Terminal, x, y int) bool {
	for cols, _ := t.Size(); x < cols; x++ {
		if cell := t.Cell(x, y); strings.TrimSpace(cell.Text) != "" && !cell.Style.Faint() {
			return true
		}
	}
	return false
}

// textFrom is a row's text from column x on, trimmed.
func textFrom(t *vt.Terminal, x, y int) string {
	var text strings.Builder
	for cols, _ := t.Size(); x < cols; x++ {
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
