package tui

import (
	"fmt"
	"strings"

	"muster/board"
	"muster/tui/field"
	"muster/tui/paint"
)

const (
	// A column is as wide as its longest line, but gives way to make room for another.
	helpColumnWidth, minHelpColumnWidth = 64, 56
	maxHelpColumns                      = 3
	helpKeysWidth                       = 16
	// So many of a row's keys are explained where there is no room for all.
	minExplained, maxExplained = 3, 16
)

// help opens on the keys that apply where the person is. It can also list the whole key table and
// every sign, or search those.
type help struct {
	// here is the key table as it stood, and place names the row or the tab that it was opened on.
	here   []listedAction
	place  string
	onList bool
	all    bool
	query  string
	top    int
	// long is set if it does not fit.
	long bool
}

func (m *model) openHelp() {
	h := &help{here: m.offered(), onList: m.top() == nil}
	switch {
	case m.top() != nil || m.marksApply():
		h.place = m.scopes()[0].title
	case m.list.selected != nil:
		h.place = board.Plain(m.list.selected.name)
	}
	m.open(h)
}

func (*help) scopes() []scope { return []scope{scopeHelp} }

func (h *help) toggleAll(*model) { h.all, h.query, h.top = !h.all, "", 0 }

func (h *help) find(m *model) {
	apply := func(text string) { h.query, h.top = strings.TrimSpace(text), 0 }
	m.open(&prompt{
		title: "Find a key or a sign", placeholder: "what it does, or the key itself", line: field.NewLine(h.query),
		typed: apply, accept: func(p *prompt) { m.close(p) }, cancel: func() { apply("") },
	})
}

func (h *help) toPalette(m *model) {
	m.close(h)
	m.front().openPalette()
}

// helpPage is how far one page moves the help: the lines in sight, but for the last.
func (m *model) helpPage() int { return max(m.layout.floatArea.Inside().Height-1, 1) }

func (h *help) float(m *model, room paint.Rect) block {
	t, everything := m.theme, h.all || h.query != ""
	across := clamp((room.Width-2)/minHelpColumnWidth, 1, maxHelpColumns)
	if !h.all || h.query != "" {
		across = min(across, 2)
	}
	whole := floatWidth(across*helpColumnWidth+2, room)
	page := helpColumn{t, (whole - 2) / across}
	box := paint.Box{Title: t.Strong.Paint("Keys"), Ink: t.Accent}
	var lines []string
	if everything {
		lines = inColumns(t, page.everything(m, h), across, page.width)
		box.Subtitle = t.Faint.Paint("all of them")
		if h.query != "" {
			box.Subtitle = t.Alert.Paint("/" + board.Plain(h.query))
		}
	} else {
		lines = inColumns(t, page.here(h, far), across, page.width)
		for explained := maxExplained; explained >= minExplained && len(lines) > room.Height-2; explained-- {
			lines = inColumns(t, page.here(h, explained), across, page.width)
		}
	}
	if !everything && h.onList {
		box.Status = t.Join([]string{m.hint(m.keys.first(scopeList, "down"), "next row"), m.hint(m.keys.first(scopeList, "up"), "previous row")}, whole)
	}
	if len(lines) == 0 {
		lines = []string{t.Faint.Paint(" No key or sign has those words.")}
	}

	height := clamp(room.Height-2, 1, len(lines))
	h.top, h.long = clamp(h.top, 0, len(lines)-height), len(lines) > height
	if below := len(lines) - height - h.top; below > 0 {
		box.Position = t.Faint.Paint(fmt.Sprintf("↓ %d more", below))
	}
	return block{lines: t.Frame(box, lines[h.top:], whole, height+2)}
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
