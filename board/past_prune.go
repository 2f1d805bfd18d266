package board

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"
)

// Prune deletes archived rows for good, an item with its Runs' views. It names the rows that
// the person was shown, and is refused whole if one of them may no longer go.
type Prune struct {
	Rows Rows `json:"rows"`
	// OlderThan is how long each must have been archived.
	OlderThan time.Duration `json:"older_than"`
	// FilesOf are the rows, pruned now or before, whose set-aside files are to go.
	FilesOf Rows `json:"files_of"`
}

func (Prune) Kind() Kind { return "prune" }

// OldRow is a view or an item that has been archived for long enough to be pruned.
type OldRow struct {
	ID         string    `json:"id" far:"id"`
	Name       string    `json:"name"`
	ArchivedAt time.Time `json:"archived_at"`
	// Reason says why it must stay, if it must.
	Reason string `json:"reason,omitempty"`
}

// ArchivedBefore lists the rows of the past that were archived no later than a moment.
func (s *State) ArchivedBefore(moment time.Time) (old []OldRow) {
	s.Need(Want{AllViews: true})
	s.Need(Want{AllItems: true})
	for _, v := range s.Views() {
		if v.archivedBefore(moment) {
			old = append(old, OldRow{v.ID.String(), v.Name, v.ArchivedAt, v.whyItStays()})
		}
	}
	followers := s.followers()
	for _, it := range s.Items() {
		if it.archivedBefore(moment) {
			old = append(old, OldRow{it.ID.String(), it.Title, it.ArchivedAt, s.whyItStays(it, followers[it.ID])})
		}
	}
	return old
}

// archivedBefore is false for a Run's view, which goes only with its item.
func (v *View) archivedBefore(moment time.Time) bool {
	return v.Archived && v.Item == 0 && !v.ArchivedAt.After(moment)
}

func (it *Item) archivedBefore(moment time.Time) bool {
	return it.Archived && !it.ArchivedAt.After(moment)
}

const stillClearingUp = "it is still being cleared up"

func (v *View) whyItStays() string {
	if !v.past() {
		return stillClearingUp
	}
	return v.Cleanup.Kept
}

func (s *State) whyItStays(it *Item, followers []ItemID) string {
	for _, v := range s.ViewsOf(it) {
		if !v.past() {
			return fmt.Sprintf("%s, the view of one of its Runs, is on the board", v.ID)
		}
	}
	switch above := slices.IndexFunc(followers, func(id ItemID) bool { return s.items[id].needsWorkOf(it) }); {
	case !it.past():
		return stillClearingUp
	case above >= 0:
		return cmp.Or(it.Cleanup.Kept, fmt.Sprintf("%s still builds on it", followers[above]))
	case it.Phase == PhaseCancelled && len(followers) > 0: // which would otherwise start without it
		return cmp.Or(it.Cleanup.Kept, fmt.Sprintf("%s comes after it; edit that item not to wait for it", followers[0]))
	}
	return it.Cleanup.Kept
}

// needsWorkOf reports whether an item has yet to get from another's work onto the base.
func (it *Item) needsWorkOf(below *Item) bool {
	return it.On == below.ID && (below.Phase == PhaseCancelled || it.Stack.Commit != "" || it.Stack.Following)
}

// followers returns, for each item, those that come after it or are on it, and are not over.
func (s *State) followers() map[ItemID][]ItemID {
	followers := map[ItemID][]ItemID{}
	for _, it := range s.Items() {
		for _, id := range it.Before() {
			if !it.Phase.Over() {
				followers[id] = append(followers[id], it.ID)
			}
		}
	}
	return followers
}

func (c Prune) apply(tx *tx) error {
	tx.subject = "archive"
	if err := tx.authorize(subject{}); err != nil {
		return err
	}
	state, before, followers := tx.state, tx.Now.Add(-c.OlderThan), tx.state.followers()
	for _, id := range slices.Concat(c.Rows.IDs(), c.FilesOf.IDs()) {
		state.Need(RowNamed(id)) // all at once, and not one for each refusal
	}
	for _, id := range c.Rows.Views {
		if v := state.views[id]; v == nil || !v.archivedBefore(before) || v.whyItStays() != "" {
			return changedSinceListed(id)
		}
		tx.deleteView(id)
	}
	for _, id := range c.Rows.Items {
		if it := state.items[id]; it == nil || !it.archivedBefore(before) || state.whyItStays(it, followers[id]) != "" {
			return changedSinceListed(id)
		}
		tx.deleteItem(id, followers[id])
	}
	for _, id := range c.FilesOf.IDs() {
		if row := RowNamed(id); state.views[row.View] != nil || state.items[row.Item] != nil {
			return Refuse(Invalid, "the files of %s can be deleted only once it is pruned", id)
		}
	}
	if !c.Rows.Empty() {
		tx.log(Event{Detail: Summarize(strings.Join(c.Rows.IDs(), " "))})
	}
	if !c.FilesOf.Empty() {
		tx.log(Event{Detail: Summarize("the files of " + strings.Join(c.FilesOf.IDs(), " "))})
	}
	return nil
}

func changedSinceListed(id fmt.Stringer) error {
	return Refuse(VersionConflict, "%s has changed since it was listed, so nothing was pruned", id)
}

func (tx *tx) deleteView(id ViewID) {
	state, v := tx.state, tx.state.views[id]
	for _, message := range slices.Concat(state.queues[id], state.finished[id]) {
		tx.keepForUndo(message)
		state.removeMessage(message)
	}
	delete(state.views, id)
	tx.undo = append(tx.undo, func() { state.views[id] = v })
	tx.markDeleted(Want{View: id})
	tx.Changes.Pruned.Views = append(tx.Changes.Pruned.Views, id)
}

// deleteItem also lets its followers forget it. It is done, so they were not waiting for it.
func (tx *tx) deleteItem(id ItemID, followers []ItemID) {
	state, it := tx.state, tx.state.items[id]
	for _, v := range state.ViewsOf(it) {
		tx.deleteView(v.ID)
	}
	for _, follower := range followers {
		later := tx.openItem(follower)
		later.After = slices.DeleteFunc(slices.Clone(later.After), func(earlier ItemID) bool { return earlier == id })
		if later.On == id {
			later.On = 0
		}
	}
	delete(state.items, id)
	tx.undo = append(tx.undo, func() { state.items[id] = it })
	tx.markDeleted(Want{Item: id})
	tx.Changes.Pruned.Items = append(tx.Changes.Pruned.Items, id)
	tx.start(ForgetAttachments{Paths: it.Attachments}) // in case a crash kept archiving from it
}
