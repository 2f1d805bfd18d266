package workspace

import (
	"context"
	"errors"
	"fmt"

	"muster/board"
	"muster/coordinator/git"
)

// beforeUpdate is the message for uncommitted work that was in the way of the base.
const beforeUpdate = "Commit the work in progress, to bring in "

func (w *worker) takeInBase(ctx context.Context, task board.TakeInBase) (result board.JobResult, err error) {
	t, err := w.open(ctx, task.Workspace)
	if err != nil {
		return result, err
	}
	before, err := t.git.Head(ctx)
	if err != nil {
		return result, err
	}
	if result.Behind, err = (repository{t.git, t.Place}).behind(ctx); err != nil {
		return result, err
	}
	left, err := w.mergeBase(ctx, t, onConflict(task.Leave))
	if refusal, ok := errors.AsType[*git.Refusal](err); ok {
		return result, board.Refuse(board.WouldLoseWork, "uncommitted changes in %s are in the way of %s, and a hook refuses to commit them:\n%s", t.Path, t.Place.Base, refusal.Output)
	} else if err != nil {
		return result, err
	}
	result.Conflicts, result.Other, result.Lag = left.files, left.theirs, LagOf(ctx, t.Place, t.git.Env)
	if result.Commit, err = t.git.Head(ctx); err != nil || len(left.files) > 0 {
		return result, err
	}
	if result.Changed, err = t.git.Differing(ctx, before, result.Commit); err != nil {
		return result, err
	}
	if task.Accepted != "" { // an item is set up by its next Run or check
		result.Edited, err = t.editedSince(ctx, task.Accepted, result.Commit)
		return result, err
	}
	if err := errors.Join(t.addSubmodules(ctx), t.setUp(ctx)); err != nil {
		return result, fmt.Errorf("%s was brought in, but %w", t.Place.Base, err)
	}
	return result, nil
}

// mergeBase returns the conflict, if there is one. Uncommitted work stays so unless
// it is in the way, or there is a conflict: then it is committed first.
func (w *worker) mergeBase(ctx context.Context, t *worktree, then onConflict) (none conflict, err error) {
	left, err := t.leftConflict(ctx)
	if left = t.unresolved(ctx, left); err != nil || len(left.files) > 0 {
		return left, err
	}
	message := followSubject + t.Place.Base + "\n"
	if t.own.Merging() != "" { // it has been resolved, and not concluded
		if _, err := t.commitResolved(ctx, "Merge "+t.Place.Base); err != nil {
			return none, err
		}
	}
	head, err := t.git.Head(ctx)
	if err != nil {
		return none, err
	}
	r := repository{t.git, t.Place}
	work, err := r.ownWork(ctx, head)
	if err != nil || work.start == work.base {
		return none, err
	}
	if differing, err := r.Differing(ctx, work.start, work.base); err != nil || len(differing) == 0 && r.has(ctx, head, work.base) {
		return none, err
	}
	bridge, err := r.bridge(ctx, work)
	if err != nil {
		return none, err
	}
	// The bridge is the start: if the base has only dropped commits, the history has had the base already.
	if err := w.addStart(ctx, t.Place, start{commit: bridge}); err != nil {
		return none, err
	}
	if merged, err := t.mergeBeneathChanges(ctx, head, bridge, message); merged || err != nil {
		return none, err
	}
	if _, err := t.commitResolved(ctx, beforeUpdate+t.Place.Base); err != nil {
		return none, err
	}
	if left, err = t.merge(ctx, bridge, message, then); len(left.files) == 0 {
		return none, err
	}
	return left, errors.Join(err, t.followSubmodules(ctx))
}

// mergeBeneathChanges makes the merge apart from the files, and moves the worktree on to it.
// It reports false, having changed nothing, if there is a conflict or a file is in the way.
func (t *worktree) mergeBeneathChanges(ctx context.Context, head, commit, message string) (merged bool, err error) {
	if forward, _ := t.git.Contains(ctx, commit, head); !forward { // in doubt, it is a merge
		tree := t.git.MergedTree(ctx, head, commit)
		if tree == "" {
			return false, nil
		}
		if commit, err = t.git.CommitTree(ctx, tree, message, head, commit); err != nil {
			return false, err
		}
	}
	if merged = t.git.FastForward(ctx, commit) == nil; merged {
		err = t.followSubmodules(ctx)
	}
	return merged, err
}
