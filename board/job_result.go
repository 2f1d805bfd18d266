package board

import (
	"cmp"
	"slices"
	"strings"
)

// Finished gives the yield of a job. One that is no longer wanted changes nothing.
type Finished struct {
	Key   JobKey
	Yield Yield
}

func (Finished) Kind() Kind { return "job" }

func (c Finished) apply(tx *tx) error {
	if c.Key.View != 0 {
		return tx.finishForView(c.Key, c.Yield)
	}
	it, err := tx.item(c.Key.Item)
	if err != nil {
		return err
	}
	y := c.Yield.redacted(it.Place.Base)
	task, err := tx.wantedTask(tx.state.Jobs(it), c.Key, y)
	r := find(it.Runs, func(r *Run) bool { return r.Epoch == c.Key.Epoch })
	switch task.(type) {
	case Prepare:
		tx.prepared(it, r, y)
	case Collect:
		tx.collected(it, r, y)
	case Integrate:
		tx.integrated(it, it.gateAction(ActionIntegrate), y)
	case Verify:
		tx.verified(it, it.gateAction(ActionVerify), y)
	case StageMerge:
		tx.staged(it, y)
	case Land:
		tx.landed(it, y)
	case CommitForPull, PushAndOpen:
		tx.advanceItemPull(it, y)
	case Tidy:
		it.Cleanup = y.cleanup()
	}
	return err
}

// wantedTask returns the task of a job that is among those still wanted.
func (tx *tx) wantedTask(wanted []Job, key JobKey, y Yield) (Task, error) {
	i := slices.IndexFunc(wanted, func(job Job) bool { return job.Key == key })
	if i < 0 {
		return nil, Refuse(StaleRun, "that %s is no longer wanted", key.Kind)
	}
	tx.log(Event{Kind: key.Kind, Detail: Summarize(cmp.Or(y.Fault, y.HookRefusal, y.Kept, y.SetAside, y.Commit))})
	return wanted[i].Task, nil
}

// redacted makes what programs have printed fit to store, and compares a failure with the base's.
func (y Yield) redacted(base string) Yield {
	y = y.MapOutput(func(text string) string { return Redact(Printable(text)) })
	if c := firstNotPassed(y.Checks); c != nil && y.OnBase != nil {
		c.Base = BaseCheck{Branch: base, Result: c.comparedWith(*y.OnBase)}
	}
	return y
}

func (tx *tx) prepared(it *Item, r *Run, y Yield) {
	if y.Fault != "" {
		r.Hopeless = true
		tx.closeRun(it, r, RunFailed, y.Fault)
		return
	}
	if r.Role == RoleImplement && !r.Apart {
		it.Head = y.Commit
	}
	tx.launchRun(it, r, y)
}

func (tx *tx) collected(it *Item, r *Run, y Yield) {
	writer, refused := r.Role == RoleImplement, false
	switch counts := r.Ending != RunReplaced && r.Ending != RunCancelled; {
	case !writer || !counts || r.Hopeless:
	case y.Fault != "":
		r.Ending, r.Hopeless, r.Note = RunFailed, true, y.Fault
		if path := it.workspace(r).Path; !strings.Contains(y.Fault, path) {
			r.Note = "its work could not be committed, and is still in " + path + ": " + y.Fault
		}
	case len(y.Conflicts) > 0 && r.Ending == RunSucceeded:
		r.Ending, r.Note = RunFailed, "conflict markers are left in "+commaList(y.Conflicts)
	case len(y.Flaws) > 0 && r.Apart && r.Ending == RunSucceeded: // the gate looks only in the item's own worktree
		r.Ending, r.Hopeless, r.Note = RunFailed, len(flawsForPerson(y.Flaws)) > 0, explainFlaws(y.Flaws, it.workspace(r).Path)
	case y.HookRefusal == "" || r.Ending != RunSucceeded:
	case r.Apart || find(it.work(), func(a *Action) bool { return !a.Finished() && a.ID != r.Action }) != nil:
		r.Ending, r.Note = RunFailed, y.hookRefused() // other work builds on this Action's commit
	default:
		refused = true
	}
	if writer && !r.Apart {
		it.Head = cmp.Or(y.Commit, it.Head)
	}
	tx.endRun(it, r, y.Commit)
	if refused {
		tx.reject(it, rejectionForHook(y))
	}
}

func (tx *tx) integrated(it *Item, a *Action, y Yield) {
	if y.Fault != "" {
		a.Status, a.Result = ActionFailed, y.Fault
		return
	}
	it.Head, a.Status = cmp.Or(y.Commit, it.Head), ActionSucceeded
	if y.HookRefusal != "" {
		tx.reject(it, rejectionForHook(y))
		return
	}
	if len(y.Conflicts) == 0 {
		a.Commit, a.Result = it.Head, ""
		return
	}
	a.Result = "conflicts in " + Summarize(commaList(y.Conflicts))
	resolve := it.addRevision("resolve", "Two Actions that ran side by side changed the same lines. Resolve the conflicts so that the intent of both is kept.")
	resolve.Merges = y.Other
	tx.resetGate(it)
}
