package tui

import (
	"slices"
	"time"

	"muster/board"
	"muster/coordinator/api"
)

// absence finds out whether anything has happened while the person was away. The digest
// then takes the list's place or, if they are in the middle of something, is only offered.
type absence struct {
	// after is how long without a key is an absence. With zero, none is.
	after time.Duration
	// news is set once one that is over is known to have some, and since is then its start.
	news  bool
	since time.Time
	// opened is when the digest last took the place of the list, which had displaced selected.
	opened    time.Time
	displaced rowKey
}

// absent is one machine's side of that. A far one may be heard from only later.
type absent struct {
	// began is the start of an absence that is over, and whose digest has not been shown.
	began time.Time
	// stirred is set while there may be news.
	stirred, asking bool
}

// awayFrom returns when the time without a key is, or became, an absence.
func (m *model) awayFrom() (at time.Time) {
	if m.absence.after == 0 || m.memory.Seen.IsZero() {
		return at
	}
	return m.memory.Seen.Add(m.absence.after)
}

func (m *model) isAway() bool { return !m.awayFrom().IsZero() && !m.now.Before(m.awayFrom()) }

// notePresence is for every key and click.
func (m *model) notePresence() {
	a := &m.absence
	if m.digest != nil && m.now.Sub(a.opened) < timeToRead { // this one was meant for the list
		a.since, a.news, m.digest = m.digest.since, true, nil
		if r := m.list.find(a.displaced); r != nil {
			m.list.selectRow(r)
		}
	}
	for _, m := range m.machines {
		if m.isAway() && m.absent.began.IsZero() && m.digest == nil {
			m.absent.began = m.memory.Seen
		}
	}
	a.opened = time.Time{}
	m.memory.see(m.now)
}

// noteChanges looks at an update before it is taken in.
func (m *model) noteChanges(update api.Update) {
	notable := update.Snapshot || slices.ContainsFunc(update.Changes.Items, func(it *board.Item) bool {
		old := m.state.Item(it.ID)
		return old == nil || old.Phase != it.Phase || old.Alert != it.Alert || old.Merging != it.Merging
	}) || slices.ContainsFunc(update.Changes.Views, func(v *board.View) bool {
		old := m.state.View(v.ID)
		return old == nil || old.Alert != v.Alert || !old.TurnEnded.Equal(v.TurnEnded) || !old.MergedAt.Equal(v.MergedAt)
	})
	m.absent.stirred = m.absent.stirred || notable
	if p := m.digest; p != nil && notable {
		p.parts[m].due = m.now
	} else if p != nil {
		p.parts[m].due = earliest(p.parts[m].due, m.now.Add(digestPace))
	}
}

// nextAbsenceCheck is zero unless the board has changed, so that an idle one never wakes.
func (m *model) nextAbsenceCheck() (at time.Time) {
	if m.absent.stirred && !m.isAway() && m.digest == nil {
		return m.awayFrom()
	}
	return at
}

// checkAbsence asks for the digest of an absence in which the board has changed.
func (m *model) checkAbsence() {
	a, own, seen := &m.absence, &m.absent, m.memory.Seen
	since := own.began
	if a.news {
		since = a.since
	}
	if since.IsZero() && m.isAway() {
		since = seen
	}
	switch {
	case since.IsZero() || own.asking || a.news && !m.isAway() || m.digest != nil || m.offline != nil || m.lent():
		return
	case !own.stirred:
		own.began = time.Time{}
		return
	}
	own.asking, own.stirred = true, false
	m.fetchDigest(since, func(m *model, d board.Digest, err error) {
		switch own.asking = false; {
		case err != nil || !d.HasNews() || m.digest != nil: // the digest's key says what is wrong
		case !m.memory.Seen.Equal(seen) || !m.isAway() || m.top() != nil || len(m.list.marked) > 0:
			a.since, a.news = earliest(since, a.since), true
		default:
			if m.now.Sub(m.opened) > timeToRead { // else the list has not been read either
				a.opened, a.displaced = m.now, m.list.selectedKey()
			}
			m.showDigest(since, &d)
		}
	})
}
