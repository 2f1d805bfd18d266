package board

import (
	"cmp"
	"slices"
)

// Merge puts an accepted item in its repository's merge queue.
type Merge struct {
	Item ItemID `json:"item"`
}

func (Merge) Kind() Kind { return "work_merge" }

func (c Merge) apply(tx *tx) error {
	it, err := tx.item(c.Item)
	if err != nil || it.Merging.Step == MergeLanded {
		return err
	}
	if err := it.notOver(); err != nil {
		return err
	}
	if it.Escalation == CauseMessageRefused {
		tx.landAgain(it)
	}
	if !it.Mergeable() {
		return Refuse(Invalid, "%s is %s; only accepted work can be merged", it.ID, it.Phase)
	}
	if err := it.askMerge(); err != nil {
		return err
	}
	tx.log(Event{})
	it.queueMerge()
	return nil
}

// Mergeable reports whether an item's merge may be queued: it is accepted, or was and is only being checked again.
func (it *Item) Mergeable() bool {
	return it.Phase == PhaseAccepted || it.Phase.Active() && it.rechecking()
}

func (it *Item) queueMerge() {
	if it.Merging.Step == "" {
		it.Merging, it.Question = Merging{Step: MergeQueued}, ""
	}
}

// claimMerge lets one item at a time move a repository's branches.
func (tx *tx) claimMerge(it *Item, l *capacity) (claim, wait) {
	switch order := tx.state.mergeOrder(it); {
	case it.Merging.Step != MergeQueued:
		return nil, wait{}
	case order != (wait{}):
		return nil, order
	case tx.state.controls.Paused:
		return nil, whilePaused
	case !it.Place.Isolated():
		return tx.merged, wait{}
	case l.merging[it.Place.Git]:
		return nil, wait{CauseInUse, "waiting for another merge in this repository"}
	}
	return func(it *Item) {
		l.merging[it.Place.Git] = true
		tx.stageMerge(it)
	}, wait{}
}

func (tx *tx) stageMerge(it *Item) {
	it.leaveStack()
	it.Epoch, it.Landing = it.Epoch+1, tx.Policy.Landing
	it.Merging = Merging{Step: MergeStaging, Epoch: it.Epoch, Tries: it.Merging.Tries + 1}
	tx.note(it, "claim", "merge, epoch %d", it.Epoch)
}

func (it *Item) stageTask() StageMerge {
	task := StageMerge{Workspace: it.ownWorkspace(), Head: it.Head, Message: it.mergeMessage(), Checks: it.checksAtMerge(), Passed: it.Inspection.Passed, Inspect: true}
	if it.Overruled() {
		task.Passed = it.Head
	}
	return task
}

func (it *Item) checksAtMerge() []string {
	return slices.DeleteFunc(slices.Clone(it.Checks), func(command string) bool { return slices.Contains(it.Overruling.Waived, command) })
}

func (tx *tx) staged(it *Item, result JobResult) {
	if result.Commit != "" {
		if it.Overruled() {
			result.Warnings = it.Inspection.Warnings // the waived checks were not looked at
		}
		it.Inspection.note(result)
	}
	switch fault := cmp.Or(result.Fault, result.unstartable()); {
	case fault != "":
		tx.refuseMerge(it, fault)
	case result.Empty:
		it.Inspection.Empty = it.Head
		tx.nothingToMerge(it, result)
	case result.HookRefusal != "":
		tx.escalate(it, CauseMessageRefused, "A commit hook refused the message %q:\n%s\nGive another with: muster work edit %s --message TEXT",
			Summarize(it.LandingMessage()), result.HookRefusal, it.ID)
	case len(result.Conflicts) > 0:
		why := result.conflictsWith(it.Place.Base)
		tx.reject(it, rejection{
			why: why, objective: "The base has moved on, and " + why + ". Resolve the conflicts so that the intent of both sides is kept.",
			reasons: []string{result.Other}, tree: it.Head, merges: result.Other,
		})
	case firstNotPassed(result.Checks) != nil:
		r, onTop := rejectionForCheck(result), "on top of "+it.Place.Base+", "
		r.why, r.objective, r.merges = onTop+r.why, "Make the checks pass: "+onTop+result.failure(), result.Other
		verify := it.gateAction(ActionVerify)
		verify.Checks, verify.Result = result.Checks, r.why
		tx.reject(it, r)
	case it.held() != "" || it.Thinking() != nil || it.unanswered() != 0:
		it.Merging = Merging{Step: MergeQueued} // the person or the lead may be about to change the work
	default:
		it.Merging.Step, it.Merging.Base, it.Merging.Commit = MergeLanding, result.Other, result.Commit
	}
}

// landAgain starts over a merge that is being staged, or that its message has stopped.
func (tx *tx) landAgain(it *Item) {
	if it.Escalation == CauseMessageRefused || it.Merging.Step == MergeStaging {
		tx.enter(it, PhaseAccepted)
		it.Merging = Merging{Step: MergeQueued}
	}
}

// Commit returns an item's last commit or, after its merge, the one that the base got.
func (it *Item) Commit() string {
	if it.Merging.Step == MergeLanded && it.Landing != "" { // with none, an earlier release merged it
		return it.Merging.Commit
	}
	return it.Head
}

func (tx *tx) landed(it *Item, result JobResult) {
	switch {
	case result.Fault != "":
		tx.refuseMerge(it, result.Fault)
	case result.Commit != "":
		tx.merged(it)
	case it.Merging.Tries < MaxMergeTries:
		tx.stageMerge(it)
	default:
		tx.refuseMerge(it, keptMoving(it.Place.Base))
	}
}

// refuseMerge leaves the item accepted, until the person asks again.
func (tx *tx) refuseMerge(it *Item, why string) {
	it.Merging, it.Question = Merging{}, why
	tx.note(it, "merge_refused", "%s", why)
}

func (tx *tx) merged(it *Item) {
	tx.closeSidecars(Owner{Item: it.ID})
	it.Merging.Step, it.Cleanup = MergeLanded, tx.state.cleanupOf(it.Place)
	tx.note(it, "merged", "%s", it.Merging.Commit)
	tx.endItem(it, PhaseDone)
}
