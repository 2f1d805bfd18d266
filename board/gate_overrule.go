package board

import (
	"slices"
	"strings"
)

// Overrule is the person's acceptance of an item's current commit as it is,
// despite findings, warnings or failed checks.
type Overrule struct {
	Item ItemID `json:"item"`
}

func (Overrule) Kind() Kind { return "work_overrule" }

// Overruling is what the person has accepted an item in spite of. It holds until
// the work or its contract changes.
type Overruling struct {
	Objections []string `json:"objections"`
	// Waived are the checks that had not passed, and so do not run at the merge.
	Waived []string `json:"waived,omitempty"`
}

// Overruled reports whether the item stands accepted on the person's word alone.
func (it *Item) Overruled() bool { return len(it.Overruling.Objections) > 0 }

func (c Overrule) apply(tx *tx) error {
	it, err := tx.item(c.Item)
	if err != nil || it.Overruled() && it.Phase == PhaseAccepted {
		return err
	}
	if err := it.MayOverrule(); err != nil {
		return err
	}
	it.Overruling = Overruling{Objections: it.Objections(), Waived: it.checksNotPassed()}
	tx.log(Event{Detail: Summarize(strings.Join(it.Overruling.Objections, "; "))})
	const why = "the person accepted the work as it is"
	tx.replaceUnfinished(it, nil, why)
	for _, a := range it.Actions {
		if !a.Finished() {
			tx.regenerate(it, a, why)
			a.Status = ActionCancelled
			tx.dropFollowUps(it, a, why)
		}
	}
	it.gateAction(ActionVerify).Result = "accepted by you"
	tx.goOn(it)
	return nil
}

// MayOverrule refuses while an item has no settled commit, or nothing stands against that.
func (it *Item) MayOverrule() error {
	writers := slices.DeleteFunc(slices.Clone(it.Runs), func(r *Run) bool { return r.Role != RoleImplement || r.View == 0 && !r.Live() })
	integrate := it.gateAction(ActionIntegrate)
	switch {
	case len(writers) == 0:
		return Refuse(Invalid, "%s has no work to accept yet", it.ID)
	case slices.ContainsFunc(writers, (*Run).Live) || integrate != nil && integrate.Status == ActionRunning:
		return Refuse(Busy, "%s is still being written, so its commit is about to change; wait for that", it.ID)
	case it.Updating.UnderWay:
		return Refuse(Busy, "%s is being updated, so its commit is about to change; wait for that", it.ID)
	case it.Merging.UnderWay():
		return Refuse(Busy, "%s is being merged", it.ID)
	case it.Place.Isolated() && it.Inspection.Empty == it.Head:
		return Refuse(Invalid, "%s has changed nothing, so there is nothing to accept; mark it done instead", it.ID)
	case len(it.Objections()) == 0:
		return Refuse(Invalid, "nothing stands against %s, so there is nothing to overrule; merge it", it.ID)
	}
	return nil
}

// Objections lists, a line each, all that stands against an item's current commit.
func (it *Item) Objections() (all []string) {
	checks := it.checksOfHead()
	for _, command := range it.checksNotPassed() {
		if i := slices.IndexFunc(checks, func(c Check) bool { return c.Command == command }); i >= 0 {
			all = append(all, checks[i].Summary())
		} else {
			all = append(all, quoted(command)+" has not run")
		}
	}
	for _, w := range it.Warnings() {
		all = append(all, w.Text)
	}
	if review := it.gateAction(ActionReview); review != nil && review.Status != ActionSucceeded {
		for _, f := range it.openFindings() {
			all = append(all, "blocking finding: "+Summarize(f.line()))
		}
		if last := it.lastReview(); last == nil || !it.hasWorkOf(last.Commit) {
			all = append(all, "no review has seen this commit")
		}
	}
	for _, a := range it.work() {
		if !a.Finished() && (!a.Revises || len(all) == 0) {
			all = append(all, strings.TrimSuffix(string(a.ID)+" is not done: "+Summarize(a.Objective), ": "))
		}
	}
	if verify := it.gateAction(ActionVerify); verify != nil && verify.Status != ActionSucceeded && firstNotPassed(checks) == nil {
		if verify.Status == ActionFailed {
			all = append(all, Summarize(verify.Result))
		} else if len(all) == 0 {
			all = append(all, "this commit has not been verified")
		}
	}
	return all
}

func (it *Item) checksOfHead() []Check {
	if verify := it.gateAction(ActionVerify); verify != nil && verify.Commit == it.Head {
		return verify.Checks
	}
	return nil
}

func (it *Item) checksNotPassed() []string {
	return slices.DeleteFunc(slices.Clone(it.Checks), func(command string) bool {
		return slices.ContainsFunc(it.checksOfHead(), func(c Check) bool { return c.Command == command && c.Passed() })
	})
}

// acceptedByYou says that the person has overruled the gate, and on what.
func (it *Item) acceptedByYou() string {
	return "accepted by you, overruling: " + strings.Join(it.Overruling.Objections, "; ")
}
