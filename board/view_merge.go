package board

import (
	"cmp"
	"fmt"
	"path"
	"slices"
)

// MergeView commits what is in a view's worktree and merges it as a WorkItem's
// would be, behind the repository's checks if the person has accepted them.
type MergeView struct {
	View ViewID `json:"view"`
}

func (MergeView) Kind() Kind { return "merge" }

func (c MergeView) apply(tx *tx) error {
	v, err := tx.view(c.View)
	if err != nil {
		return err
	}
	if err := tx.personOnly(v, "merge"); err != nil || v.Merging.UnderWay() {
		return err
	}
	switch disturbed := tx.state.Undisturbed(v); {
	case v.Item != 0:
		return Refuse(Invalid, "%s works for %s; merge that", v.Name, v.Item)
	case v.Archived && v.Place.Isolated():
		return Refuse(Invalid, "%s is archived; unarchive it first", v.Name)
	case !v.HasWorktree():
		return Refuse(Invalid, "%s has no worktree of its own, so there is nothing to merge", v.Name)
	case disturbed != nil:
		return disturbed
	case !tx.state.desk.Accepts(v.Recipe, v.Place):
		return v.Recipe.Unaccepted()
	}
	tx.log(Event{})
	v.Merging, v.MergeRefused = Merging{Step: MergeQueued, Epoch: v.Merging.Epoch + 1}, ""
	return nil
}

// HasWorktree reports whether a view has a worktree of its own, or work that
// archiving kept.
func (v *View) HasWorktree() bool { return v.Prepared || v.Cleanup.Kept != "" && !v.preparing() }

// UnderWay reports whether a merge has been asked for and has not ended.
func (m Merging) UnderWay() bool { return m.Step != "" && m.Step != MergeLanded }

// beingChecked reports whether a view's files are being committed and checked for
// a merge, so that no turn may begin there.
func (s *State) beingChecked(v *View) bool {
	for _, owner := range s.views {
		if owner.Merging.Step == MergeQueued && v.runsIn(owner.Place.Worktree) {
			return true
		}
	}
	return false
}

// mergeTask is the next step of a view's merge. Until it lands, Commit is the
// view's own last commit.
func (v *View) mergeTask(own Workspace) Task {
	switch m := v.Merging; m.Step {
	case MergeQueued:
		return Verify{Workspace: own, Message: v.Name + "\n\n" + Printable(v.Reply), Checks: v.Recipe.Checks}
	case MergeStaging:
		scratch := v.Place.at(path.Join(path.Dir(own.Path), "merge"), "")
		scratch.Recipe = v.Recipe
		return StageMerge{Workspace: scratch, Head: m.Commit, Message: "Merge " + v.Name, Checks: v.Recipe.Checks}
	default:
		return Land{Place: v.Place, Base: m.Base, Commit: m.Commit}
	}
}

func (tx *tx) advanceMerge(v *View, y Yield) {
	for _, guest := range tx.state.Views() {
		if guest.runsIn(v.Place.Worktree) {
			tx.open(guest.ID) // its follow-ups may have been waiting
		}
	}
	m, why := &v.Merging, y.Fault
	if failed := slices.IndexFunc(y.Checks, func(c Check) bool { return !c.Passed() }); failed >= 0 {
		why = cmp.Or(why, y.Checks[failed].Verdict()+":\n"+y.Checks[failed].Output)
	}
	switch {
	case why != "":
	case len(y.Conflicts) > 0:
		why = fmt.Sprintf("it conflicts with %s in %s; have the agent merge %[1]s first", v.Place.Base, Summarize(commaList(y.Conflicts)))
	case m.Step == MergeQueued:
		m.Step, m.Commit = MergeStaging, y.Commit
	case m.Step == MergeStaging:
		m.Step, m.Base, m.Commit = MergeLanding, y.Other, y.Commit
	case y.Commit != "":
		m.Step = MergeLanded
		tx.log(Event{Kind: "merged", Detail: m.Commit})
	case m.Tries+1 < MaxMergeTries:
		*m = Merging{Step: MergeQueued, Epoch: m.Epoch + 1, Tries: m.Tries + 1}
	default:
		why = fmt.Sprintf("%s moved %d times while the checks ran", v.Place.Base, MaxMergeTries)
	}
	if why != "" {
		v.Merging, v.MergeRefused = Merging{Epoch: m.Epoch}, why
		tx.log(Event{Kind: "merge_refused", Detail: Summarize(why)})
	}
}
