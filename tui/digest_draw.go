package tui

import (
	"fmt"
	"strings"

	"muster/board"
	"muster/internal/digest"
	"muster/tui/paint"
)

// The side pane stands beside the digest from this width, and leaves it these many columns.
const digestBesideFrom, digestPercent, maxDigestWidth = 150, 55, 114

// digestKey is all that the page's lines depend on.
type digestKey struct {
	value *board.Digest
	width int
	theme *paint.Theme
}

func (m *model) digestWidth() int {
	if m.size.Cols < digestBesideFrom || m.digestHidesSelection() && len(m.digest.lines) > 0 {
		return m.size.Cols
	}
	return min(m.size.Cols*digestPercent/100, maxDigestWidth)
}

// splitForDigest gives a small terminal to the digest, or else to the tab that a key has asked for.
func (m *model) splitForDigest(body paint.Rect, inSide bool) (list, side paint.Rect) {
	list, side = body, body
	switch list.Width = m.digestWidth(); {
	case list.Width < body.Width:
		side.X, side.Width = list.Width, body.Width-list.Width
		return list, side
	case inSide:
		return paint.Rect{}, body
	}
	return body, paint.Rect{}
}

// layDigest brings the lines up to date, and finds the entries that have a row now.
func (m *model) layDigest() {
	p, t, was := m.digest, m.theme, m.digest.at()
	if key := (digestKey{p.value, m.digestWidth(), t}); key != p.laid {
		inks := [...]paint.Ink{
			digest.Plain: "", digest.Strong: t.Strong, digest.Faint: t.Faint, digest.Good: t.Good, digest.Busy: t.Busy, digest.Alert: t.Alert, digest.Danger: t.Danger,
		}
		const margins = 4
		layout := digest.Layout{Width: max(key.width-margins, 1), Method: t.Method, Now: m.now, Paint: func(tone digest.Tone, text string) string { return inks[tone].Paint(text) }}
		p.lines, p.laid = layout.Lines(*p.value), key
	}
	var line int
	if was.id != nil {
		line = p.entries[p.cursor].first
	}
	p.entries = p.entries[:0]
	for y, l := range p.lines {
		if last := len(p.entries) - 1; !l.Opens && last >= 0 && p.entries[last].last == y-1 && l.ID != "" {
			p.entries[last].last = y
		} else if r := m.rowNamed(l.ID); l.Opens && r != nil && r.group != groupArchived {
			p.entries = append(p.entries, digestEntry{r.key(), y, y})
		}
	}
	if at := p.indexOf(was); was.id != nil && at >= 0 {
		p.cursor, p.follow = at, p.follow || p.entries[at].first != line
	}
}

// rowNamed returns the row with an id such as v3 or box/w4, or nil.
func (c *common) rowNamed(name string) *row {
	for _, m := range c.machines {
		if id, ok := strings.CutPrefix(name, m.qualify("")); !ok {
			continue
		} else if named := board.RowNamed(id); named.View != 0 {
			return m.row(named.View)
		} else if named.Item != 0 {
			return m.row(named.Item)
		}
	}
	return nil
}

// fit scrolls the page to the room that it has.
func (p *digestPane) fit(height int) {
	if p.follow && p.at().id != nil {
		e := p.entries[p.cursor]
		if p.top = min(max(p.top, e.last-height+1), e.first-1); p.cursor == 0 && e.last < height {
			p.top = 0
		}
	}
	p.top, p.follow = clamp(p.top, 0, len(p.lines)-height), false
}

func (m *model) drawDigest(area paint.Rect) []string {
	t, p, inside := m.theme, m.digest, area.Inside()
	box := paint.Box{Title: t.Strong.Paint("Digest")}
	if m.top() == nil {
		box.Ink = t.Accent
	}
	if p.value == nil {
		return t.Frame(box, []string{" " + t.Faint.Paint("Reading…")}, area.Width, area.Height)
	}
	end := min(p.top+inside.Height, len(p.lines))
	if below := len(p.lines) - end; below > 0 {
		box.Position = t.Faint.Paint(fmt.Sprintf("↓ %d more", below))
	}
	pointed := -1
	if at := p.at(); at.id != nil {
		if pointed = p.entries[p.cursor].first; pointed < p.top || pointed >= end {
			box.Status = t.Accent.Paint("▸ ") + at.on.nameOf(at.id)
		}
	}
	var lines []string
	for y := p.top; y < end; y++ {
		lines = append(lines, m.pointAt(y == pointed, t.Fit(p.lines[y].Text, inside.Width-1)))
	}
	return t.Frame(box, lines, area.Width, area.Height)
}
