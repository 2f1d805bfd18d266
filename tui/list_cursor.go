package tui

import (
	"cmp"
	"slices"
)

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
	finished := (l.actedOn == r.key() || old.stays != nil) && (r.group == groupHeld || r.group == groupDone)
	if old.top != nil || r.top != nil || !finished && (r.group != was.group || !was.asks) { // its family's top row decides
		return
	}
	from, _ := l.shown.index(old)
	if to, _ := l.shown.index(r); to < from || to > from+1+len(old.steps) {
		l.release(old)
		l.staying = r.key()
		r.stayIn(&was)
	}
}

// stayWith has a row wait with the top of its family, if that is head.
func (r *row) stayWith(head *row) {
	if head != nil && r.beneath(head) {
		r.top.stays = head.stays
	}
}

// release sends the row that stays, and its family, to where they belong, unless the cursor's next row is one of them.
func (l *list) release(next *row) {
	head := l.byKey[l.staying]
	if head == nil || head.stays == nil || next != nil && (next == head || next.beneath(head)) {
		return
	}
	family := slices.DeleteFunc(slices.Clone(l.all), func(r *row) bool { return r != head && !r.beneath(head) })
	for _, r := range family {
		l.all.remove(r, nil)
		l.shown.remove(r, r.steps)
	}
	head.stayIn(nil)
	for _, r := range family {
		r.stayWith(head)
		if l.all.add(r, nil); l.filter.passes(r) {
			l.shown.add(r, r.steps)
		}
	}
}

// leave lets go of a row that the cursor is leaving for another, or for none.
func (l *list) leave(r, next *row) {
	l.actedOn = rowKey{}
	if l.release(next); !l.filter.passes(r) {
		l.shown.remove(r, r.steps)
	}
}

// reselect finds the cursor a row when the filter hides its own: the one
// that it was on before the filter, or else the first.
func (l *list) reselect() {
	back := l.displaced
	l.displaced = cmp.Or(back, l.selectedKey())
	if l.selected != nil {
		l.leave(l.owner(l.selected), nil)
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
