package board

// Merge puts an accepted item in its repository's merge queue.
type Merge struct {
	Item ItemID `json:"item"`
}

func (Merge) Kind() Kind { return "work_merge" }

func (c Merge) apply(tx *tx) error {
	if it, err := tx.item(c.Item); err != nil || it.Merging.Step == MergeLanded && tx.Source == SourceUser {
		return err
	}
	it, err := tx.personsItem(c.Item, "merge")
	if err != nil {
		return err
	}
	if it.Phase != PhaseAccepted {
		return Refuse(Invalid, "%s is %s; only accepted work can be merged", it.ID, it.Phase)
	}
	tx.log(Event{})
	it.queueMerge()
	return nil
}

func (it *Item) queueMerge() {
	if it.Merging.Step == "" {
		it.Merging, it.Question = Merging{Step: MergeQueued}, ""
	}
}

// claimMerge lets one item at a time move a repository's branches.
func (tx *tx) claimMerge(it *Item, l *load) (claim, string) {
	switch {
	case it.Merging.Step != MergeQueued:
		return nil, ""
	case tx.state.desk.Paused:
		return nil, "work is paused"
	case !it.Place.Isolated():
		return tx.merged, ""
	case l.merging[it.Place.Git]:
		return nil, "waiting for another merge in this repository"
	}
	return func(it *Item) {
		l.merging[it.Place.Git] = true
		tx.stageMerge(it)
	}, ""
}

func (tx *tx) stageMerge(it *Item) {
	it.Epoch++
	it.Merging = Merging{Step: MergeStaging, Epoch: it.Epoch, Tries: it.Merging.Tries + 1}
	tx.note(it, "claim", "merge, epoch %d", it.Epoch)
}

func (tx *tx) staged(it *Item, y Yield) {
	switch {
	case y.Fault != "":
		tx.refuseMerge(it, y.Fault)
	case len(y.Conflicts) > 0:
		why := y.conflictsWith(it.Place.Base)
		tx.reject(it, rejection{
			why: why, objective: "The base has moved on, and " + why + ". Resolve the conflicts so that the intent of both sides is kept.",
			reasons: []string{y.Other}, tree: it.Head, merges: y.Other,
		})
	case y.failedCheck() != nil:
		tx.reject(it, it.rejectionForCheck(y, y.Other))
	case it.Thinking() != nil || it.unanswered() != 0:
		it.Merging = Merging{Step: MergeQueued} // the lead may be about to change the work
	default:
		it.Merging.Step, it.Merging.Base, it.Merging.Commit = MergeLanding, y.Other, y.Commit
	}
}

func (tx *tx) landed(it *Item, y Yield) {
	switch {
	case y.Fault != "":
		tx.refuseMerge(it, y.Fault)
	case y.Commit != "":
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
	it.Merging.Step, it.Cleanup = MergeLanded, tx.state.cleanupOf(it.Place)
	tx.note(it, "merged", "%s", it.Merging.Commit)
	tx.endItem(it, PhaseDone)
}
