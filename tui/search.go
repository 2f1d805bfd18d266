package tui

import (
	"cmp"
	"fmt"
	"slices"

	tea "charm.land/bubbletea/v2"

	"muster/board"
	"muster/coordinator/api"
	"muster/internal/search"
	"muster/internal/textutil"
	"muster/tui/field"
	"muster/tui/paint"
)

const (
	searcherWidth = 120
	searcherHits  = 12 // in sight, each on two lines
)

// searcher searches the conversations of every machine as the person types. It is kept when
// it closes, so that the next hit is two keys away.
type searcher struct {
	line *field.Line
	// replaces is set while the text is the last search's, which typing then replaces.
	replaces bool
	answers  map[*model]*searchAnswer
	hits     []hit
	cursor   int
	top      int
	// entered is set if the person has asked for the first hit before it was there.
	entered bool
	// opening is the hit that was chosen, until its row and its whole text are there.
	opening *openingHit
}

// searchAnswer is what one machine has found. It is asked one thing at a time.
type searchAnswer struct {
	text        string
	hits        []api.Hit
	err         error
	known, busy bool
}

type hit struct {
	api.Hit
	on *model
}

func (m *model) openSearcher() {
	if m.searcher == nil {
		m.searcher = &searcher{line: field.NewLine(""), answers: map[*model]*searchAnswer{}}
	}
	s := m.searcher
	s.replaces, s.entered, s.opening = true, false, nil
	for _, a := range s.answers {
		a.known = false
	}
	m.open(s)
}

func (*searcher) scopes() []scope { return []scope{scopeSearch} }

func (s *searcher) input(_ *model, msg tea.Msg) {
	if key, pressed := msg.(tea.KeyPressMsg); s.replaces && (!pressed || key.Text != "") {
		s.line = field.NewLine("")
	}
	s.line.Input(msg)
	s.replaces, s.entered, s.opening, s.cursor = false, false, nil, 0
}

// changed asks even for the empty text, so that the index catches up while the person types.
func (s *searcher) changed(m *model) {
	m.onEach(s.ask)
	if s.entered && (!s.waiting() || len(s.hits) > 0 && s.current(s.hits[s.cursor].on)) {
		s.enter(m)
	}
	if s.opening != nil {
		s.opening.on.goToHit(s)
	}
}

func (s *searcher) ask(m *model) {
	a, text := cmp.Or(s.answers[m], &searchAnswer{}), s.line.Value()
	if s.answers[m] = a; a.busy || s.current(m) {
		return
	}
	if m.offline != nil {
		*a = searchAnswer{text: text, err: m.offline, known: true}
		s.gather(m)
		return
	}
	a.busy = true
	m.start(func() tea.Msg {
		hits, err := m.machine.Search(m.ctx, text, api.DefaultHits)
		return outcome(func(m *model) {
			*a = searchAnswer{text: text, hits: hits, err: err, known: true}
			s.gather(m)
		})
	})
}

func (s *searcher) current(m *model) bool {
	return s.answers[m].known && s.answers[m].text == s.line.Value()
}

func (s *searcher) waiting() bool {
	for m := range s.answers {
		if !s.current(m) {
			return true
		}
	}
	return false
}

// gather keeps the cursor on its hit, once the person has moved it.
func (s *searcher) gather(m *model) {
	var was hit
	if s.cursor > 0 {
		was = s.hits[s.cursor]
	}
	s.hits = nil
	m.onEach(func(on *model) {
		for _, found := range cmp.Or(s.answers[on], &searchAnswer{}).hits {
			s.hits = append(s.hits, hit{found, on})
		}
	})
	slices.SortStableFunc(s.hits, func(a, b hit) int { return b.At.Compare(a.At) })
	s.cursor = max(slices.IndexFunc(s.hits, func(h hit) bool { return h.on == was.on && h.Passage == was.Passage }), 0)
}

func (s *searcher) move(by int) {
	s.cursor, s.entered, s.opening = clamp(s.cursor+by, 0, len(s.hits)-1), false, nil
}

// enter never opens a hit of an earlier text.
func (s *searcher) enter(*model) {
	if s.entered = s.waiting(); len(s.hits) > 0 && s.current(s.hits[s.cursor].on) {
		s.entered = false
		s.hits[s.cursor].on.openHit(s, s.hits[s.cursor])
	}
}

// query has all that a hit may have been found by.
func (s *searcher) query() search.Query {
	exact, bare := search.Parse(s.line.Value())
	return append(exact, bare...)
}

func (s *searcher) float(m *model, room paint.Rect) block {
	t, width := m.theme, floatWidth(searcherWidth, room)
	inner, query := width-2, s.query()
	typed, column := s.line.Draw(t, "words of any prompt, reply or WorkItem", inner-4, true)
	lines := []string{t.Accent.Paint(" / ") + typed, ""}
	shown := clamp((room.Height-2-len(lines))/2, 1, searcherHits)
	s.top = clamp(clamp(s.top, s.cursor-shown+1, s.cursor), 0, len(s.hits)-shown)
	for i, h := range s.hits[s.top:min(s.top+shown, len(s.hits))] {
		about := string(h.Kind) + " · " + age(m.now.Sub(h.At))
		if h.Archived {
			about = "archived · " + about
		}
		name := t.Faint.Paint(board.Plain(h.on.qualify(h.Subject))) + " " + t.Strong.Paint(board.Plain(h.Name))
		excerpt := board.Plain(h.Text)
		if first := query.Find(excerpt, 1); len(first) > 0 && t.Width(excerpt[:first[0].To]) > inner*3/4 {
			excerpt = "…" + t.Method.TruncateLeft(excerpt, t.Width(excerpt[:first[0].From])-inner/4, "")
		}
		lines = append(lines,
			m.pointAt(s.top+i == s.cursor, t.Spread(" "+name, t.Faint.Paint("  "+board.Plain(about)+" "), inner-1)),
			"    "+highlight(t, t.Cut(excerpt, inner-5), query))
	}
	box := paint.Box{Title: t.Strong.Paint("Search conversations"), Status: s.status(m), Ink: t.Accent}
	switch {
	case len(s.hits) > 0:
		box.Position = t.Faint.Paint(fmt.Sprintf("%d of %s", s.cursor+1, textutil.Count(len(s.hits), "hit")))
	case len(query) == 0:
	case s.waiting():
		lines = append(lines, t.Faint.Paint(" Searching…"))
	default:
		lines = append(lines, t.Faint.Paint(" Nothing has all those words."))
	}
	return block{t.Frame(box, lines, width, 2*shown+4), &tea.Position{X: column + 4, Y: 1}}
}

// status names a machine whose hits are missing.
func (s *searcher) status(m *model) string {
	for _, on := range m.machines {
		if a := s.answers[on]; a != nil && a.err != nil {
			return m.theme.Alert.Paint(board.Plain(cmp.Or(on.name, "this machine") + " is left out: " + a.err.Error()))
		}
	}
	return m.theme.Faint.Paint("newest first, the archive too")
}
