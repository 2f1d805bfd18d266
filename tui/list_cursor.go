package tui

import "cmp"

// The cursor stays on its row, so that a key never meets another than the person meant. These
// rules keep that row from carrying the cursor off, and bring it back after a filter.

// slot is the part of a row's order that the cursor can hold still.
type slot struct {
	group group
	asks  bool
}

func (o *order) slot() slot {
	if o.stays != nil {
		return *o.stays
	}
	return slot{o.group, o.asks}
}

func (r *row) stayIn(s *slot) {
	r.stays = s
	for _, step := range r.steps {
		step.stays = s
	}
}

// keepPlace has the selected row's next version stay where it is, if it would pass other rows
// only because the person has read it, or has finished with it.
func (l *list) keepPlace(old, r *row) {
	was := old.slot()
	finished := l.actedOn == r.key() && (r.group == groupHeld || r.group == groupDone)
	if r.leads || old.top != nil || !finished && (r.group != was.group || !was.asks) { // a family moves as one
		return
	}
	from, _ := l.shown.index(old)
	if to, _ := l.shown.index(r); to < from || to > from+1+len(old.steps) {
		r.stayIn(&was)
	}
}

// leave sends a row that the cursor is leaving to where it belongs.
func (l *list) leave(r *row) {
	l.actedOn = rowKey{}
	l.shown.remove(r, r.steps)
	if r.stays != nil {
		l.all.remove(r, nil)
		r.stayIn(nil)
		l.all.add(r, nil)
	}
	if l.filter.passes(r) {
		l.shown.add(r, r.steps)
	}
}

// reselect finds the cursor a row when the filter hides its own: the one
// that it was on before the filter, or else the first.
func (l *list) reselect() {
	back := l.displaced
	l.displaced = cmp.Or(back, l.selectedKey())
	if l.selected != nil {
		l.leave(l.owner(l.selected))
	}
	l.selected = nil
	l.selectAt(0)
	l.returnTo(back)
}

// returnTo selects a row, if it is still there and passes the filter.
func (l *list) returnTo(key rowKey) {
	if r := l.find(key); r != nil && l.filter.passes(l.owner(r)) {
		l.selectRow(r)
	}
}
