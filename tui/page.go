package tui

import (
	"fmt"
	"strings"

	tea "charm.land/bubbletea/v2"

	"muster/board"
	"muster/tui/markdown"
	"muster/tui/paint"
)

// page is a tab that is read by scrolling.
type page struct {
	name tabName
	of   rowID
	fill func(*text)
	// fetch, if set, is called at every change, to get what the state does not hold.
	fetch func(*model)
	// grows is set if it opens at its end, and follows while it is scrolled there.
	grows, follows bool
	top            int

	lines []string
	laid  layoutKey
}

// layoutKey is all that a page's lines depend on.
type layoutKey struct {
	width   int
	theme   *paint.Theme
	row     *row
	fetches int
}

func (*page) scopes() []scope { return []scope{scopePage, scopeRow, scopeBoard} }
func (p *page) tab() tabName  { return p.name }

func (p *page) changed(m *model) {
	if m.selectedID() != p.of {
		m.close(p)
	} else if p.fetch != nil {
		p.fetch(m)
	}
}

// scroll moves by some lines, having laid the page out again if it must.
func (p *page) scroll(m *model, by int) {
	pane := m.layout.side.Inside()
	if key := (layoutKey{pane.Width, m.theme, m.list.selected, m.fetches}); key != p.laid {
		out := text{Theme: m.theme, prose: &m.prose, width: pane.Width - 2}
		p.fill(&out)
		p.lines, p.laid = out.lines, key
	}
	last := max(len(p.lines)-pane.Height, 0)
	if p.follows {
		p.top = last
	}
	p.top = clamp(p.top+by, 0, last)
	p.follows = p.grows && p.top == last
}

func (p *page) draw(m *model, box *paint.Box, _, height int) block {
	p.scroll(m, 0)
	end := min(p.top+height, len(p.lines))
	if len(p.lines) > height {
		box.Position = m.theme.Faint.Paint(fmt.Sprintf("line %d of %d", end, len(p.lines)))
	}
	return block{lines: paint.Hang(" ", " ", p.lines[p.top:end])}
}

// text gathers the lines of a page. What it is given may hold anything.
type text struct {
	*paint.Theme
	prose *prose
	width int
	lines []string
}

func (t *text) gap() {
	if len(t.lines) > 0 && t.lines[len(t.lines)-1] != "" {
		t.lines = append(t.lines, "")
	}
}

// heading begins a section. The note is painted.
func (t *text) heading(title, note string) {
	t.gap()
	t.lines = append(t.lines, (t.Accent+t.Strong).Paint(title)+"  "+note)
}

// entry adds text behind a painted mark, which may be empty.
func (t *text) entry(mark string, spans ...paint.Span) {
	for i := range spans {
		spans[i].Text = board.Printable(spans[i].Text)
	}
	indent := t.Width(mark)
	t.lines = append(t.lines, paint.Hang(mark, paint.Spaces(indent), t.Flow(t.width-indent, spans...))...)
}

func (t *text) note(words string) { t.entry("", t.Faint.Span(words)) }

// fact adds a labelled value, if there is one.
func (t *text) fact(label, value string) {
	const labelWidth = 11
	if value != "" {
		t.entry(t.Faint.Paint(t.Fit(label, labelWidth)), paint.Span{Text: value})
	}
}

// markdown adds prose behind a painted margin.
func (t *text) markdown(margin, source string) {
	t.lines = append(t.lines, paint.Hang(margin, margin, t.prose.render(t.Theme, source, t.width-t.Width(margin)))...)
}

// output adds what a program printed.
func (t *text) output(printed string) {
	if printed = strings.TrimRight(board.Printable(printed), "\n"); printed != "" {
		bar := "  " + t.Line.Paint("│ ")
		t.lines = append(t.lines, paint.Hang(bar, bar, t.Flow(t.width-t.Width(bar), paint.Span{Text: printed}))...)
	}
}

// speech adds one turn of a conversation.
func (t *text) speech(ink paint.Ink, who, when, source string) {
	t.gap()
	t.lines = append(t.lines, (ink+t.Strong).Paint(board.Plain(who))+"  "+t.Faint.Paint(when))
	t.markdown(ink.Paint("▏"), source)
}

// keptProse bounds the texts whose layout is remembered.
const keptProse = 4096

// prose remembers laid-out Markdown, because a page is filled again whenever
// its row changes.
type prose struct {
	theme *paint.Theme
	laid  map[proseKey][]string
}

type proseKey struct {
	source string
	width  int
}

func (p *prose) render(t *paint.Theme, source string, width int) []string {
	if p.theme != t || len(p.laid) >= keptProse {
		*p = prose{t, map[proseKey][]string{}}
	}
	key := proseKey{source, width}
	if _, ok := p.laid[key]; !ok {
		p.laid[key] = markdown.Render(t, source, width)
	}
	return p.laid[key]
}

// fetched is something about the selected row that takes I/O to get.
type fetched[T any] struct {
	value T
	err   error
	known bool

	// asked is the row as it stood at the last fetch.
	asked *row
	busy  bool
}

// refresh fetches it again if the row has changed, one fetch at a time. It calls
// request in Update, and what that returns outside it.
func (f *fetched[T]) refresh(m *model, request func() func() (T, error)) {
	if f.busy || f.asked == m.list.selected || m.lent() {
		return
	}
	f.busy, f.asked = true, m.list.selected
	get := request()
	m.start(func() tea.Msg {
		value, err := get()
		return outcome(func(m *model) {
			f.value, f.err, f.known, f.busy = value, err, true, false
			m.fetches++
		})
	})
}

// excuse says why there is no value to show, if there is none.
func (f *fetched[T]) excuse() string {
	switch {
	case !f.known:
		return "Reading…"
	case f.err != nil:
		return board.Plain(f.err.Error())
	}
	return ""
}
