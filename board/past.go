package board

import (
	"maps"
	"slices"
	"strings"
	"time"
)

// The past is the archived views and items that are at rest, and the finished
// messages. The coordinator's state leaves it out. A rule or a query that reaches
// for a part of it notes a [Want] and goes on without. Its result is then thrown
// away: the coordinator reads what was wanted, hands that to [State.Recall], and
// runs it again. Afterwards [State.Shed] lets the past go once more.

// Want names a part of the past. Exactly one field is set.
type Want struct {
	// A view always comes with its unfinished messages, and a message with its view.
	View    ViewID
	Item    ItemID
	Message MessageID
	// FinishedOf is the finished messages of a view.
	FinishedOf ViewID
	// Name is the views that have it, and Prefix those whose name or id begins with it.
	Name, Prefix string
	// Issue is the items that were imported from one with that key.
	Issue string
	// AllViews and AllItems are the whole archive.
	AllViews, AllItems bool
	// ArchivedSince is the views and items that were archived no earlier.
	ArchivedSince time.Time
	// Answer is the result that an earlier coordinator gave to a command.
	Answer CommandID
}

// LastIDs are the highest ids that have ever been given out.
type LastIDs struct {
	View    ViewID
	Message MessageID
	Item    ItemID
	Run     RunID
}

// paging is the bookkeeping of a state that leaves the past out.
type paging struct {
	// asked holds the wants since the past was last shed, so that none is noted twice.
	asked  map[Want]bool
	wanted []Want
	// archived is set when there may be archived rows to shed.
	archived bool
}

// NewLiveState returns a state that leaves the past out. It may at once have wants.
func NewLiveState(live Changes, last LastIDs) *State {
	s := NewState(live)
	s.lastView, s.lastMessage, s.lastItem, s.lastRun = last.View, last.Message, last.Item, last.Run
	s.paging = &paging{asked: map[Want]bool{}}
	s.needGrounds(live.Views, live.Items)
	return s
}

// Last returns the highest ids that have been given out.
func (s *State) Last() LastIDs { return LastIDs{s.lastView, s.lastMessage, s.lastItem, s.lastRun} }

// Need notes a want, unless it has been met or the state has no past to miss.
func (s *State) Need(w Want) {
	if p := s.paging; p != nil && w != (Want{}) && !p.asked[w] {
		p.asked[w], p.wanted = true, append(p.wanted, w)
	}
}

// Lacking reports whether there are wants, so that what has just been worked out does not count.
func (s *State) Lacking() bool { return s.paging != nil && len(s.paging.wanted) > 0 }

// TakeWants returns the wants, which the caller must meet or else shed the past.
func (s *State) TakeWants() (wants []Want) {
	if s.paging != nil {
		wants, s.paging.wanted = s.paging.wanted, nil
	}
	return wants
}

// Recall takes in rows from the past, and returns those that were new to it. A row
// that the state has is at least as recent. The new ones may lead to further wants.
func (s *State) Recall(past Changes) (taken Changes) {
	arrived := map[ViewID]bool{}
	for _, v := range past.Views {
		if s.views[v.ID] == nil && !s.deleted[Want{View: v.ID}] {
			s.views[v.ID], arrived[v.ID], taken.Views = v, true, append(taken.Views, v)
		}
	}
	for _, it := range past.Items {
		if s.items[it.ID] == nil && !s.deleted[Want{Item: it.ID}] {
			s.items[it.ID], taken.Items = it, append(taken.Items, it)
		}
	}
	for _, m := range past.Messages {
		if s.messages[m.ID] == nil && !s.deleted[Want{Message: m.ID}] && (m.Finished || arrived[m.View]) {
			s.putMessage(m)
			taken.Messages = append(taken.Messages, m)
		}
	}
	for _, answer := range past.Answers {
		if _, known := s.results[answer.Command]; !known {
			s.remember(answer)
		}
	}
	s.noteArchived(taken)
	s.needGrounds(taken.Views, taken.Items)
	return taken
}

func (s *State) noteArchived(rows Changes) {
	if s.paging != nil {
		s.paging.archived = s.paging.archived || slices.ContainsFunc(rows.Views, (*View).past) || slices.ContainsFunc(rows.Items, (*Item).past)
	}
}

// Shed lets go of the past. All outcomes must have been stored or undone.
func (s *State) Shed() {
	for _, ids := range s.finished {
		for _, id := range ids {
			delete(s.messages, id)
		}
	}
	if s.paging.archived {
		s.shedArchived()
	}
	if len(s.finished)+len(s.deleted)+len(s.paging.asked) > 0 || s.paging.archived {
		s.finished, s.deleted, s.paging = map[ViewID][]MessageID{}, nil, &paging{asked: map[Want]bool{}}
	}
}

// shedArchived keeps the live rows and their grounds. It makes new maps, because one never shrinks.
func (s *State) shedArchived() {
	views, items := map[ViewID]*View{}, map[ItemID]*Item{}
	var keep func(Want)
	keep = func(w Want) {
		if v := s.views[w.View]; v != nil && views[v.ID] == nil {
			views[v.ID] = v
			v.grounds(keep)
		} else if it := s.items[w.Item]; it != nil && items[it.ID] == nil {
			items[it.ID] = it
			it.grounds(keep)
		}
	}
	for id, v := range s.views {
		if !v.past() {
			keep(Want{View: id})
		}
	}
	for id, it := range s.items {
		if !it.past() {
			keep(Want{Item: id})
		}
	}
	s.views, s.items = views, items
	maps.DeleteFunc(s.messages, func(_ MessageID, m *Message) bool { return views[m.View] == nil })
	maps.DeleteFunc(s.queues, func(view ViewID, _ []MessageID) bool { return views[view] == nil })
}

// The store's indexes of live rows say the opposite of these two.

func (v *View) past() bool { return v.left() }
func (it *Item) past() bool {
	return it.Archived && !it.Cleanup.Due && !it.Pulling.UnderWay() && !it.ClosesIssue()
}

// grounds names the rows that the rules take for granted wherever they have the view.
// They stay in the state with it, even if they are of the past.
func (v *View) grounds(name func(Want)) {
	name(Want{Item: v.Item})
	ownersOf(v.Dir, name)
	ownersOf(v.Place.Repo, name)
}

// grounds is as for a view. An item that is over no longer waits for those before it.
func (it *Item) grounds(name func(Want)) {
	for _, r := range it.Runs {
		name(Want{View: r.View})
	}
	for _, id := range it.Before() {
		if !it.Phase.Over() {
			name(Want{Item: id})
		}
	}
	ownersOf(it.Place.Repo, name)
}

// ownersOf names the rows in whose worktree a directory may be: their folder is called by their id.
func ownersOf(dir string, name func(Want)) {
	for folder := range strings.SplitSeq(dir, "/") {
		if len(folder) > 1 && '1' <= folder[1] && folder[1] <= '9' {
			name(RowNamed(folder))
		}
	}
}

// RowNamed returns the want for the view or the item whose id a text is, or else the zero one.
func RowNamed(id string) (w Want) {
	if w.View.UnmarshalText([]byte(id)) != nil {
		_ = w.Item.UnmarshalText([]byte(id)) // it then stays zero
	}
	return w
}

func (s *State) needGrounds(views []*View, items []*Item) {
	need := func(w Want) {
		if s.views[w.View] == nil && s.items[w.Item] == nil {
			s.Need(w)
		}
	}
	for _, v := range views {
		v.grounds(need)
	}
	for _, it := range items {
		it.grounds(need)
	}
}

// anyView returns a view, live or not, or nil.
func (s *State) anyView(id ViewID) *View {
	if s.views[id] == nil {
		s.Need(Want{View: id})
	}
	return s.views[id]
}

// anyItem returns an item, live or not, or nil.
func (s *State) anyItem(id ItemID) *Item {
	if s.items[id] == nil {
		s.Need(Want{Item: id})
	}
	return s.items[id]
}

// anyMessage returns a message, finished or not, or nil.
func (s *State) anyMessage(id MessageID) *Message {
	if s.messages[id] == nil {
		s.Need(Want{Message: id})
	}
	return s.messages[id]
}

// markDeleted keeps a row from being recalled before its deletion has been stored.
func (tx *tx) markDeleted(row Want) {
	state := tx.state
	if state.paging == nil {
		return
	}
	if state.deleted == nil {
		state.deleted = map[Want]bool{}
	}
	state.deleted[row] = true
	tx.undo = append(tx.undo, func() { delete(state.deleted, row) })
}

// needGrounds is for the rows that the command has made, which may stand in an archived one's worktree.
func (tx *tx) needGrounds() {
	for _, id := range tx.opened {
		if tx.before[id] == nil {
			tx.state.needGrounds([]*View{tx.state.views[id]}, nil)
		}
	}
	for _, it := range tx.items {
		if it.before == nil {
			tx.state.needGrounds(nil, []*Item{it.Item})
		}
	}
}
