package tui

import (
	"slices"
	"time"

	tea "charm.land/bubbletea/v2"

	"muster/board"
	"muster/internal/digest"
)

// digestPane stands in the list's place. It is no mode: its cursor moves the list's
// selection, so that every key for a row, and the side pane, work as they do there.
type digestPane struct {
	since time.Time
	// value is nil until the first answer has come. It is of the machines that have answered.
	value *board.Digest
	parts map[*model]*digestPart

	lines []digest.Line
	laid  digestKey
	// entries are those whose row is on the board. The cursor is on one, if there are any.
	entries []digestEntry
	cursor  int
	// from is the row that was selected when it opened.
	from rowKey
	top  int
	// follow is set when the cursor has to be scrolled into sight.
	follow bool
}

// digestPart is one machine's share of the page.
type digestPart struct {
	value *board.Digest
	// due is when to ask again, if its rows have changed since the last time.
	due    time.Time
	asking bool
}

// digestEntry is a row's lines on the page.
type digestEntry struct {
	row         rowKey
	first, last int
}

// digestPace gathers the small changes of a busy board into one refresh.
const digestPace = 2 * time.Second

// toggleDigest shows the absence that has not been read yet, or else the last day.
func (m *model) toggleDigest() {
	if m.digest != nil {
		m.digest.leave(m)
		return
	}
	since := m.now.Add(-digest.DefaultPeriod)
	if m.absence.news {
		since = m.absence.since
	}
	m.closeSide()
	m.unmark()
	m.showDigest(since, nil)
}

// showDigest takes the machine's own part, if that is known.
func (m *model) showDigest(since time.Time, value *board.Digest) {
	p := &digestPane{since: since, from: m.list.selectedKey(), parts: map[*model]*digestPart{}}
	m.digest, m.zoomed = p, false
	m.absence.news, m.absence.since = false, time.Time{}
	for _, each := range m.machines {
		p.parts[each], each.absent.began = &digestPart{due: m.now}, time.Time{}
	}
	if value != nil {
		p.parts[m].due = time.Time{}
		p.take(m, value)
	}
}

// take puts the page together again, with a machine's new part.
func (p *digestPane) take(from *model, value *board.Digest) {
	p.parts[from].value = value
	if len(from.machines) == 1 {
		p.value = value
		return
	}
	if local := from.local(); p.parts[local].value == nil && local.offline == nil {
		return // that comes at once, and stands first
	}
	p.value = &board.Digest{Since: p.since, Until: from.now}
	for _, m := range from.machines {
		if part := p.parts[m].value; part != nil {
			p.value.Include(m.name, *part)
		}
	}
}

func (m *model) fetchDigest(since time.Time, then func(*model, board.Digest, error)) {
	period := max(m.now.Sub(since), 0)
	m.start(func() tea.Msg {
		d, err := m.machine.Digest(m.ctx, period)
		return outcome(func(m *model) { then(m, d, err) })
	})
}

// refreshDigest asks for the machine's part again once that is due. It starts no coordinator.
func (m *model) refreshDigest() {
	p := m.digest
	if at := m.nextDigestRefresh(); at.IsZero() || at.After(m.now) {
		return
	}
	part := p.parts[m]
	part.asking, part.due = true, time.Time{}
	m.fetchDigest(p.since, func(m *model, d board.Digest, err error) {
		switch part.asking = false; {
		case err == nil:
			p.take(m, &d)
		case m.digest != p || part.value != nil:
		case m.isFar():
			m.complain("the digest lacks %s: %v", m.name, err)
		default:
			m.digest = nil
			m.complain("cannot read the digest: %v", err)
		}
	})
}

func (m *model) nextDigestRefresh() (at time.Time) {
	if p := m.digest; p != nil && !p.parts[m].asking && m.offline == nil && !m.lent() {
		return p.parts[m].due
	}
	return at
}

// at returns the row that the cursor is on. Its id is nil if there is none.
func (p *digestPane) at() rowKey {
	if p.cursor < len(p.entries) {
		return p.entries[p.cursor].row
	}
	return rowKey{}
}

func (p *digestPane) indexOf(row rowKey) int {
	if p.at() == row {
		return p.cursor // a view that has merged, and gone on, is there twice
	}
	return slices.IndexFunc(p.entries, func(e digestEntry) bool { return e.row == row })
}

// syncDigest keeps the cursor and the selection on one row. If a key has selected a row
// that the page does not have, the list comes back.
func (m *model) syncDigest() {
	p := m.digest
	if p == nil || p.value == nil {
		return
	}
	was, opening := p.at(), p.lines == nil
	m.layDigest()
	selected := m.list.selectedKey().owner()
	switch at := p.indexOf(selected); {
	case len(p.entries) == 0:
	case opening || was.id == nil || p.indexOf(was) < 0:
		switch {
		case m.top() == nil:
			p.moveTo(m, p.cursor)
		case at >= 0: // what is open belongs to that row
			p.cursor = at
		default:
			m.digest = nil
		}
		p.follow = !opening
	case at < 0:
		m.digest = nil
	default:
		p.follow, p.cursor = p.follow || at != p.cursor, at
	}
}

func (p *digestPane) moveTo(m *model, index int) {
	if p.cursor, p.follow = clamp(index, 0, len(p.entries)-1), true; p.at().id != nil {
		m.list.selectRow(m.list.find(p.at()))
	}
}

// step goes to the next entry or the one before. One that is far off is scrolled to, so that no line is skipped.
func (p *digestPane) step(m *model, by int) {
	const near = 2 // a gap and a heading
	height, next := m.layout.list.Inside().Height, p.cursor+by
	if next < 0 || next >= len(p.entries) {
		p.top += by
	} else if e := p.entries[next]; height > 0 && (e.first >= p.top+height+near || e.last < p.top-near-1 || e.first <= p.top-height) {
		p.top += by
	} else {
		p.moveTo(m, next)
	}
}

// scroll takes the cursor along, if it would be left out of sight.
func (p *digestPane) scroll(m *model, by int) {
	height := m.layout.list.Inside().Height
	p.top = clamp(p.top+by, 0, len(p.lines)-height)
	inSight := func(e digestEntry) bool { return e.first >= p.top && e.first < p.top+height }
	if at := slices.IndexFunc(p.entries, inSight); at >= 0 && !inSight(p.entries[p.cursor]) {
		p.moveTo(m, at)
		p.follow = false
	}
}

func (p *digestPane) jump(m *model, by int) {
	p.moveTo(m, by)
	p.top, p.follow = by, false
}

func (p *digestPane) click(m *model, y int) {
	if at := slices.IndexFunc(p.entries, func(e digestEntry) bool { return e.first <= p.top+y && p.top+y <= e.last }); at >= 0 {
		m.closeSide()
		p.moveTo(m, at)
	}
}

// digestHidesSelection reports whether a key for a row would act on one that is not in sight.
func (m *model) digestHidesSelection() bool { return m.digest != nil && m.digest.at().id == nil }

func (p *digestPane) page(m *model, by int) { p.scroll(m, by*max(m.layout.list.Inside().Height-1, 1)) }

func (p *digestPane) back(m *model, _ int) {
	if m.zoomed {
		m.zoomed = false
	} else {
		p.leave(m)
	}
}

// leave brings back the list, and its cursor too, unless the person has moved that meanwhile.
func (p *digestPane) leave(m *model) {
	if m.digest = nil; p.cursor == 0 && m.top() == nil {
		m.list.returnTo(p.from)
	}
}

// inDigest gives a key of the list its meaning in the digest.
func (b binding) inDigest(act func(*digestPane, *model, int), by int) binding {
	inList := b.run
	b.run = func(m *model) {
		if m.digest != nil {
			act(m.digest, m, by)
		} else {
			inList(m)
		}
	}
	return b
}

// needsList marks a key whose effect shows only in the list, and so brings that back.
func (b binding) needsList() binding {
	inList := b.run
	b.run = func(m *model) { m.digest = nil; inList(m) }
	return b
}
