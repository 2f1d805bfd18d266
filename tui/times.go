package tui

import (
	"time"

	"muster/internal/textutil"
)

// ageBeat gathers the changes of many rows' ages into one redraw.
const ageBeat = 30 * time.Second

// age never counts seconds, which would keep an idle board drawing.
func age(d time.Duration) string {
	if d < time.Minute {
		return "now"
	}
	return textutil.Age(d)
}

// ageOf is empty for a step that no agent has worked on. For a row that is stale, it is that of the row itself.
func (m *model) ageOf(r *row) string {
	if r.since.IsZero() {
		return ""
	} else if r.on.stale() {
		return r.on.staleFor()
	}
	return age(m.now.Sub(r.since))
}

// nextAgeChange returns when an age that is in sight has to be drawn again.
func (m *model) nextAgeChange() (next time.Time) {
	if m.lent() {
		return next
	}
	for _, line := range m.list.visible(m.layout.list.Inside().Height) {
		if line.row != nil && !line.row.since.IsZero() {
			next = earliest(next, m.nextChangeOfAge(line.row.since))
		}
	}
	return next
}

func (m *model) nextChangeOfAge(since time.Time) time.Time {
	d := max(m.now.Sub(since), 0)
	unit := max(textutil.AgeUnit(d), time.Minute)
	return m.now.Add(unit - d%unit).Truncate(ageBeat).Add(ageBeat)
}

// clock says when something happened, with its day unless that is today.
func (m *model) clock(at time.Time) string {
	at = at.In(m.now.Location())
	switch {
	case at.IsZero():
		return ""
	case at.Format(time.DateOnly) == m.now.Format(time.DateOnly):
		return at.Format("15:04")
	}
	return at.Format("2 Jan 15:04")
}

// earliest returns the first of the times that are set.
func earliest(times ...time.Time) (first time.Time) {
	for _, t := range times {
		if !t.IsZero() && (first.IsZero() || t.Before(first)) {
			first = t
		}
	}
	return first
}
