package tui

import (
	"slices"
	"strings"

	"muster/board"
	"muster/tui/paint"
)

// helpColumn lays the help's sections out.
type helpColumn struct {
	*paint.Theme
	width int
}

// helpEntry is a painted key or sign, with its meaning in a word or two and in full.
type helpEntry struct{ label, brief, full string }

func (c helpColumn) keyEntry(keys []string, brief, full string) helpEntry {
	if len(keys) == 0 {
		return helpEntry{c.Faint.Paint("(no key)"), brief, full}
	}
	return helpEntry{c.Accent.Paint(strings.Join(keys, " ")), brief, full}
}

// here returns the keys that apply to the row or the tab, and then those of the board. It explains so many
// of the most pressing, and only names the rest. With no limit, it has the signs too.
func (c helpColumn) here(h *help, explained int) [][]string {
	terse := explained < far
	var own, general, signs []helpEntry
	for _, o := range h.here {
		if !o.applies || len(o.free) == 0 && len(o.keys) > 0 {
			continue
		}
		if len(o.free) > 0 && (terse || firstKey(o.free) != o.free[0]) {
			o.free = []string{firstKey(o.free)}
		}
		if entry := c.keyEntry(o.free, o.label, o.help); o.scope == scopeBoard || o.scope == scopeList {
			general = append(general, entry)
		} else {
			own = append(own, entry)
		}
	}
	for _, s := range legend(c.Theme) {
		signs = append(signs, helpEntry{s.ink.Paint(s.sign), s.resources, s.resources})
	}
	if !terse {
		return slices.Concat(c.section(h.place, c.list(own)), c.section("Signs", c.list(signs)), c.section("The board", c.list(general)))
	}
	first := min(len(own), explained)
	return slices.Concat(c.section(h.place, append(c.list(own[:first]), c.grid(own[first:])...)), c.section("The board", c.grid(general)))
}

// everything returns the signs and the key table, or what the query finds of them. The parts that applied come first.
func (c helpColumn) everything(m *model, h *help) [][]string {
	wanted := board.ParseFilter(h.query)
	var near, others [][]string
	for _, section := range m.keys.sections() {
		var entries []helpEntry
		for _, b := range section {
			// One character is a key, since nearly every description has it.
			if m.offers(&b) && (slices.Contains(b.keys, h.query) || !isCharacter(h.query) && wanted.Finds(b.words())) {
				entries = append(entries, c.keyEntry(b.keys, b.name, b.help))
			}
		}
		s := section[0].scope
		if lines := c.section(s.title, c.list(entries)); slices.ContainsFunc(h.here, func(o listedAction) bool { return o.near && o.scope == s }) {
			near = append(near, lines...)
		} else {
			others = append(others, lines...)
		}
	}
	var signs []helpEntry
	for _, s := range legend(c.Theme) {
		if strings.Contains(s.sign, h.query) || !isCharacter(h.query) && wanted.Finds("signs "+strings.ToLower(s.resources)) {
			signs = append(signs, helpEntry{s.ink.Paint(s.sign), s.resources, s.resources})
		}
	}
	return slices.Concat(near, c.section("Signs", c.list(signs)), others)
}

// section returns one section, or none if it would be empty.
func (c helpColumn) section(title string, lines []string) [][]string {
	if len(lines) == 0 {
		return nil
	}
	return [][]string{append([]string{" " + c.Strong.Paint(title)}, lines...)}
}

// list gives each entry its own lines.
func (c helpColumn) list(entries []helpEntry) (lines []string) {
	const mostLines = 4
	keysWidth := min(helpKeysWidth, c.width/4)
	for _, e := range entries {
		if c.Width(e.label) >= keysWidth {
			lines, e.label = append(lines, "  "+e.label), ""
		}
		for _, line := range c.Wrap(e.full, c.width-keysWidth-2, mostLines) {
			lines, e.label = append(lines, "  "+c.Fit(e.label, keysWidth)+line), ""
		}
	}
	return lines
}

// grid sets entries side by side, in brief.
func (c helpColumn) grid(entries []helpEntry) (lines []string) {
	cell := 1
	for _, e := range entries {
		cell = max(cell, c.Width(e.label+" "+e.brief)+2)
	}
	for some := range slices.Chunk(entries, max((c.width-1)/cell, 1)) {
		var line strings.Builder
		for _, e := range some {
			line.WriteString(c.Fit(e.label+" "+e.brief, cell))
		}
		lines = append(lines, "  "+strings.TrimRight(line.String(), " "))
	}
	return lines
}
