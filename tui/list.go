package tui

import (
	"cmp"
	"fmt"
	"slices"
	"time"
)

// group is a section of the list. They are shown in this order.
type group int

const (
	groupNeedsYou group = iota
	groupWorking
	groupIdle
	groupHeld
	groupDone
	groupArchived
	groupCount
)

// rowID is the id of whatever a row stands for. Its type is the row's kind.
type rowID = fmt.Stringer

// row is one line of the list, as plain facts. It is replaced, never changed.
type row struct {
	id      rowID
	group   group
	pinned  bool
	created time.Time
	// serial orders rows that were created in the same instant.
	serial int64

	state          rowState
	name, summary  string
	agent          string
	dir, branch    string
	since          time.Time
	queued, paused int
	unread         bool
	degraded       bool

	// text caches what the filter searches.
	text string
}

func compareRows(a, b *row) int {
	switch {
	case a.group != b.group:
		return cmp.Compare(a.group, b.group)
	case a.pinned && !b.pinned:
		return -1
	case b.pinned && !a.pinned:
		return 1
	}
	return cmp.Or(a.created.Compare(b.created), cmp.Compare(a.serial, b.serial))
}

// rows are kept sorted, so that one can be found or replaced without a pass
// over the rest.
type rows []*row

func (rs rows) index(r *row) (int, bool) { return slices.BinarySearchFunc(rs, r, compareRows) }

func (rs *rows) add(r *row) {
	at, _ := rs.index(r)
	*rs = slices.Insert(*rs, at, r)
}

func (rs *rows) remove(r *row) {
	if at, ok := rs.index(r); ok {
		*rs = slices.Delete(*rs, at, at+1)
	}
}

// of returns the rows of one group.
func (rs rows) of(g group) rows {
	start := func(g group) int {
		at, _ := slices.BinarySearchFunc(rs, g, func(r *row, g group) int { return cmp.Compare(r.group, g) })
		return at
	}
	return rs[start(g):start(g+1)]
}

// list is the rows, the filter on them and the selection.
type list struct {
	byID map[rowID]*row
	all  rows
	// shown are the rows that pass the filter. The selected one stays among
	// them when it changes, so that it cannot slip from under the person.
	shown    rows
	filter   filter
	selected *row
	// visited is the last row that was gone to because it needed the person.
	visited rowID
	// top is the first line in sight.
	top int
	// spaced puts a blank line between groups, when there is room to spare.
	spaced bool

	// dirs counts the rows on the board by directory.
	dirs map[string]int
}

// reset replaces every row, and keeps the selection.
func (l *list) reset(all rows) {
	slices.SortFunc(all, compareRows)
	l.all, l.byID, l.dirs = all, make(map[rowID]*row, len(all)), map[string]int{}
	for _, r := range all {
		l.byID[r.id] = r
		l.countDir(r, 1)
	}
	var kept *row
	if l.selected != nil {
		kept = l.byID[l.selected.id]
	}
	l.setFilter(l.filter)
	if kept != nil && l.filter.reaches(kept) {
		l.selectRow(kept)
	}
}

func (l *list) countDir(r *row, change int) {
	if r.group == groupArchived {
		return
	}
	if l.dirs[r.dir] += change; l.dirs[r.dir] == 0 {
		delete(l.dirs, r.dir)
	}
}

// put adds a row, or replaces the one with its id.
func (l *list) put(r *row) {
	at, old := l.position(), l.byID[r.id]
	wasSelected := old != nil && old == l.selected
	if old != nil {
		l.all.remove(old)
		l.shown.remove(old)
		l.countDir(old, -1)
	}
	l.byID[r.id] = r
	l.all.add(r)
	l.countDir(r, 1)
	if l.filter.passes(r) || wasSelected && l.filter.reaches(r) {
		l.shown.add(r)
		if wasSelected || l.selected == nil {
			l.selected = r
		}
	} else if wasSelected {
		l.selected = nil
		l.selectAt(at)
	}
}

func (l *list) setFilter(f filter) {
	l.filter, l.shown = f, l.shown[:0]
	for _, r := range l.all {
		if f.passes(r) {
			l.shown = append(l.shown, r)
		}
	}
	if l.selected != nil {
		l.selected = l.byID[l.selected.id]
	}
	if l.selected == nil || !f.passes(l.selected) {
		l.selected = nil
		l.selectAt(0)
	}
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
	if l.selected != nil && !l.filter.passes(l.selected) {
		l.shown.remove(l.selected)
	}
	if _, ok := l.shown.index(r); !ok {
		l.shown.add(r)
	}
	l.selected = r
}

func (l *list) move(by int) { l.selectAt(l.position() + by) }

// visitNext selects the next of the rows that need the person, blocked ones
// before unread ones, and reports whether there was one.
func (l *list) visitNext() bool {
	round := slices.Clone(l.shown.of(groupNeedsYou))
	for _, r := range l.shown.of(groupIdle) {
		// Being visited has made a row read, but the round goes on from it.
		if r.unread || r == l.selected && r.id == l.visited {
			round = append(round, r)
		}
	}
	if len(round) == 0 {
		return false
	}
	next := round[(slices.Index(round, l.selected)+1)%len(round)]
	l.selectRow(next)
	l.visited = next.id
	return next.unread || next.group == groupNeedsYou
}

// line is a row, the heading of a group, or blank.
type line struct {
	row     *row
	heading bool
	group   group
}

// height counts the rows shown and their headings.
func (l *list) height() int { return len(l.shown) + l.headings(groupCount-1) }

// headings counts the headings down to that of a group.
func (l *list) headings(last group) (n int) {
	for g := range last + 1 {
		if len(l.shown.of(g)) > 0 {
			n++
		}
	}
	return n
}

// scroll keeps the selection and the line above it within height lines.
func (l *list) scroll(height int) {
	if l.selected != nil {
		at := l.position() + l.headings(l.selected.group)
		l.top = max(min(l.top, at-1), at-height+1)
	}
	l.top = clamp(l.top, 0, l.height()-height)
}

// visible returns the lines in sight.
func (l *list) visible(height int) []line {
	lines, skip := make([]line, 0, height), l.top
	for g := range groupCount {
		members := l.shown.of(g)
		if len(members) == 0 {
			continue
		}
		if l.spaced && len(lines) > 0 {
			lines = append(lines, line{})
		}
		for i := skip; i <= len(members) && len(lines) < height; i++ {
			if i == 0 {
				lines = append(lines, line{heading: true, group: g})
			} else {
				lines = append(lines, line{row: members[i-1]})
			}
		}
		skip = max(skip-len(members)-1, 0)
	}
	return lines
}

// clamp keeps n between two bounds. The lower one wins.
func clamp(n, low, high int) int { return max(min(n, high), low) }
