package tui

import (
	"cmp"
	"fmt"
	"slices"
	"sort"
	"time"

	"muster/board"
)

// group is a section of the list. They are shown in this order.
type group int

const (
	groupNeedsYou group = iota
	groupWorking
	groupIdle
	groupWaiting
	groupHeld
	groupDone
	groupArchived
	groupCount
)

// rowID is the id of whatever a row stands for. Its type is the row's kind: a
// view, an item or a step of an item.
type rowID = fmt.Stringer

// rowKey tells a row from those with the same id on other machines.
type rowKey struct {
	on *model
	id rowID
}

// owner returns the key of a step's item, and any other as it is.
func (k rowKey) owner() rowKey { return rowKey{k.on, ownerOf(k.id)} }

func (r *row) key() rowKey { return rowKey{r.on, r.id} }

// order is a row's place in the list. A step has its item's, but for its number.
type order struct {
	// repo is set only while the list is grouped by repository.
	repo   string
	group  group
	pinned bool
	// asks is set while a reply that ends in a question is unread.
	asks bool
	// stays is set while the selected row keeps a place that is no longer its own.
	stays   *slot
	created time.Time
	// serial orders rows that were created in the same instant. It is even for a view
	// and odd for an item, so that no two rows of a machine have the same place.
	serial int64
	// on is the machine that it is on.
	on *model
	// step counts an item's steps from 1.
	step int
}

// row is one line of the list, as plain facts. It is replaced, never changed,
// but for its cached text.
type row struct {
	id rowID
	order

	state rowState
	// phase is a finer word for the state, if there is one.
	phase          string
	name, summary  string
	agent          string
	dir, branch    string
	reference      string
	pull           board.PullStatus
	since          time.Time
	queued, paused int
	unread         bool
	degraded       bool
	// merged and refused say how a view's last merge has ended.
	merged, refused bool
	// behind counts commits of the base, and baseAge is that of a base that could not be fetched.
	behind  int
	baseAge string
	ports   board.Ports

	// top is the order of the row at the top of its family, if it stands beneath its parent.
	// The lineage leads from that row's child down to this one.
	top     *order
	lineage []board.ViewID

	// steps are shown below an item that is unfolded. The tree line joins a step to it.
	steps    rows
	treeLine string

	// text caches what the filter searches.
	text string
}

func compareRows(a, b *row) int {
	return cmp.Or(compareOrders(a.place(), b.place()), slices.Compare(a.lineage, b.lineage))
}

func compareOrders(a, b *order) int {
	switch {
	case a.repo != b.repo:
		return cmp.Compare(a.repo, b.repo)
	case a.slot().group != b.slot().group:
		return cmp.Compare(a.slot().group, b.slot().group)
	case a.pinned && !b.pinned:
		return -1
	case b.pinned && !a.pinned:
		return 1
	case a.slot().asks && !b.slot().asks:
		return -1
	case b.slot().asks && !a.slot().asks:
		return 1
	}
	return cmp.Or(a.created.Compare(b.created), cmp.Compare(a.serial, b.serial), cmp.Compare(a.on.name, b.on.name), cmp.Compare(a.step, b.step))
}

// rows are kept sorted, so that one can be found or replaced without a pass
// over the rest.
type rows []*row

func (rs rows) index(r *row) (int, bool) { return slices.BinarySearchFunc(rs, r, compareRows) }

// add puts in a row and its steps, unless it is there.
func (rs *rows) add(r *row, steps rows) {
	if at, ok := rs.index(r); !ok {
		*rs = slices.Insert(*rs, at, append(rows{r}, steps...)...)
	}
}

// remove takes out a row and its steps, if it is there.
func (rs *rows) remove(r *row, steps rows) {
	if at, ok := rs.index(r); ok {
		*rs = slices.Delete(*rs, at, at+1+len(steps))
	}
}

// sections yields the rows under each heading.
func (rs rows) sections(yield func(rows) bool) {
	for len(rs) > 0 {
		first := rs[0].place()
		end := sort.Search(len(rs), func(i int) bool {
			return rs[i].repo != first.repo || first.repo == "" && rs[i].place().slot().group != first.slot().group
		})
		if !yield(rs[:end]) {
			return
		}
		rs = rs[end:]
	}
}
