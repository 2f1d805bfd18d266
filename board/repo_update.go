package board

import (
	"cmp"
	"fmt"
	"slices"
)

// Update brings the base into the branch of a view or an item. Given again while that is under way, it joins in.
type Update struct {
	View ViewID `json:"view,omitempty"`
	Item ItemID `json:"item,omitempty"`
}

func (Update) Kind() Kind { return "update" }

// Updating is how far the latest [Update] of a view or an item has got.
type Updating struct {
	UnderWay bool `json:"under_way,omitempty"`
	// Epoch tells its job from those of earlier ones.
	Epoch int `json:"epoch,omitempty"`
	// Changed is set if the branch has moved, and Commits counts those that it lacked.
	Changed bool `json:"changed,omitempty"`
	Commits int  `json:"commits,omitempty"`
	// Conflicts are the files that are still to be resolved, and HandedOver is set if an agent is to do that.
	Conflicts  []string `json:"conflicts,omitempty"`
	HandedOver bool     `json:"handed_over,omitempty"`
	// Failure has no code if git failed.
	Failure Refusal `json:"failure,omitzero"`
}

// TakeInBase merges the base into a workspace's branch, and takes out what the base has dropped. It yields
// Commit and Behind, which is as it was before, and Changed files if the branch has moved. With Conflicts, Other is the commit to merge.
type TakeInBase struct {
	Workspace
	// Leave keeps a conflict in the files. Otherwise that merge is undone.
	Leave bool
	// Accepted, if set, is the commit from which the branch may differ only by the base, or else it yields Edited.
	Accepted string
}

func (TakeInBase) Kind() Kind { return "take_in_base" }

func (c Update) apply(tx *tx) error {
	if c.Item != 0 {
		it, err := tx.item(c.Item)
		if err != nil {
			return err
		}
		return tx.beginUpdate(&it.Updating, tx.state.mayUpdateItem(it))
	}
	v, err := tx.view(c.View)
	if err != nil {
		return err
	}
	return tx.beginUpdate(&v.Updating, tx.state.mayUpdateView(v))
}

func (tx *tx) beginUpdate(u *Updating, refusal error) error {
	if u.UnderWay {
		return nil
	}
	if refusal == nil {
		tx.log(Event{})
		*u = Updating{UnderWay: true, Epoch: u.Epoch + 1}
	}
	return refusal
}

func (s *State) mayUpdateView(v *View) error {
	switch {
	case v.Item != 0:
		return Refuse(Invalid, "%s works for %s; update that WorkItem instead", v.Name, v.Item)
	case v.Archived:
		return Refuse(Invalid, "%s is archived; unarchive it first", v.Name)
	case !v.HasWorktree() && !v.preparing():
		return Refuse(Invalid, "%s has no worktree of its own, so it has no base to bring in", v.Name)
	}
	return s.Undisturbed(v)
}

func (s *State) mayUpdateItem(it *Item) error {
	switch {
	case it.Phase.Over():
		return it.notOver()
	case !it.Place.Isolated():
		return Refuse(Invalid, "%s is not in a git repository, so it has no base to bring in", it.ID)
	case it.Stack.Commit != "":
		return Refuse(Invalid, "%s builds on %s, and follows it; update that instead", it.ID, it.Stack.Item)
	case it.Head == "":
		return Refuse(Invalid, "%s has not begun, and will start from %s as it is then", it.ID, it.Place.Base)
	}
	return s.ItemUndisturbed(it)
}

// updated takes in what views and items share of the result of a [TakeInBase].
func (u *Updating) updated(d *Drift, result JobResult) {
	*u = Updating{Epoch: u.Epoch, Changed: len(result.Changed) > 0, Commits: result.Behind, Conflicts: result.Conflicts}
	if result.Fault != "" {
		u.Failure = Refusal{Code: result.Refused, Message: result.Fault}
		return
	}
	d.Lag = result.Lag
}

func (tx *tx) viewUpdated(v *View, result JobResult) {
	for _, other := range tx.state.sharingFiles(v) {
		tx.open(other.ID) // its follow-ups may have been waiting
	}
	v.Updating.updated(&v.Drift, result)
	if result.Fault == "" {
		v.MergeRefused = ""
	}
	if len(result.Conflicts) == 0 || v.Program.Plain() {
		return
	}
	text := fmt.Sprintf("I am merging %s into this branch, and there are conflicts in %s. The merge is unfinished. "+
		"Resolve the conflicts so that the intent of both sides is kept, and commit the merge if you can. Do not abort it.", v.Place.Base, NameFiles(result.Conflicts))
	if cmp.Or(CheckText(text), tx.roomForText(v, text, 0), tx.roomToWake(v)) != nil {
		return
	}
	tx.liftVerdict(v)
	m := &Message{Author: SourceUser, Text: text} // it is the person who asked
	tx.enqueue(v, m)
	tx.log(Event{Kind: Send{}.Kind(), Message: m.ID})
	v.Updating.HandedOver = true
}

// itemUpdated has the checks run again. A review stands if nothing but the base has come in.
// A conflict uses up no revision, because the person asked.
func (tx *tx) itemUpdated(it *Item, result JobResult) {
	it.Updating.updated(&it.Drift, result)
	head := cmp.Or(result.Commit, it.Head)
	switch open := it.OpenRevision(); {
	case len(result.Conflicts) > 0 && open != nil:
		open.Merges = result.Other
	case len(result.Conflicts) > 0:
		why := result.conflictsWith(it.Place.Base)
		tx.revise(it, rejection{why: why, merges: result.Other,
			objective: "The base has moved on, and " + why + ". Resolve the conflicts so that the intent of both sides is kept."})
	case head == it.Head:
	case (it.passed() || it.rechecking()) && !it.Overruled() && !result.Edited:
		if !slices.Contains(it.Stack.Earlier, it.Head) {
			it.Stack.Earlier = with(it.Stack.Earlier, it.Head)
		}
		it.gateAction(ActionVerify).Status = ActionPending
		if it.accepted() {
			tx.enter(it, PhaseReady)
		}
	default:
		tx.resetGate(it)
	}
	it.Head, it.Updating.HandedOver = head, len(result.Conflicts) > 0
}
