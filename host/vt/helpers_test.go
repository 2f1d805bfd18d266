package vt

import (
	"fmt"
	"maps"
	"slices"
	"strings"
)

// failer is what *testing.T and *rapid.T have in common.
type failer interface {
	Helper()
	Fatalf(format string, args ...any)
}

const testHistory = 50

func terminalAfter(cols, rows int, input string) *Terminal {
	t := New(cols, rows, Options{History: testHistory})
	feed(t, input)
	return t
}

func feed[S string | []byte](t *Terminal, input S) { _, _ = t.Write([]byte(input)) }

// mirrorOf returns a second terminal that was given a snapshot of t.
func mirrorOf(t *Terminal) *Terminal {
	mirror := New(t.cols, t.rows, Options{History: t.history.maxLines})
	feed(mirror, t.Snapshot())
	return mirror
}

// screenText joins the rows with "|", without the empty ones at the end.
func screenText(t *Terminal) string { return strings.TrimRight(strings.Join(t.Text(), "|"), "|") }

func describeStyle(s Style, symbols *symbols) string {
	return fmt.Sprint(string(s.appendParams(nil)), " protected=", s.isProtected(), " ") + symbols.links.get(uint32(s.link))
}

func describeRow(r row, s *symbols) string {
	var b strings.Builder
	for _, c := range trimBlanks(r.cells()) {
		if c.style != (Style{}) {
			b.WriteString("<" + describeStyle(c.style, s) + ">")
		}
		b.Write(s.appendText(nil, c.glyph))
		b.WriteByte('|')
	}
	return fmt.Sprintf("%+q wrapped=%v", b.String(), r.wrapped)
}

// describe lists all that a real terminal would know of t, but its history.
func describe(t *Terminal) []string {
	var lines []string
	add := func(format string, args ...any) { lines = append(lines, fmt.Sprintf(format, args...)) }
	addCursor := func(name string, c cursor) {
		add("%s %d,%d pending=%v origin=%v pen=%s charsets=%v",
			name, c.x, c.y, c.pendingWrap, c.origin, describeStyle(c.pen, &t.symbols), c.charsets)
	}
	modes := t.Modes()
	modes.Synchronized = false
	add("modes %+v", modes)
	add("title %q margins %d-%d tabs %v", t.title, t.top, t.bottom, t.tabs)
	add("shift %d afterText %v", t.singleShift, t.afterText)
	add("guarded %v", t.protection == fromAll)
	add("colours %v", maps.Collect(maps.All(t.colors.changed)))
	addCursor("cursor", t.cursor)
	for i, s := range []*screen{&t.main, &t.alt} {
		add("screen %d keyboard %v", i, s.keyboard)
		addCursor(fmt.Sprint("saved ", i), s.saved)
		for y := range t.rows {
			var r row
			if s.rows != nil {
				r = s.rows[y]
			}
			add("screen %d row %d %s", i, y, describeRow(r, &t.symbols))
		}
	}
	return lines
}

func describeHistory(t *Terminal) []string {
	var lines []string
	for r, s := range t.history.rows(t.cols) {
		lines = append(lines, fmt.Sprintf("history %d %s", len(lines), describeRow(r, s)))
	}
	return lines
}

func requireLines(t failer, what string, got, want []string) {
	t.Helper()
	for i := range min(len(got), len(want)) {
		if got[i] != want[i] {
			t.Fatalf("%s, line %d:\n got %s\nwant %s", what, i, got[i], want[i])
		}
	}
	if len(got) != len(want) {
		t.Fatalf("%s: got %d lines, want %d", what, len(got), len(want))
	}
}

func requireSame(t failer, what string, got, want *Terminal) {
	t.Helper()
	requireLines(t, what, describe(got), describe(want))
	requireLines(t, what, describeHistory(got), describeHistory(want))
	if want.protection != fromNone && got.protection != want.protection {
		t.Fatalf("%s: the protection is %d, want %d", what, got.protection, want.protection)
	}
}

// requireSound checks what the emulator's code takes for granted.
func requireSound(t failer, term *Terminal) {
	t.Helper()
	for _, c := range []cursor{term.cursor, term.main.saved, term.alt.saved} {
		if c.x < 0 || c.x >= term.cols || c.y < 0 || c.y >= term.rows || c.pendingWrap && c.x != term.cols-1 {
			t.Fatalf("cursor %+v on a screen of %dx%d", c, term.cols, term.rows)
		}
	}
	if term.screen.rows[term.rows-1].wrapped {
		t.Fatalf("the last row is wrapped")
	}
	rows := slices.Concat(term.main.rows, term.alt.rows)
	for r := range term.history.rows(term.cols) {
		rows = append(rows, row{unpacked: slices.Clone(r.cells())})
	}
	for y, r := range rows {
		if len(r.cells()) > term.cols || r.at(0).glyph == wideTail {
			t.Fatalf("row %d does not fit: %v", y, r.cells())
		}
		for x, c := range r.cells() {
			if (c.glyph&wide != 0) != (r.at(x+1).glyph == wideTail) {
				t.Fatalf("half a wide character at %d,%d", x, y)
			}
		}
	}
}
