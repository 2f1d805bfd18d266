package agent

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"muster/host/vt"
)

// opencodeButtons is the row of a permission's options, which its hints may follow.
var opencodeButtons = newPattern(`^ +(allow once)  +(\S+ \S+)  +(reject)\b`)

// opencodeFullPane is the number of rows from which a permission may scroll, of which it gives no sign.
const opencodeFullPane = 6

// Dialog redraws opencode's pane with a pointer, where it has only a colour.
func (a *opencode) Dialog(t *vt.Terminal, reported State) Dialog {
	pane, top, x := opencodePane(t)
	sideways, version1 := false, false
	for i, row := range pane {
		style := func(offset int) vt.Style { return t.Cell(x+utf8.RuneCountInString(row[:offset]), top+i).Style }
		if at := opencodeButtons().FindStringSubmatchIndex(row); at != nil {
			pane, sideways = pane[:i], true
			for n := 1; n <= 3; n++ {
				alone := style(at[2*n]) != style(at[2*(n%3+1)]) && style(at[2*n]) != style(at[2*((n+1)%3+1)])
				pane = append(pane, pointed(alone, fmt.Sprintf("%d. %s", n, row[at[2*n]:at[2*n+1]])))
			}
			break
		}
		if at := numberedRow().FindStringSubmatchIndex(strings.TrimLeft(row, " ")); at != nil && indentOf(row) == 2 {
			// Version 2 gives the number its label's colour, and version 1 gives both a background.
			coloured, shaded := style(2) == style(2+at[4]), style(2).BG != style(0).BG
			pane[i], version1 = pointed(coloured || shaded, row[2:]), version1 || shaded && !coloured
		}
	}
	cols, _ := t.Size()
	d := readRows(pane, cols, reported, a.hooks.calls, func(rows []string) (int, bool) {
		rows = slices.DeleteFunc(slices.Clone(rows), func(row string) bool { return row == "" })
		return 0, !sideways || len(rows) < opencodeFullPane
	})
	d.Sideways = sideways
	if version1 && d.Selected > 0 && d.Options[d.Selected-1].Writes {
		own := &d.Options[d.Selected-1]
		if d.FieldShut = own.Description == ""; own.Description == own.Label { // an open field's placeholder
			own.Description = ""
		}
	}
	return d
}

func pointed(selected bool, option string) string {
	if selected {
		return "❯ " + option
	}
	return "  " + option
}

// opencodePane returns what stands beside the lowest bar, and the cell at which that begins.
func opencodePane(t *vt.Terminal) (pane []string, top, x int) {
	for y, row := range slices.Backward(t.Text()) {
		inner, barred := strings.CutPrefix(strings.TrimLeft(row, " "), opencodeBarSign)
		if barred {
			pane, top, x = append(pane, inner), y, indentOf(row)+1
		} else if pane != nil {
			break
		}
	}
	slices.Reverse(pane)
	return pane, top, x
}
