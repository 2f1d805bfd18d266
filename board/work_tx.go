package board

import (
	"fmt"
	"reflect"
	"slices"
)

// openItem is an item that a command may change.
type openItem struct {
	*Item
	before *Item // nil for a new one
}

// item opens the item that the command is about, behind the guards that all commands share.
func (tx *tx) item(id ItemID) (*Item, error) {
	it, err := tx.state.FindItem(id)
	if err != nil {
		return nil, err
	}
	tx.subject, tx.Result.Item = id.String(), id
	if tx.RowVersion != 0 && tx.RowVersion != it.RowVersion {
		return nil, Refuse(VersionConflict, "%s has changed since revision number %d", id, tx.RowVersion)
	}
	if err := tx.authorize(subject{item: it}); err != nil {
		return nil, err
	}
	return tx.openItem(id), nil
}

func (it *Item) notOver() error {
	if it.Phase.Over() {
		return Refuse(ManualFence, "%s is %s", it.ID, it.Phase)
	}
	return nil
}

func (it *Item) notLanding() error {
	if it.Merging.Step == MergeLanding {
		return Refuse(Busy, "%s is being merged into %s at this moment", it.ID, it.Place.Base)
	}
	return nil
}

// openItem returns a copy of an item that may be changed until the command ends.
func (tx *tx) openItem(id ItemID) *Item {
	if !slices.ContainsFunc(tx.items, func(o openItem) bool { return o.ID == id }) {
		tx.putItem(tx.state.items[id].clone())
	}
	return tx.state.items[id]
}

func (tx *tx) putItem(it *Item) {
	state, old, last := tx.state, tx.state.items[it.ID], tx.state.lastItem
	tx.items, tx.reschedule = append(tx.items, openItem{it, old}), true
	state.items[it.ID], state.lastItem = it, max(last, it.ID)
	tx.undo = append(tx.undo, func() {
		state.items[it.ID], state.lastItem = old, last
		if old == nil {
			delete(state.items, it.ID)
		}
	})
}

func (tx *tx) newRunID() RunID {
	state := tx.state
	state.lastRun++
	tx.undo = append(tx.undo, func() { state.lastRun-- })
	return state.lastRun
}

func (tx *tx) changeControls(change func(*WorkControls)) {
	state, old, controls := tx.state, tx.state.controls, *tx.state.controls
	change(&controls)
	state.controls, tx.Changes.Controls, tx.reschedule = &controls, &controls, true
	tx.undo = append(tx.undo, func() { state.controls = old })
}

// advanceWork lets items follow their views and makes new claims. It reports
// whether anything happened, which always leaves an event.
func (tx *tx) advanceWork() bool {
	events := len(tx.Events)
	for _, id := range tx.opened {
		v, old := tx.state.views[id], tx.before[id]
		switch {
		case v.Item != 0 && tx.changed(id):
			tx.openItem(v.Item)
		case old != nil && (old.Failure.Kind == FailureLimit || old.Session.Life != v.Session.Life):
			tx.reschedule = true // an agent's limit may have lifted, or a session's place is free
		case old != nil && old.Session.busyWith() != "" && v.Session.busyWith() == "":
			tx.reschedule = true // it may be a guest that an item waits for
		}
	}
	for i := 0; i < len(tx.items); i++ {
		tx.advanceItem(tx.items[i].Item)
	}
	if tx.reschedule {
		tx.claimAll()
	}
	return len(tx.Events) > events
}

func (tx *tx) closeItems() {
	for _, o := range tx.items {
		if !reflect.DeepEqual(o.Item, o.before) {
			if !o.onlyRestaffed() && !o.onlyMeasured() {
				o.RowVersion++
			}
			tx.Unstored = false
			tx.Changes.Items = append(tx.Changes.Items, o.Item)
			tx.keepWordsOf(o.Item, o.before)
		}
	}
}

// onlyRestaffed reports a change that nobody is shown, and that follows an upgrade or a new configuration.
func (o openItem) onlyRestaffed() bool {
	if o.before == nil || reflect.DeepEqual(o.Staff, o.before.Staff) {
		return false
	}
	rest := *o.Item
	rest.Staff = o.before.Staff
	return reflect.DeepEqual(&rest, o.before)
}

// onlyMeasured reports a change that is no reason to refuse the person's command.
func (o openItem) onlyMeasured() bool {
	if o.before == nil || o.Drift.Behind == o.before.Drift.Behind {
		return false
	}
	rest := *o.Item
	rest.Drift.Behind = o.before.Drift.Behind
	return reflect.DeepEqual(&rest, o.before)
}

// note logs something that muster did for an item.
func (tx *tx) note(it *Item, kind Kind, format string, args ...any) {
	tx.log(Event{Kind: kind, Source: SourceSystem, Subject: it.ID.String(), Detail: Summarize(fmt.Sprintf(format, args...))})
}

func (tx *tx) enter(it *Item, phase Phase) {
	if it.Phase != phase {
		it.Phase, it.Since = phase, tx.Now
		it.Question, it.Escalation, it.Waiting, it.WaitsFor = "", "", "", ""
		tx.note(it, "phase", "%s", phase)
	}
}

// escalate puts a question to the person. Runs that are under way go on.
func (tx *tx) escalate(it *Item, cause ItemCause, format string, args ...any) {
	if it.Phase.Active() {
		question := Redact(fmt.Sprintf(format, args...))
		tx.askPerson(it, cause, question)
		tx.remark(it, Remark{Author: SpeakerMuster, Text: question})
	}
}

func (tx *tx) askPerson(it *Item, cause ItemCause, question string) {
	tx.enter(it, PhaseEscalated)
	it.Escalation, it.Merging = cause, Merging{}
	it.Question = it.withDenials(question)
	tx.note(it, "escalated", "%s", question)
}

func (tx *tx) remark(it *Item, r Remark) {
	r.At = tx.Now
	it.Conversation = append(it.Conversation, r)
}

// RunOf returns the Run whose session a view is, or nil.
func (s *State) RunOf(v *View) *Run {
	if it := s.items[v.Item]; it != nil {
		return it.Run(v.Run)
	}
	return nil
}

// leftToItsRun refuses what would take a view away from under its Run.
func (tx *tx) leftToItsRun(v *View) error {
	if r := tx.state.RunOf(v); r != nil && r.Live() {
		return Refuse(Busy, "%s is working for %s; cancel that WorkItem, or stop this attempt", v.Name, v.Item)
	}
	return nil
}
