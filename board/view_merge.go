package board

import (
	"cmp"
	"fmt"
	"strings"
)

// MergeView commits what is in a view's worktree and merges it as a WorkItem's
// would be, behind the repository's checks if the person has accepted them.
type MergeView struct {
	View ViewID `json:"view"`
	// Squash lands its commits as one.
	Squash bool `json:"squash,omitempty"`
}

func (MergeView) Kind() Kind { return "merge" }

func (c MergeView) apply(tx *tx) error {
	v, err := tx.view(c.View)
	if err != nil {
		return err
	}
	if v.Merging.UnderWay() {
		return nil
	}
	switch disturbed := tx.state.Undisturbed(v); {
	case v.Item != 0:
		return Refuse(Invalid, "%s works for %s; merge that WorkItem instead", v.Name, v.Item)
	case v.Archived && v.Place.Isolated():
		return Refuse(Invalid, "%s is archived; unarchive it first", v.Name)
	case !v.HasWorktree():
		return Refuse(Invalid, "%s has no worktree of its own, so there is nothing to merge", v.Name)
	case v.Place.Remote != "" && v.Pull.State == PullMerged:
		return Refuse(Invalid, "%s has been merged as %s; further work needs a new pull request: muster pr %s", v.Name, v.Pull.Short(), v.ID)
	case v.Place.Remote != "" && v.Pull.State != PullOpen:
		return v.Place.needsPull(v.Name, "pr "+v.ID.String())
	case disturbed != nil:
		return disturbed
	case !tx.state.controls.Accepts(v.RepoConfig, v.Place):
		return v.RepoConfig.Unaccepted()
	}
	if err := v.askMerge(); err != nil {
		return err
	}
	tx.log(Event{})
	tx.state.givePorts(&v.Ports, v.Dir)
	v.Merging, v.MergeRefused = Merging{Step: MergeQueued, Epoch: v.Merging.Epoch + 1}, ""
	if v.Landing = LandMerge; c.Squash {
		v.Landing = LandSquash
	}
	return nil
}

// beingMerged reports whether the worktree that a view runs in has a merge or an update under
// way. No turn may begin there: if the base moves, the files are committed again.
func (s *State) beingMerged(v *View) bool {
	for _, owner := range s.views {
		if (owner.Merging.UnderWay() || owner.Updating.UnderWay) && owner.Place.contains(v.Dir) {
			return true
		}
	}
	return false
}

// mergeTask is the next step of a view's merge. Until it lands, Commit is the
// view's own last commit.
func (v *View) mergeTask(own Workspace) Task {
	message := v.Name + "\n\n" + Printable(v.Reply)
	switch m := v.Merging; m.Step {
	case MergeQueued:
		return Verify{Workspace: own, Message: message, Checks: v.RepoConfig.Checks}
	case MergeStaging:
		if own.Landing = v.Landing; v.Landing != LandSquash {
			message = "Merge " + v.Name
		}
		return StageMerge{Workspace: own, Head: m.Commit, Message: message, Checks: v.RepoConfig.Checks, Passed: m.Commit}
	default:
		if v.Place.Remote != "" {
			return MergePull{URL: v.Pull.URL, Commit: v.Pull.Pushed, Method: v.Pull.method(v.Landing)}
		}
		return Land{Place: v.Place, Base: m.Base, Commit: m.Commit}
	}
}

// releaseWorktree lets go the follow-ups that may have waited for a view's merge.
func (tx *tx) releaseWorktree(v *View) {
	for _, other := range tx.state.Views() {
		if v.Place.contains(other.Dir) {
			tx.open(other.ID)
		}
	}
}

// advanceMerge takes a view's merge on from the result of its [View.mergeTask].
func (tx *tx) advanceMerge(v *View, result JobResult) {
	tx.releaseWorktree(v)
	switch m, failed := &v.Merging, firstNotPassed(result.Checks); {
	case result.Fault != "" || len(result.Flaws) > 0:
		tx.refuseViewMerge(v, cmp.Or(result.Fault, explainFlaws(result.Flaws, v.Place.Worktree)))
	case result.HookRefusal != "":
		tx.refuseViewMerge(v, "a commit hook refused, and the changes are still in "+v.Place.Worktree+":\n"+result.HookRefusal)
	case failed != nil && len(failed.Changed) > 0 && m.Step == MergeQueued:
		tx.refuseViewMerge(v, failed.Summary()+". Those changes are now in its worktree; look them over, and merge again.\n"+failed.Output)
	case failed != nil:
		tx.refuseViewMerge(v, failed.Summary()+":\n"+strings.TrimRight(failed.Output, "\n")+result.leftOutNote(failed))
	case len(result.Conflicts) > 0:
		tx.refuseViewMerge(v, result.conflictsWith(v.Place.Base)+"; have the agent merge "+v.Place.Base+" first")
	case v.Place.Remote != "":
		tx.advancePullMerge(v, result)
	case m.Step == MergeQueued:
		m.Step, m.Commit = MergeStaging, result.Commit
	case m.Step == MergeStaging:
		m.Step, m.Base, m.Commit = MergeLanding, result.Other, result.Commit
	case result.Commit != "":
		m.Step, v.MergedAt = MergeLanded, tx.Now
		tx.log(Event{Kind: "merged", Detail: m.Commit})
	default:
		tx.mergeViewAgain(v)
	}
}

// mergeViewAgain starts over, because the base has moved since it was staged.
func (tx *tx) mergeViewAgain(v *View) {
	switch m, busy := v.Merging, tx.state.checkNoTurn(v); {
	case m.Tries+1 >= MaxMergeTries:
		tx.refuseViewMerge(v, keptMoving(v.Place.Base))
	case busy != nil:
		tx.refuseViewMerge(v, fmt.Sprintf("%s moved while the checks ran, and %s", v.Place.Base, busy))
	default:
		v.Merging = Merging{Step: MergeQueued, Epoch: m.Epoch + 1, Tries: m.Tries + 1}
	}
}

func (tx *tx) refuseViewMerge(v *View, why string) {
	v.Merging, v.MergeRefused = Merging{Epoch: v.Merging.Epoch}, why
	tx.log(Event{Kind: "merge_refused", Detail: Summarize(why)})
}
