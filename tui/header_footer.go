package tui

import (
	"slices"
	"strings"

	"muster/board"
	"muster/internal/textutil"
)

// header counts the whole board, whatever the filter, and says when that may be out of date.
func (m *model) header() []string {
	t, width := m.theme, m.size.Cols
	var counts []string
	if paused := m.machinesWhere(func(m *model) bool { return m.state.Controls().Paused }); len(paused) == len(m.machines) {
		counts = append(counts, t.Match.Paint(" work paused "))
	} else if paused != nil {
		counts = append(counts, t.Match.Paint(" work paused on "+strings.Join(paused, ", ")+" "))
	}
	if m.absence.news {
		counts = append(counts, t.Match.Paint(" "+m.keys.first(scopeBoard, "digest")+": while you were away "))
	}
	for g := range groupArchived {
		ink := g.ink(t)
		if g == groupNeedsYou {
			ink += t.Strong
		}
		if n := m.list.groups[g]; n > 0 {
			counts = append(counts, ink.Paint(g.counted(n)))
		}
		if n := m.list.asking; n > 0 && g == groupNeedsYou {
			counts = append(counts, t.Alert.Paint(textutil.Count(n, "question")))
		}
	}
	if names := m.machinesWhere((*model).connecting); names != nil {
		counts = append(counts, t.Faint.Paint("connecting to "+someOf(names)+"…"))
	}
	var help string
	title := " " + (t.Accent + t.Strong).Paint("muster") + "   "
	if slices.Contains(m.scopes(), scopeBoard) {
		help = " " + m.hint(m.keys.first(scopeBoard, "help"), "help") + " "
	}
	if m.narrow() && counts != nil { // which say more than the name does
		title = " "
	}
	lines := []string{t.Spread(title+t.Join(counts, width-t.Width(title+help)), help, width)}
	if m.offline != nil {
		warning := "Offline: " + board.Plain(m.offline.Error()) + ". Sessions go on; rows may be out of date."
		for _, line := range t.Wrap(warning, width-2, maxNoticeLines) {
			lines = append(lines, t.Banner.Paint(t.Fit(" "+line, width)))
		}
	}
	return slices.Concat(lines, m.machineLines(), m.tourLines())
}

func (m *model) hint(key, does string) string {
	return m.theme.Accent.Paint(key) + " " + m.theme.Faint.Paint(does)
}

// footer is the notice, or else as many of the keys that apply as fit.
func (m *model) footer() []string {
	t, width := m.theme, m.size.Cols
	if m.notice.text != "" {
		sign, ink := "✓ ", t.Good
		if m.notice.complains() {
			sign, ink = "✗ ", t.Danger
		}
		lines := t.Wrap(m.notice.text, width-4, maxNoticeLines)
		for i, line := range lines {
			lines[i], sign = t.Fit(" "+ink.Paint(sign+line), width), "  "
		}
		return lines
	}
	var hints []string
	var wayOut int
	for i, b := range m.keys.forFooter(m.front()) {
		if b.wayOut {
			wayOut = i
		}
		hints = append(hints, m.hint(firstKey(b.keys), b.footerName(m.front())))
	}
	// A box's way out takes the place of the hints before it, if they leave it no room.
	for m.top() != nil && wayOut > 0 && t.Width(strings.Join(hints[:wayOut+1], " · ")) > width-2 {
		hints, wayOut = slices.Delete(hints, wayOut-1, wayOut), wayOut-1
	}
	return []string{t.Fit(" "+t.Join(hints, width-2), width)}
}
