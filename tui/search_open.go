package tui

import (
	"cmp"
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"

	"muster/board"
	"muster/internal/search"
	"muster/tui/paint"
)

type openingHit struct {
	hit
	passage *board.Passage
}

// sought is a passage that a page is to open on.
type sought struct {
	board.Passage
	query search.Query
	// when is its time as a page gives it.
	when string
	// reached is set once the page has been scrolled to it.
	reached bool
}

func (m *model) openHit(s *searcher, h hit) {
	opening := &openingHit{hit: h}
	s.opening = opening
	m.start(func() tea.Msg {
		p, err := m.machine.Passage(m.ctx, h.Passage)
		return outcome(func(m *model) {
			if opening.passage = &p; err != nil && s.opening == opening {
				s.opening = nil
				m.complain("%v", err)
			}
		})
	})
}

// goToHit selects a hit's row, in the archive if need be, and opens its conversation there.
func (m *model) goToHit(s *searcher) {
	p := s.opening.passage
	if p == nil {
		return
	}
	named := board.RowNamed(cmp.Or(s.opening.WorkItem, s.opening.Subject))
	var id rowID = named.View
	if named.Item != 0 {
		id = named.Item
	}
	r := m.row(id)
	if archived := r == nil || r.group == groupArchived; archived != m.list.filter.archive {
		m.toggleArchiveFilter()
		m.readArchive()
	}
	if r == nil && m.offline == nil && (m.archive == nil || !m.archive.done) {
		return
	}
	s.opening = nil
	if r == nil {
		m.complain("%s is no longer there", m.qualify(id.String()))
		return
	}
	m.close(s)
	m.closeSide()
	m.unmark()
	if m.digest = nil; !m.list.filter.passes(r) {
		m.list.setFilter(filter{})
	}
	m.list.selectRow(r)
	m.showPassage(&sought{Passage: *p, query: s.query(), when: m.clock(p.At)})
}

// showPassage opens the tab of the selected row that has a passage.
func (m *model) showPassage(wanted *sought) {
	it := m.selectedItem()
	if it != nil && wanted.View != 0 {
		m.fold(it, true)
		steps := m.row(it.ID).steps
		if at := slices.IndexFunc(steps, func(step *row) bool {
			run := step.id.(stepID).runIn(it)
			return run != nil && run.View == wanted.View
		}); at >= 0 {
			m.list.selectRow(steps[at])
		}
	}
	var p *page
	switch {
	case m.selectedView() != nil:
		p = m.activityPage()
	case wanted.inOverview():
		m.firstPage = m.overviewPage()
		m.firstPage.sought = wanted
		return
	default: // which also takes the words of a lead's earlier Run, as that has no row
		p = m.talkPage()
	}
	p.sought = wanted
	m.open(p)
	p.changed(m)
}

func (s *sought) inOverview() bool {
	return s.Kind == board.PassageGoal || s.Kind == board.PassageReport || s.Kind == board.PassageFinding
}

// noteSpeech is told of each turn once its lines are there. Of several with the same words, the time decides.
func (t *pageText) noteSpeech(from int, when, text string) {
	if s := t.sought; s != nil && strings.HasSuffix(strings.TrimSpace(text), strings.TrimSpace(s.Text)) && (t.found.to == 0 || when == s.when) {
		t.found = span{from, len(t.lines)}
	}
}

// markSought highlights what was searched for, and returns the line to show it from. A page
// that lacks the passage, as when its transcript is gone, gets it at its end.
func (t *pageText) markSought() int {
	s := t.sought
	matches := func(line string) bool { return len(s.query.Find(ansi.Strip(line), 1)) > 0 }
	if s.inOverview() && slices.ContainsFunc(t.lines, matches) {
		t.found = span{0, len(t.lines)}
	}
	if t.found.to == 0 {
		t.heading("Found", t.Faint.Paint("in muster's own record"))
		t.speech(t.Accent, string(s.Kind), s.when, s.Text)
	}
	lines := t.lines[t.found.from:t.found.to]
	const context = 3 // lines
	top := t.found.from + max(slices.IndexFunc(lines, matches)-context, 0)
	for i, line := range lines {
		lines[i] = highlight(t.Theme, line, s.query)
	}
	return top
}

// highlight marks the matches in a line, which may be painted.
func highlight(t *paint.Theme, line string, query search.Query) string {
	plain := ansi.Strip(line)
	var marked strings.Builder
	done := 0
	for _, at := range query.Find(plain, len(plain)) {
		from, to := t.Width(plain[:at.From]), t.Width(plain[:at.To])
		marked.WriteString(t.Window(line, done, from-done) + t.Match.Paint(plain[at.From:at.To]))
		done = to
	}
	if done == 0 {
		return line
	}
	return marked.String() + t.Window(line, done, t.Width(plain)-done)
}
