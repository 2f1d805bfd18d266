package tui

import (
	"fmt"
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"

	"muster/board"
	"muster/tui/field"
	"muster/tui/paint"
)

// scrollback shows a session's history as it stood when it was opened.
type scrollback struct {
	view board.ViewID
	// lines are styled, and plain is what is searched.
	lines  []string
	plain  historyText
	loaded bool
	cols   int
	// back counts the lines hidden below the pane, and left the columns to its left.
	back, left int

	query  string
	finder *finder
	// matches are line numbers, and current indexes them.
	matches []int
	current int
}

// scrollBack opens a view's history, some lines back from its end.
func (m *model) scrollBack(v *board.View, back int) *scrollback {
	s := &scrollback{view: v.ID, back: back}
	m.closeSide()
	m.open(s)
	m.start(func() tea.Msg {
		screen, err := m.machine.Session(v.SessionID()).Peek(true)
		lines := slices.Concat(screen.History, screen.Rows[:usedRows(screen.Rows)])
		plain := newHistoryText(lines, screen.Wraps)
		return outcome(func(m *model) {
			if err != nil {
				m.complain("cannot read the history of %s: %v", v.Name, err)
				m.close(s)
				return
			}
			s.lines, s.plain, s.cols, s.loaded = lines, plain, screen.Size.Cols, true
			s.search(m, s.query)
		})
	})
	return s
}

func (m *model) pageBack(v *board.View) { m.scrollBack(v, m.sidePage()) }

func (m *model) findInHistory(v *board.View) { m.scrollBack(v, 0).ask(m) }

func (*scrollback) scopes() []scope { return []scope{scopeHistory, scopeSession, scopeBoard} }
func (*scrollback) tab() tabName    { return tabScreen }

func (s *scrollback) changed(m *model) {
	if v := m.selectedView(); v == nil || v.ID != s.view {
		m.close(s)
	}
}

func (s *scrollback) scroll(m *model, by int) {
	s.back = max(s.back-by, 0)
	if s.loaded {
		s.back = clamp(s.back, 0, len(s.lines)-m.layout.side.Inside().Height)
	}
}

func (s *scrollback) pan(m *model, direction int) {
	width := m.layout.side.Inside().Width
	s.left = clamp(s.left+direction*width/2, 0, s.cols-width)
}

// ask opens a prompt that searches as the person types.
func (s *scrollback) ask(m *model) {
	m.open(&prompt{
		title: "Find in " + m.nameOf(s.view), placeholder: "text; capitals make it match case", line: field.NewLine(""),
		typed:  func(text string) { s.search(m, text) },
		accept: func(p *prompt) { m.close(p) },
		cancel: func() { s.search(m, "") },
	})
}

// search finds a text, and goes to its latest occurrence.
func (s *scrollback) search(m *model, query string) {
	s.query, s.finder, s.matches = query, nil, nil
	if s.loaded {
		s.finder = s.plain.find(query)
	}
	if s.finder == nil {
		return
	}
	s.matches = s.finder.rows()
	s.current = len(s.matches) - 1
	s.step(m, 0)
}

// step goes to a later match, or to an earlier one if by is negative.
func (s *scrollback) step(m *model, by int) {
	if len(s.matches) == 0 {
		return
	}
	s.current = (s.current + by + len(s.matches)) % len(s.matches)
	at, pane := s.matches[s.current], m.layout.side.Inside()
	s.back, s.left = len(s.lines)-1-at-pane.Height/2, 0
	s.scroll(m, 0)
	row := s.plain.row(at)
	found, _ := s.finder.first(at)
	if end := m.theme.Width(s.plain.text[row.from:min(found.to, row.to)]); end > pane.Width {
		s.left = end - pane.Width*3/4
	}
}

func (s *scrollback) draw(m *model, box *paint.Box, width, height int) block {
	t := m.theme
	if !s.loaded {
		return block{lines: m.preview.draw(m, box, width, height).lines}
	}
	top := max(len(s.lines)-s.back-height, 0)
	end := min(top+height, len(s.lines))
	box.Status, box.Position = t.Alert.Paint("history"), t.Faint.Paint(fmt.Sprintf("line %d of %d", end, len(s.lines)))
	if query := board.Plain(s.query); len(s.matches) > 0 {
		box.Status = t.Alert.Paint(fmt.Sprintf("match %d of %d: %s", s.current+1, len(s.matches), query))
	} else if query != "" {
		box.Status = t.Danger.Paint("no match: " + query)
	}
	var b block
	for i := top; i < end; i++ {
		b.lines = append(b.lines, t.Window(s.highlight(t, i), s.left, width))
	}
	return b
}

// highlight returns a line, which gives up its own styles if it has matches.
func (s *scrollback) highlight(t *paint.Theme, i int) string {
	if len(s.matches) == 0 {
		return s.lines[i]
	}
	row, current := s.plain.row(i), s.plain.row(s.matches[s.current])
	spans := s.finder.touching(row)
	if len(spans) == 0 {
		return s.lines[i]
	}
	var line strings.Builder
	text, done := s.plain.text, row.from
	for _, found := range spans {
		ink := t.Alert + t.Strong
		if found.from >= current.from && found.from < current.to {
			ink = t.Match
		}
		from, to := max(found.from, row.from), min(found.to, row.to)
		line.WriteString(text[done:from] + ink.Paint(text[from:to]))
		done = to
	}
	return line.String() + text[done:row.to]
}
