package workspace

import (
	"context"
	"errors"
	"slices"

	"muster/board"
	"muster/coordinator/git"
)

// maxReplayed is how many commits are put one by one on a base that was rewritten.
const maxReplayed = 200

func (w *worker) stage(ctx context.Context, task board.StageMerge) (result board.JobResult, err error) {
	if !task.Place.Isolated() {
		return result, nil
	}
	r := newRepository(w.git, task.Place)
	work, err := r.ownWork(ctx, task.Head)
	if err != nil {
		return result, err
	}
	result.Other = work.base
	if work.start == work.head {
		return r.alreadyThere(ctx, task, work)
	}
	if task.Inspect {
		if err := r.inspect(ctx, task.Workspace, work, task.Checks, &result); err != nil || result.Empty {
			return result, err
		}
	}
	if result.Tree, result.Conflicts, err = w.mergedTree(ctx, task.Workspace, work); err != nil {
		return result, err
	}
	if len(result.Conflicts) == 0 {
		result.Commit, err = w.landingCommit(ctx, task, work, result.Tree)
		if refusal, ok := errors.AsType[*git.Refusal](err); ok {
			return board.JobResult{HookRefusal: refusal.Output}, nil
		} else if err != nil {
			return result, err
		}
		if passed, _ := r.Tree(ctx, task.Passed); passed != result.Tree && result.Commit != work.base && len(task.Checks) > 0 { // there may be none
			err = w.inCheckout(ctx, task.Workspace, func(c *checkout) error {
				_, err := c.check(ctx, result.Commit, work.base, task.Checks, &result)
				return err
			})
		}
	}
	switch {
	case err != nil:
	case len(result.Conflicts) > 0 || len(result.Checks) > 0 && !result.Checks[len(result.Checks)-1].Passed():
		result.Other, err = w.offerBase(ctx, task.Place, work)
	default:
		err = w.addStart(ctx, task.Place, start{commit: work.head, landedAs: result.Commit})
	}
	return result, err
}

// alreadyThere stages work of which nothing is left to land: the base has it, or there never was any.
func (r repository) alreadyThere(ctx context.Context, task board.StageMerge, work ownWork) (result board.JobResult, err error) {
	starts, err := r.starts(ctx)
	if err != nil || task.Inspect && slices.Contains(starts, start{commit: work.head}) {
		return board.JobResult{Empty: true}, err
	}
	result.Other, result.Commit = work.base, work.base
	if r.has(ctx, work.base, work.head) {
		result.Commit = work.head
	}
	result.Tree, err = r.Tree(ctx, result.Commit)
	return result, err
}

// mergedTree returns the base's files with the work's own changes, or else the conflicts.
func (w *worker) mergedTree(ctx context.Context, ws board.Workspace, work ownWork) (tree string, conflicts []string, err error) {
	r := newRepository(w.git, ws.Place)
	if work.start == work.base {
		tree, err = r.Tree(ctx, work.head)
		return tree, nil, err
	}
	bridge, err := r.bridge(ctx, work)
	if err != nil {
		return "", nil, err
	}
	// This needs no files, of which git takes some for changed as soon as it has written them:
	// those that were committed with other line endings than their attributes ask for.
	if tree = r.MergedTree(ctx, bridge, work.head); tree != "" {
		return tree, nil, nil
	}
	err = w.inCheckout(ctx, ws, func(c *checkout) error {
		return c.mending(ctx, func() (err error) {
			if err := c.readyToMerge(ctx, bridge, work); err != nil {
				return err
			}
			if conflicts, err = c.git.Squash(ctx, work.head); err == nil && len(conflicts) == 0 {
				tree, err = c.git.WriteTree(ctx)
			}
			return err
		})
	})
	return tree, conflicts, err
}

// readyToMerge restores a commit, and clears away what a check has left where the work has files.
func (c *checkout) readyToMerge(ctx context.Context, commit string, work ownWork) error {
	if err := errors.Join(c.relink(), c.git.Restore(ctx, work.head)); err != nil {
		return err
	}
	return c.git.Restore(ctx, commit)
}

// landingCommit makes the commit that is to take the base's place, with exactly this tree.
func (w *worker) landingCommit(ctx context.Context, task board.StageMerge, work ownWork, tree string) (commit string, err error) {
	r := newRepository(w.git, task.Place)
	parents := []string{work.base}
	switch {
	case task.Landing == board.LandSquash:
	case len(work.foreign) > 0: // a merge would bring those back into the base's history
		if parents[0], err = w.replay(ctx, task.Workspace, work); err != nil {
			return "", err
		}
	case work.start == work.base && !r.isFollowing(ctx, work.head): // as the base's tip, that would put the base's own commits on a side line
		return work.head, nil
	default:
		parents = append(parents, work.head)
	}
	if has, err := r.Tree(ctx, parents[0]); err != nil || has == tree && len(parents) == 1 {
		return parents[0], err
	}
	// The hooks run in the work's own worktree, where setup has installed what they need.
	hooks := r.Repo
	err = w.exclusively(ctx, task.Place, func(r repository) error {
		own, err := r.existing(ctx, task.Path)
		if own != "" {
			hooks = r.At(task.Path)
		}
		return err
	})
	if err != nil {
		return "", err
	}
	message, err := hooks.VetMessage(ctx, task.Message)
	if err != nil {
		return "", err
	}
	return r.CommitTree(ctx, tree, message, parents...)
}

// replay puts the work's own commits on the base, and returns the last. What does
// not apply by itself is left to the commit that follows them.
func (w *worker) replay(ctx context.Context, ws board.Workspace, work ownWork) (tip string, err error) {
	err = w.inCheckout(ctx, ws, func(c *checkout) error {
		commits, err := c.git.Commits(ctx, work.head, append([]string{work.base}, work.foreign...), maxReplayed)
		if err != nil {
			return err
		}
		tip = work.base
		if err := c.mending(ctx, func() error { return c.readyToMerge(ctx, tip, work) }); err != nil {
			return err
		}
		for _, commit := range commits {
			switch replayed, err := c.git.Replay(ctx, commit); {
			case err != nil:
				return err
			case replayed:
				if tip, err = c.git.Head(ctx); err != nil {
					return err
				}
			default:
				if err := c.git.Restore(ctx, tip); err != nil {
					return err
				}
			}
		}
		return nil
	})
	return tip, err
}
