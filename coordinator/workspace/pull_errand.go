package workspace

import (
	"context"
	"errors"
	"fmt"

	"muster/board"
	"muster/coordinator/github"
)

// askGitHub does a task that needs only gh.
func (w *worker) askGitHub(ctx context.Context, task board.Task) (result board.JobResult, err error) {
	gh, err := github.Find(w.git.Env, &w.Limits)
	if err != nil {
		return result, err
	}
	switch task := task.(type) {
	case board.ReadLogs:
		result.Logs, err = gh.Logs(ctx, task)
	case board.Reply:
		err = gh.Reply(ctx, task)
	case board.MergePull:
		err = gh.Merge(ctx, task)
	}
	return result, err
}

func (w *worker) catchUp(ctx context.Context, task board.CatchUp) (result board.JobResult, err error) {
	r := newRepository(w.git, task.Place)
	t, err := w.open(ctx, task.Workspace)
	if err != nil {
		return result, err
	}
	var theirs string
	if task.Known != "" {
		if theirs, err = r.published(ctx); err != nil {
			return result, err
		}
	}
	if err := w.fetchUpstream(ctx, r); err != nil && task.Known != "" {
		return result, err
	}
	if known := r.known(ctx, task); r.setBack(ctx, known, theirs) {
		result, err = t.position(ctx)
		result.SetBack, result.Other = theirs, known
		return result, err
	}
	if theirs != "" && theirs != task.Known {
		if err := w.noteTaken(ctx, task.Place, theirs); err != nil {
			return result, err
		}
	}
	c, err := w.takeIn(ctx, t, theirs, "Merge what others have pushed to "+t.Branch)
	if err == nil && len(c.files) == 0 {
		c, err = w.takeBaseIn(ctx, t, task.Base)
	}
	if err != nil {
		return result, err
	}
	result, err = t.position(ctx)
	result.Other, result.Conflicts, result.Published = c.theirs, c.files, theirs
	return result, err
}

// takeBaseIn brings the base in if that is wanted, or if the branch has commits that the base has dropped.
func (w *worker) takeBaseIn(ctx context.Context, t *worktree, wanted bool) (none conflict, err error) {
	r := repository{t.git, t.Place}
	head, err := r.Head(ctx)
	if err != nil {
		return none, err
	}
	base := r.upstreamTip(ctx)
	switch _, err := r.takenIn(ctx, head); {
	case errors.Is(err, errBaseRewritten) || err == nil && wanted && t.Place.Remote != "":
		work, err := r.ownWork(ctx, head)
		if err != nil {
			return none, err
		}
		if base, err = w.offerBase(ctx, t.Place, work); err != nil {
			return none, err
		}
	case err != nil || !wanted:
		return none, err
	}
	return w.takeIn(ctx, t, base, "Merge "+t.Place.Base)
}

// takeIn merges a commit, if there is one and the branch lacks it. What that has of the remote's base
// is noted as not the branch's own work, for a local base may be further back.
func (w *worker) takeIn(ctx context.Context, t *worktree, commit, message string) (none conflict, err error) {
	r := repository{t.git, t.Place}
	if commit == "" || r.has(ctx, "HEAD", commit) {
		return none, nil
	}
	if common, err := r.MergeBase(ctx, r.upstreamTip(ctx), commit); err == nil && !r.has(ctx, "HEAD", common) {
		if err := w.addStart(ctx, t.Place, start{commit: common}); err != nil {
			return none, err
		}
	}
	c, err := t.merge(ctx, commit, message+"\n", abort)
	if len(c.files) == 0 {
		return none, err
	}
	return c, err
}

func (w *worker) fetchMerge(ctx context.Context, task board.FetchMerge) (result board.JobResult, err error) {
	r := newRepository(w.git, task.Place)
	if err := w.fetchUpstream(ctx, r); err != nil || task.Place.Remote != "" {
		return result, err
	}
	base, err := r.base(ctx)
	if err != nil {
		return result, err
	}
	return w.land(ctx, board.Land{Place: task.Place, Base: base, Commit: r.upstreamTip(ctx)})
}

// checkNeeds fails unless the base has the work that was merged before.
func (r repository) checkNeeds(ctx context.Context, needs []board.Need) error {
	for _, need := range needs {
		if !r.sharesBase(ctx, need.Place) {
			continue
		}
		base, err := r.base(ctx)
		if err != nil {
			return err
		}
		if has, _ := r.absorbed(ctx, base, need.Commit); !has { // a commit that was never fetched is an error
			return fmt.Errorf("%s was merged as %.12s, but %s here lacks that; bring %[3]s up to date", need.Item, need.Commit, r.place.Base)
		}
	}
	return nil
}

// sharesBase reports whether another place's base is this one's, here or on a remote.
func (r repository) sharesBase(ctx context.Context, other board.Place) bool {
	return other.BaseBranch() == r.place.BaseBranch() || repository{r.Repo, other}.upstream(ctx).BaseBranch() == r.upstream(ctx).BaseBranch()
}
