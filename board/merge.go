package board

import (
	"cmp"
	"fmt"
)

// Merge puts an accepted item in its repository's merge queue.
type Merge struct {
	Item ItemID `json:"item"`
}

// Object sends work back with the person's own findings. Like an approval, it
// resets every counter.
type Object struct {
	Item     ItemID    `json:"item"`
	Findings []Finding `json:"findings"`
}

func (Merge) Kind() Kind  { return "work_merge" }
func (Object) Kind() Kind { return "work_object" }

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

func (c Object) apply(tx *tx) error {
	it, err := tx.personsItem(c.Item, "send work back")
	if err != nil {
		return err
	}
	if err := cmp.Or(it.notLanding(), checkFindings(c.Findings)); err != nil {
		return err
	}
	if !it.begun() {
		return Refuse(Invalid, "%s has no work to comment on yet", it.ID)
	}
	if find(it.Actions, func(a *Action) bool { return a.Kind == ActionPlan && !a.Finished() }) != nil {
		return Refuse(Busy, "%s has yet to be planned; wait for that, or talk to its lead", it.ID)
	}
	findings, bytes := make([]Finding, len(c.Findings)), 0
	for i, f := range c.Findings {
		findings[i], bytes = Finding{Criterion: f.Criterion, Severity: f.Severity, Note: f.Note}, bytes+len(f.line())
	}
	if bytes > MaxReportBytes {
		return Refuse(TooLarge, "the findings are longer than the limit of %d KiB", MaxReportBytes>>10)
	}
	tx.log(Event{})
	it.Findings = with(it.Findings, findings...)
	tx.goOn(it)
	it.Spent = Spent{}
	if r, blocking := rejectionFor("the person", findings, ""); blocking {
		tx.revise(it, r)
	}
	return nil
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
	case !tx.judgeChecks(it, y, y.Other):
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
	tx.end(it, PhaseDone)
}

func keptMoving(base string) string {
	return fmt.Sprintf("%s moved %d times while the checks ran", base, MaxMergeTries)
}
