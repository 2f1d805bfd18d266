package board

import (
	"cmp"
	"reflect"
	"slices"
)

// tx is one command's work on the state. Rows are copied before they change,
// so that all of it can be undone.
type tx struct {
	Request
	Outcome
	state *State

	subject  string             // what the command's events are about
	opened   []ViewID           // in the order they were opened
	before   map[ViewID]*View   // nil for a new view
	requeued map[ViewID]bool    // views whose messages changed
	written  map[MessageID]bool // messages that changed

	items []openItem // in the order they were opened
	// reschedule is set when a claim may have become possible.
	reschedule bool
}

func begin(s *State, r Request) *tx {
	return &tx{
		Request:  r,
		state:    s,
		before:   map[ViewID]*View{},
		requeued: map[ViewID]bool{},
		written:  map[MessageID]bool{},
	}
}

// view opens the view that the command is about, behind the guards that all commands share.
func (tx *tx) view(id ViewID) (*View, error) { return tx.viewWith(id, nil) }

func (tx *tx) viewWith(id ViewID, m *Message) (*View, error) {
	v, err := tx.state.FindView(id)
	if err != nil {
		return nil, err
	}
	tx.subject, tx.Result.View = id.String(), id
	if tx.RowVersion != 0 && tx.RowVersion != v.RowVersion {
		return nil, Refuse(VersionConflict, "%s has changed since revision number %d", v.Name, tx.RowVersion)
	}
	if err := tx.authorize(subject{view: v, message: m}); err != nil {
		return nil, err
	}
	return tx.open(id), nil
}

// session opens the view of a session that has not been replaced.
func (tx *tx) session(id SessionID) (*View, error) {
	v, err := tx.view(id.View)
	if err == nil && (v.Session.Instance != id.Instance || v.Session.Life == Over) {
		return nil, Refuse(StaleRun, "session %s is over", id)
	}
	return v, err
}

// message opens a message's view, and returns the message as it stands.
func (tx *tx) message(id MessageID) (*View, *Message, error) {
	m := tx.state.anyMessage(id)
	if m == nil {
		return nil, nil, Refuse(NotFound, "there is no message %s", id)
	}
	tx.Result.Message = id
	v, err := tx.viewWith(m.View, m)
	return v, m, err
}

// open returns a copy of a view that may be changed until the command ends.
func (tx *tx) open(id ViewID) *View {
	if _, open := tx.before[id]; !open {
		clone := *tx.state.views[id]
		tx.putView(&clone)
	}
	return tx.state.views[id]
}

func (tx *tx) putView(v *View) {
	state, old, last := tx.state, tx.state.views[v.ID], tx.state.lastView
	tx.opened, tx.before[v.ID] = append(tx.opened, v.ID), old
	state.views[v.ID], state.lastView = v, max(last, v.ID)
	tx.undo = append(tx.undo, func() {
		state.views[v.ID], state.lastView = old, last
		if old == nil {
			delete(state.views, v.ID)
		}
	})
}

// update replaces a message with a changed copy.
func (tx *tx) update(m *Message, change func(*Message)) {
	clone := *tx.state.messages[m.ID]
	change(&clone)
	tx.putMessage(&clone)
}

func (tx *tx) putMessage(m *Message) {
	tx.keepForUndo(m.ID)
	tx.state.putMessage(m)
	tx.requeued[m.View], tx.written[m.ID] = true, true
	if m.Finished {
		tx.state.Need(Want{FinishedOf: m.View}) // an older one may have to make room
	}
}

func (tx *tx) keepForUndo(id MessageID) {
	state, old, last := tx.state, tx.state.messages[id], tx.state.lastMessage
	tx.undo = append(tx.undo, func() {
		state.removeMessage(id)
		if old != nil {
			state.putMessage(old)
		}
		state.lastMessage = last
	})
}

// log adds an event. Kind, source and subject default to the command's.
func (tx *tx) log(e Event) {
	e.Time = tx.Now
	e.Kind = cmp.Or(e.Kind, tx.Command.Kind())
	e.Source = cmp.Or(e.Source, tx.Source)
	e.Subject = cmp.Or(e.Subject, tx.subject)
	tx.Events = append(tx.Events, e)
}

func (tx *tx) start(effect Effect) { tx.Effects = append(tx.Effects, effect) }

// finish lets every opened view and item take its next step, and lists what changed.
func (tx *tx) finish() {
	for again := true; again; {
		for i := 0; i < len(tx.opened); i++ { // a step may open another view
			tx.advance(tx.state.views[tx.opened[i]])
		}
		again = tx.advanceWork()
	}
	tx.needGrounds()
	tx.reconsiderKept()
	tx.raiseAlerts()
	tx.Unstored = len(tx.Events) == 0
	tx.closeItems()
	for _, id := range tx.opened {
		tx.closeView(id)
	}
	for id := range tx.written {
		if m := tx.state.messages[id]; m != nil {
			tx.Changes.Messages = append(tx.Changes.Messages, m)
		}
	}
	slices.SortFunc(tx.Changes.Messages, func(a, b *Message) int { return cmp.Compare(a.ID, b.ID) })
}

// changed reports whether anything that is stored of an opened view has changed.
func (tx *tx) changed(id ViewID) bool {
	old := tx.before[id]
	if old == nil || tx.requeued[id] {
		return true
	}
	stored := *tx.state.views[id]
	stored.Session.Progress = old.Session.Progress
	return !reflect.DeepEqual(&stored, old)
}

func (tx *tx) closeView(id ViewID) {
	v, old := tx.state.views[id], tx.before[id]
	if !tx.changed(id) {
		if v.Session.Progress != old.Session.Progress {
			tx.Changes.Views = append(tx.Changes.Views, v)
		}
		return
	}
	if tx.requeued[id] {
		tx.forgetOldMessages(id)
	}
	if !tx.onlyCounts() || v.Session != old.Session { // counts alone are no reason to refuse the person's command
		v.RowVersion++
	}
	tx.Unstored = false
	tx.Changes.Views = append(tx.Changes.Views, v)
}

// forgetOldMessages applies the retention. The newest message always stays, so
// no id is ever used twice.
func (tx *tx) forgetOldMessages(view ViewID) {
	finished := tx.state.finished[view]
	keep, bytes, fileBytes := 0, 0, int64(0)
	for _, id := range slices.Backward(finished) {
		bytes += len(tx.state.messages[id].Text)
		fileBytes += sizeOf(tx.state.messages[id].Files)
		if keep == KeptMessages || bytes > KeptMessageBytes || fileBytes > KeptFileBytes {
			break
		}
		keep++
	}
	for _, id := range slices.Clone(finished[:len(finished)-keep]) {
		if id != tx.state.views[view].Session.Prompt {
			tx.keepForUndo(id)
			tx.state.removeMessage(id)
			tx.markDeleted(Want{Message: id})
			tx.Changes.Forgotten = append(tx.Changes.Forgotten, id)
		}
	}
}

func (tx *tx) onlyCounts() bool {
	return tx.Command.Kind() == (Count{}).Kind() || tx.Command.Kind() == (Measured{}).Kind()
}
