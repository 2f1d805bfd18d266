package board

import (
	"cmp"
	"slices"
	"strings"
)

// JobFinished gives the result of a job. One that is no longer wanted changes nothing.
type JobFinished struct {
	Key    JobKey
	Result JobResult
}

func (JobFinished) Kind() Kind { return "job" }

func (c JobFinished) apply(tx *tx) error {
	if c.Key.View != 0 {
		return tx.finishForView(c.Key, c.Result)
	}
	it, err := tx.item(c.Key.Item)
	if err != nil {
		return err
	}
	result := c.Result.redacted(it.Beneath())
	task, err := tx.wantedTask(tx.state.Jobs(it), c.Key, result)
	it.Drift.note(result.Fetched)
	r := find(it.Runs, func(r *Run) bool { return r.Epoch == c.Key.Epoch })
	switch task.(type) {
	case Prepare:
		tx.prepared(it, r, result)
	case Collect:
		tx.collected(it, r, result)
	case Integrate:
		tx.integrated(it, it.gateAction(ActionIntegrate), result)
	case Verify:
		tx.verified(it, it.gateAction(ActionVerify), result)
	case StageMerge:
		tx.staged(it, result)
	case Land:
		tx.landed(it, result)
	case CommitForPull, PushAndOpen:
		tx.advanceItemPull(it, result)
	case TakeInBase:
		tx.itemUpdated(it, result)
	case CloseIssue:
		tx.issueClosed(it, result)
	case CatchUp, ReadLogs, Reply, MergePull, FetchMerge:
		tx.errandEnded(it, result)
	case Tidy:
		it.Cleanup = result.cleanup()
	}
	return err
}

// wantedTask returns the task of a job that is among those still wanted.
func (tx *tx) wantedTask(wanted []Job, key JobKey, result JobResult) (Task, error) {
	i := slices.IndexFunc(wanted, func(job Job) bool { return job.Key == key })
	if i < 0 {
		return nil, Refuse(StaleRun, "that %s is no longer wanted", key.Kind)
	}
	tx.log(Event{Kind: key.Kind, Detail: Summarize(cmp.Or(result.Fault, result.HookRefusal, result.Kept, result.SetAside, result.Commit))})
	return wanted[i].Task, nil
}

// redacted makes what programs have printed fit to store, and compares a failure with the base's.
func (j JobResult) redacted(base string) JobResult {
	j = j.MapOutput(func(text string) string { return Redact(Printable(text)) })
	if c := firstNotPassed(j.Checks); c != nil && j.OnBase != nil {
		c.Base = BaseCheck{Branch: base, Result: c.comparedWith(*j.OnBase)}
	}
	return j
}

func (tx *tx) prepared(it *Item, r *Run, result JobResult) {
	if result.Fault != "" {
		r.NoRetry = true
		tx.closeRun(it, r, RunFailed, result.Fault)
		return
	}
	if r.Role == RoleImplement && !r.OwnWorktree {
		it.Head = result.Commit
	}
	tx.launchRun(it, r, result)
}

func (tx *tx) collected(it *Item, r *Run, result JobResult) {
	writer, refused := r.Role == RoleImplement, false
	switch counts := r.Ending != RunReplaced && r.Ending != RunCancelled; {
	case !writer || !counts || r.NoRetry:
	case result.Fault != "":
		r.Ending, r.NoRetry, r.Note = RunFailed, true, result.Fault
		if path := it.workspace(r).Path; !strings.Contains(result.Fault, path) {
			r.Note = "its work could not be committed, and is still in " + path + ": " + result.Fault
		}
	case len(result.Conflicts) > 0 && r.Ending == RunSucceeded:
		r.Ending, r.Note = RunFailed, "conflict markers are left in "+commaList(result.Conflicts)
	case len(result.Flaws) > 0 && r.OwnWorktree && r.Ending == RunSucceeded: // the gate looks only in the item's own worktree
		r.Ending, r.NoRetry, r.Note = RunFailed, len(flawsForPerson(result.Flaws)) > 0, explainFlaws(result.Flaws, it.workspace(r).Path)
	case result.HookRefusal == "" || r.Ending != RunSucceeded:
	case r.OwnWorktree || find(it.work(), func(a *Action) bool { return !a.Finished() && a.ID != r.Action }) != nil:
		r.Ending, r.Note = RunFailed, result.hookRefused() // other work builds on this Action's commit
	default:
		refused = true
	}
	if writer && !r.OwnWorktree {
		it.Head = cmp.Or(result.Commit, it.Head)
	}
	if f := it.failoverOf(r); f != nil && writer {
		f.Untouched = result.Commit != "" && result.Commit == r.Commit
	}
	tx.endRun(it, r, result.Commit)
	if refused {
		tx.reject(it, rejectionForHook(result))
	}
}

func (tx *tx) integrated(it *Item, a *Action, result JobResult) {
	if result.Fault != "" {
		a.Status, a.Result = ActionFailed, result.Fault
		return
	}
	it.Head, a.Status = cmp.Or(result.Commit, it.Head), ActionSucceeded
	if result.HookRefusal != "" {
		tx.reject(it, rejectionForHook(result))
		return
	}
	if len(result.Conflicts) == 0 {
		a.Commit, a.Result = it.Head, ""
		return
	}
	a.Result = "conflicts in " + Summarize(commaList(result.Conflicts))
	resolve := it.addRevision("resolve", "Two Actions that ran side by side changed the same lines. Resolve the conflicts so that the intent of both is kept.")
	resolve.Merges = result.Other
	tx.resetGate(it)
}
