package vt

import (
	"bytes"
	"strings"
	"unicode/utf8"
)

const (
	maxClusterBytes = 64
	maxClusters     = 1 << 15
	maxLinkBytes    = 2 << 10
	maxLinks        = 1 << 12
	minSweepGap     = 256
)

// symbols holds the strings that cells refer to by number.
type symbols struct {
	clusters table
	links    table // "params;target", as in OSC 8
}

// table numbers strings from 1.
type table struct {
	values []string
	ids    map[string]uint32
	free   []uint32
	misses int // new strings since the last sweep
	kept   int // strings that survived it
}

func (t *table) get(id uint32) string {
	if id == 0 {
		return ""
	}
	return t.values[id-1]
}

// add returns the number of a string, or 0 if there are limit others.
func (t *table) add(text []byte, limit int) uint32 {
	id, ok := t.ids[string(text)]
	if ok {
		return id
	}
	t.misses++
	if len(t.ids) >= limit {
		return 0
	}
	if n := len(t.free); n > 0 {
		id, t.free = t.free[n-1], t.free[:n-1]
	} else {
		t.values = append(t.values, "")
		id = uint32(len(t.values))
	}
	if t.ids == nil {
		t.ids = map[string]uint32{}
	}
	t.values[id-1] = string(text)
	t.ids[t.values[id-1]] = id
	return id
}

func (t *table) due() bool { return t.misses >= max(minSweepGap, t.kept/2) }

func (t *table) keep(used []bool) {
	for text, id := range t.ids {
		if !used[id] {
			delete(t.ids, text)
			t.values[id-1] = ""
			t.free = append(t.free, id)
		}
	}
	t.misses, t.kept = 0, len(t.ids)
}

func (s *symbols) due() bool { return s.clusters.due() || s.links.due() }

// sweep forgets the strings that none of these rows uses.
func (s *symbols) sweep(roots ...[]row) {
	clusters := make([]bool, len(s.clusters.values)+1)
	links := make([]bool, len(s.links.values)+1)
	for _, rows := range roots {
		for _, r := range rows {
			for _, c := range r.unpacked { // a packed row uses none
				links[c.style.link] = true
				if c.glyph&clustered != 0 {
					clusters[c.glyph&glyphValue] = true
				}
			}
		}
	}
	s.clusters.keep(clusters)
	s.links.keep(links)
}

// tidySymbols makes room for a new symbol.
func (t *Terminal) tidySymbols() {
	if t.symbols.due() {
		pens := []cell{{style: t.cursor.pen}, {style: t.main.saved.pen}, {style: t.alt.saved.pen}}
		t.symbols.sweep(t.main.rows, t.alt.rows, []row{{unpacked: pens}})
	}
}

// cluster returns the glyph for a cluster. When the table is full, that is the
// cluster's first character alone.
func (s *symbols) cluster(text []byte) glyph {
	id := s.clusters.add(text, maxClusters)
	if id == 0 {
		r, _ := utf8.DecodeRune(text)
		return runeGlyph(r)
	}
	return glyph(id) | clustered | clusterWidthFlag(text)
}

// link returns the number of a hyperlink, or 0 when the table is full.
func (s *symbols) link(text []byte) uint16 {
	if len(text) == 0 {
		return 0
	}
	return uint16(s.links.add(text, maxLinks))
}

func linkTarget(link string) string {
	_, target, _ := strings.Cut(link, ";")
	return target
}

func (s *symbols) appendText(dst []byte, g glyph) []byte {
	switch {
	case g == 0:
		return append(dst, ' ')
	case g == wideTail:
		return dst
	case g&clustered != 0:
		return append(dst, s.clusters.get(uint32(g&glyphValue))...)
	}
	return utf8.AppendRune(dst, rune(g&glyphValue))
}

func (s *symbols) appendPlain(dst []byte, cells []cell) []byte {
	for _, c := range cells {
		dst = s.appendText(dst, c.glyph)
	}
	return bytes.TrimRight(dst, " ")
}

func (s *symbols) appendStyled(dst []byte, cells []cell) []byte {
	var pen Style
	for _, c := range trimBlanks(cells) {
		if style := c.style.look(); style != pen {
			dst, pen = style.appendSGR(dst), style
		}
		dst = s.appendText(dst, c.glyph)
	}
	if pen != (Style{}) {
		dst = append(dst, resetPen...)
	}
	return dst
}
