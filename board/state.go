package board

import (
	"cmp"
	"maps"
	"slices"
	"strings"
)

// State is everything that the rules know. The coordinator owns the real one
// and changes it with [State.Apply]; a subscriber keeps a copy up to date with
// [State.Merge].
//
// A change replaces a row and never alters it, so a row that has been handed
// out stays as it was and may be read from any goroutine.
//
// The coordinator's leaves the past out (past.go). Only the methods that say so reach into that.
type State struct {
	views    map[ViewID]*View
	messages map[MessageID]*Message
	queues   map[ViewID][]MessageID // unfinished messages, by rank
	finished map[ViewID][]MessageID // by id
	items    map[ItemID]*Item
	controls *WorkControls
	results  map[CommandID]Result
	answered []CommandID // the keys of results, oldest first

	lastView    ViewID
	lastMessage MessageID
	lastItem    ItemID
	lastRun     RunID

	paging *paging // nil unless the past is left out
	// deleted are the rows that the store may still have.
	deleted map[Want]bool
}

// Changes are rows as they now stand. A whole state is the changes from nothing.
type Changes struct {
	Views    []*View    `json:"views,omitempty"`
	Messages []*Message `json:"messages,omitempty"`
	// Forgotten messages have passed their retention.
	Forgotten []MessageID   `json:"forgotten,omitempty"`
	Items     []*Item       `json:"items,omitempty"`
	Controls  *WorkControls `json:"desk,omitempty"`
	Briefs    []Brief       `json:"-"`
	Answers   []Answer      `json:"-"`
	Spent     []Spending    `json:"-"`
	Passages  []Passage     `json:"-"`
	// Pruned rows are gone, with their messages. A subscriber learns that from a new snapshot.
	Pruned Rows `json:"-"`
}

// Answer is the remembered result of a command.
type Answer struct {
	Command CommandID
	Result  Result
}

// Empty reports whether a subscriber would see no change.
func (c Changes) Empty() bool {
	return len(c.Views)+len(c.Messages)+len(c.Forgotten)+len(c.Items) == 0 && c.Controls == nil && c.Pruned.Empty()
}

// Add appends later changes.
func (c *Changes) Add(later Changes) {
	c.Views = append(c.Views, later.Views...)
	c.Messages = append(c.Messages, later.Messages...)
	c.Forgotten = append(c.Forgotten, later.Forgotten...)
	c.Items = append(c.Items, later.Items...)
	c.Controls = cmp.Or(later.Controls, c.Controls)
	c.Briefs = append(c.Briefs, later.Briefs...)
	c.Answers = append(c.Answers, later.Answers...)
	c.Spent = append(c.Spent, later.Spent...)
	c.Passages = append(c.Passages, later.Passages...)
	c.Pruned = Rows{append(c.Pruned.Views, later.Pruned.Views...), append(c.Pruned.Items, later.Pruned.Items...)}
}

// NewState returns the state that the changes lead to from nothing.
func NewState(c Changes) *State {
	s := &State{
		views:    make(map[ViewID]*View, len(c.Views)),
		messages: make(map[MessageID]*Message, len(c.Messages)),
		queues:   map[ViewID][]MessageID{},
		finished: map[ViewID][]MessageID{},
		items:    make(map[ItemID]*Item, len(c.Items)),
		controls: &WorkControls{},
		results:  make(map[CommandID]Result, len(c.Answers)),
	}
	s.Merge(c)
	return s
}

// Merge takes in changes that were decided elsewhere.
func (s *State) Merge(c Changes) {
	for _, v := range c.Views {
		s.views[v.ID] = v
		s.lastView = max(s.lastView, v.ID)
	}
	for _, m := range c.Messages {
		s.putMessage(m)
	}
	for _, id := range c.Forgotten {
		s.removeMessage(id)
	}
	for _, it := range c.Items {
		s.items[it.ID], s.lastItem = it, max(s.lastItem, it.ID)
		if len(it.Runs) > 0 {
			s.lastRun = max(s.lastRun, it.Runs[len(it.Runs)-1].ID)
		}
	}
	s.controls = cmp.Or(c.Controls, s.controls)
	for _, answer := range c.Answers {
		s.remember(answer)
	}
}

// View returns a view, or nil.
func (s *State) View(id ViewID) *View { return s.views[id] }

// FindView returns a view, even from the past, or refuses its id.
func (s *State) FindView(id ViewID) (*View, error) {
	if s.anyView(id) == nil {
		return nil, Refuse(NotFound, "there is no view %s", id)
	}
	return s.views[id], nil
}

// Message returns a message, or nil.
func (s *State) Message(id MessageID) *Message { return s.messages[id] }

// Views returns the views that the state has, some of which may be archived, oldest first.
func (s *State) Views() []*View { return inOrder(s.views) }

func inOrder[ID ~int64, Row any](byID map[ID]*Row) (rows []*Row) {
	rows = slices.Grow(rows, len(byID))
	for _, id := range slices.Sorted(maps.Keys(byID)) {
		rows = append(rows, byID[id])
	}
	return rows
}

// Item returns a WorkItem, or nil.
func (s *State) Item(id ItemID) *Item { return s.items[id] }

// FindItem returns a WorkItem, even from the past, or refuses its id.
func (s *State) FindItem(id ItemID) (*Item, error) {
	if s.anyItem(id) == nil {
		return nil, Refuse(NotFound, "there is no WorkItem %s", id)
	}
	return s.items[id], nil
}

// ViewsOf returns the views of an item's Runs, oldest first.
func (s *State) ViewsOf(it *Item) (views []*View) {
	for _, r := range it.Runs {
		if v := s.views[r.View]; v != nil {
			views = append(views, v)
		}
	}
	return views
}

// Items is [State.Views] for WorkItems.
func (s *State) Items() []*Item { return inOrder(s.items) }

// Controls returns what holds for all work.
func (s *State) Controls() *WorkControls { return s.controls }

// Queue returns a view's unfinished messages in order.
func (s *State) Queue(view ViewID) []*Message { return s.lookUp(s.queues[view]) }

// Finished returns a view's finished messages in order, from the past.
func (s *State) Finished(view ViewID) []*Message {
	s.Need(Want{FinishedOf: view})
	messages := s.lookUp(s.finished[view])
	slices.SortStableFunc(messages, func(a, b *Message) int { return a.settled().Compare(b.settled()) })
	return messages
}

func (s *State) lookUp(ids []MessageID) []*Message {
	messages := make([]*Message, len(ids))
	for i, id := range ids {
		messages[i] = s.messages[id]
	}
	return messages
}

// Find returns the view with that id or name. Archived views, even from the
// past, count only when no other has the name.
func (s *State) Find(ref string) (*View, error) {
	var id ViewID
	if id.UnmarshalText([]byte(ref)) == nil && s.anyView(id) != nil {
		return s.views[id], nil
	}
	var named []*View
	for _, v := range s.views {
		if v.Name == ref {
			named = append(named, v)
		}
	}
	if slices.ContainsFunc(named, func(v *View) bool { return !v.Archived }) {
		named = slices.DeleteFunc(named, func(v *View) bool { return v.Archived })
	} else {
		s.Need(Want{Name: ref})
	}
	switch len(named) {
	case 0:
		return nil, Refuse(NotFound, "no view is called %q", ref)
	case 1:
		return named[0], nil
	}
	ids := make([]string, len(named))
	for i, v := range named {
		ids[i] = v.ID.String()
	}
	slices.Sort(ids)
	return nil, Refuse(Invalid, "%q could be %s; use the id", ref, strings.Join(ids, " or "))
}

// head returns the message that a view must deal with before any other: the
// one in flight, or else the first that is unknown, or else the first that is not paused.
func (s *State) head(view ViewID) *Message {
	var first *Message
	for _, id := range s.queues[view] {
		switch m := s.messages[id]; {
		case m.InFlight():
			return m
		case m.Stage == Unknown && (first == nil || first.Stage != Unknown), first == nil && !m.Paused:
			first = m
		}
	}
	return first
}

func (s *State) putMessage(m *Message) {
	s.removeMessage(m.ID)
	s.messages[m.ID] = m
	s.lastMessage = max(s.lastMessage, m.ID)
	if m.Finished {
		at, _ := slices.BinarySearch(s.finished[m.View], m.ID)
		s.finished[m.View] = slices.Insert(s.finished[m.View], at, m.ID)
		return
	}
	at, _ := slices.BinarySearchFunc(s.queues[m.View], m, func(id MessageID, m *Message) int {
		return cmp.Or(cmp.Compare(s.messages[id].Rank, m.Rank), cmp.Compare(id, m.ID))
	})
	s.queues[m.View] = slices.Insert(s.queues[m.View], at, m.ID)
}

func (s *State) removeMessage(id MessageID) {
	m := s.messages[id]
	if m == nil {
		return
	}
	index := s.queues
	if m.Finished {
		index = s.finished
	}
	at := slices.Index(index[m.View], id)
	if index[m.View] = slices.Delete(index[m.View], at, at+1); len(index[m.View]) == 0 {
		delete(index, m.View)
	}
	delete(s.messages, id)
}

// remember keeps an answer, and returns the one that had to make room, if any.
func (s *State) remember(answer Answer) (forgotten Answer) {
	if len(s.answered) >= KeptResults {
		forgotten = Answer{Command: s.answered[0], Result: s.results[s.answered[0]]}
		delete(s.results, forgotten.Command)
		s.answered = s.answered[1:]
	}
	s.results[answer.Command] = answer.Result
	s.answered = append(s.answered, answer.Command)
	return forgotten
}
