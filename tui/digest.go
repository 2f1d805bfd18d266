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
	// value is nil until the first answer has come.
	value *board.Digest
	// due is when to ask again, if the board has changed since the last time.
	due    time.Time
	asking bool

	lines []digest.Line
	laid  digestKey
	// entries are those whose row is on the board. The cursor is on one, if there are any.
	entries []digestEntry
	cursor  int
	top     int
	// follow is set when the cursor has to be scrolled into sight.
	follow bool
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
		m.digest = nil
		return
	}
	since := m.now.Add(-digest.DefaultPeriod)
	if m.absence.news {
		since = m.absence.began
	}
	m.closeSide()
	m.unmark()
	m.showDigest(since, nil)
}

func (m *model) showDigest(since time.Time, value *board.Digest) {
	m.digest, m.zoomed = &digestPane{since: since, value: value}, false
	m.absence.began, m.absence.news = time.Time{}, false
	if value == nil {
		m.digest.due = m.now
	}
}

func (m *model) fetchDigest(since time.Time, then func(*model, board.Digest, error)) {
	period := max(m.now.Sub(since), 0)
	m = m.local()
	m.start(func() tea.Msg {
		d, err := m.machine.Digest(m.ctx, period)
		return outcome(func(m *model) { then(m, d, err) })
	})
}

// refreshDigest asks for the page again once that is due. It starts no coordinator.
func (m *model) refreshDigest() {
	p := m.digest
	if at := m.nextDigestRefresh(); at.IsZero() || at.After(m.now) {
		return
	}
	p.asking, p.due = true, time.Time{}
	m.fetchDigest(p.since, func(m *model, d board.Digest, err error) {
		if p.asking = false; err == nil {
			p.value = &d
		} else if m.digest == p && p.value == nil {
			m.digest = nil
			m.complain("cannot read the digest: %v", err)
		}
	})
}

func (m *model) nextDigestRefresh() (at time.Time) {
	if p := m.digest; p != nil && !p.asking && m.offline == nil && !m.lent() {
		return p.due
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
		m.digest = nil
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
