package tui

import (
	"cmp"
	"maps"
	"slices"
)

// list is the rows, the filter on them and the selection.
type list struct {
	// byKey and all have no steps, which are their items' to keep.
	byKey map[rowKey]*row
	all   rows
	// shown are the rows that pass the filter, with their steps. The selected one
	// stays among them when it changes, so that it cannot slip from under the person.
	shown    rows
	filter   filter
	selected *row
	// marked are the rows that have been chosen for one key to act on.
	marked map[rowKey]bool
	// visited is the last row that was gone to because it needed the person.
	visited rowKey
	// pointed is set once the person has chosen a row. Until then the selected one is merely the first.
	pointed bool
	// actedOn is the selected row, once a key has acted on it.
	actedOn rowKey
	// staying is the last row that has been kept in its place.
	staying rowKey
	// displaced is the row that was selected until the filter hid it.
	displaced rowKey
	// top is the first line in sight.
	top int
	// spaced puts a blank line between sections, when there is room to spare.
	spaced bool

	// groups counts the rows by group, and dirs those on the board by directory.
	groups [groupCount]int
	// asking counts the rows whose question is unread.
	asking int
	dirs   map[machineDir]int
}

type machineDir struct {
	on  *model
	dir string
}

func newList() list { return list{marked: map[rowKey]bool{}} }

// reset replaces every row of a machine, and keeps the selection.
func (l *list) reset(on *model, all rows) {
	if old := l.byKey[l.staying]; old != nil && old.stays != nil {
		if at := slices.IndexFunc(all, func(r *row) bool { return r.key() == old.key() && r.group == old.group }); at >= 0 {
			all[at].stayIn(old.stays)
			for _, r := range all {
				r.stayWith(all[at])
			}
		}
	}
	for _, r := range l.all {
		if r.on != on {
			all = append(all, r)
		}
	}
	slices.SortFunc(all, compareRows)
	l.all, l.byKey, l.dirs, l.groups = all, make(map[rowKey]*row, len(all)), map[machineDir]int{}, [groupCount]int{}
	l.asking = 0
	for _, r := range all {
		l.byKey[r.key()] = r
		l.count(r, 1)
	}
	maps.DeleteFunc(l.marked, func(key rowKey, _ bool) bool { return l.byKey[key] == nil })
	kept, at, had := l.find(l.selectedKey()), l.position(), l.selected != nil
	l.setFilter(l.filter)
	if kept != nil && l.filter.reaches(kept) {
		l.selectRow(kept)
	} else if had {
		l.selectAt(at)
	}
}

func (l *list) count(r *row, change int) {
	l.groups[r.group] += change
	if r.asks {
		l.asking += change
	}
	if r.group == groupArchived {
		return
	}
	dir := machineDir{r.on, r.dir}
	l.dirs[dir] += change
	if l.dirs[dir] == 0 {
		delete(l.dirs, dir)
	}
}

// find returns the row with a key, or nil. For a step that has no row, it
// returns the item's.
func (l *list) find(key rowKey) *row {
	r := l.byKey[key.owner()]
	if r == nil {
		return nil
	}
	if at := slices.IndexFunc(r.steps, func(step *row) bool { return step.id == key.id }); at >= 0 {
		return r.steps[at]
	}
	return r
}

// ownerOf returns a step's item, and any other id as it is.
func ownerOf(id rowID) rowID {
	if step, ok := id.(stepID); ok {
		return step.item
	}
	return id
}

func (l *list) owner(r *row) *row { return l.byKey[r.key().owner()] }

// put adds a row, or replaces the one with its id.
func (l *list) put(r *row) {
	at, old := l.position(), l.byKey[r.key()]
	r.stayWith(l.byKey[l.staying])
	wasSelected := l.selected != nil && l.selected.key().owner() == r.key()
	if wasSelected {
		at -= l.selected.step
	}
	if wasSelected || old != nil && old.stays != nil {
		l.keepPlace(old, r)
	}
	if old != nil {
		l.all.remove(old, nil)
		l.shown.remove(old, old.steps)
		l.count(old, -1)
	}
	l.byKey[r.key()] = r
	l.all.add(r, nil)
	l.count(r, 1)
	switch {
	case wasSelected && l.filter.reaches(r):
		l.shown.add(r, r.steps)
		l.selected = l.find(l.selected.key())
	case wasSelected:
		l.selected = nil
		l.selectAt(at)
	case l.filter.passes(r):
		l.shown.add(r, r.steps)
		l.selected = cmp.Or(l.selected, r)
	}
}

func (l *list) setFilter(f filter) {
	l.filter, l.shown = f, l.shown[:0]
	for _, r := range l.all {
		if f.passes(r) {
			l.shown = append(append(l.shown, r), r.steps...)
		}
	}
	if l.selected != nil {
		l.selected = l.find(l.selected.key())
	}
	if l.selected == nil || !f.passes(l.owner(l.selected)) {
		l.reselect()
	}
	if f.text == "" {
		l.displaced = rowKey{}
	}
}

// selectedKey is zero if no row is selected.
func (l *list) selectedKey() rowKey {
	if l.selected == nil {
		return rowKey{}
	}
	return l.selected.key()
}

// position is the index of the selection among the rows shown.
func (l *list) position() int {
	if l.selected == nil {
		return 0
	}
	at, _ := l.shown.index(l.selected)
	return at
}

func (l *list) selectAt(index int) {
	if len(l.shown) > 0 {
		l.selectRow(l.shown[clamp(index, 0, len(l.shown)-1)])
	}
}

// selectRow selects any row, and shows it even if the filter would not.
func (l *list) selectRow(r *row) {
	if l.selected != nil && l.owner(l.selected) != l.owner(r) {
		l.leave(l.owner(l.selected), l.owner(r))
	}
	l.shown.add(l.owner(r), l.owner(r).steps)
	l.selected = r
}

func (l *list) move(by int) { l.selectAt(l.position() + by) }

// visitNext selects the next of the rows that need the person, blocked ones
// before unread ones, and reports whether there was one. Like the counts in the
// header, it goes by the whole board, whatever the filter.
func (l *list) visitNext() bool {
	var here *row
	if l.selected != nil {
		here = l.owner(l.selected)
	}
	var blocked, unread rows
	for _, r := range l.all {
		switch {
		case r.on.stale(): // nothing can be done about it now
		case r.group == groupNeedsYou:
			blocked = append(blocked, r)
		// Being visited has made a row read, but the round goes on from it.
		case r.group == groupIdle && (r.unread || r == here && r.key() == l.visited):
			unread = append(unread, r)
		}
	}
	round := slices.Concat(blocked, unread)
	if len(round) == 0 {
		return false
	}
	next := round[(slices.Index(round, here)+1)%len(round)]
	l.selectRow(next)
	l.visited, l.pointed = next.key(), true
	return next.unread || next.group == groupNeedsYou
}

// line is a row, the heading of a section, or blank.
type line struct {
	row     *row
	heading rows
}

// height counts the rows shown and their headings.
func (l *list) height() int { return len(l.shown) + l.headings(len(l.shown)) }

// headings counts the headings above the row at an index.
func (l *list) headings(index int) (n int) {
	for section := range l.shown.sections {
		n, index = n+1, index-len(section)
		if index < 0 {
			break
		}
	}
	return n
}

// scroll keeps the selection and the line above it within height lines.
func (l *list) scroll(height int) {
	if l.selected != nil {
		at := l.position() + l.headings(l.position())
		l.top = max(min(l.top, at-1), at-height+1)
	}
	l.top = clamp(l.top, 0, l.height()-height)
}

// visible returns the lines in sight.
func (l *list) visible(height int) []line {
	lines, skip := make([]line, 0, height), l.top
	for section := range l.shown.sections {
		if len(lines) >= height {
			break
		}
		if l.spaced && len(lines) > 0 {
			lines = append(lines, line{})
		}
		for i := skip; i <= len(section) && len(lines) < height; i++ {
			if i == 0 {
				lines = append(lines, line{heading: section})
			} else {
				lines = append(lines, line{row: section[i-1]})
			}
		}
		skip = max(skip-len(section)-1, 0)
	}
	return lines
}

// clamp keeps n between two bounds. The lower one wins.
func clamp(n, low, high int) int { return max(min(n, high), low) }
