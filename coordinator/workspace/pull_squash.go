package workspace

import (
	"context"
	"errors"
	"slices"

	"muster/board"
	"muster/coordinator/git"
)

// squash puts one commit with the same files in place of all that a branch has not published.
// Its parents are what is published, and the base as far as the branch has taken that in.
func (w *worker) squash(ctx context.Context, r repository, tip string, task board.Squash) (result board.JobResult, err error) {
	if result.Tree, err = r.Tree(ctx, tip); err != nil {
		return result, err
	}
	judged, _ := r.Tree(ctx, task.Judged) // there may be none
	result.Edited = judged != result.Tree
	published, err := r.published(ctx)
	if err != nil {
		return result, err
	}
	if published != "" && !r.has(ctx, tip, published) {
		return result, board.Refuse(board.WouldLoseWork, "the remote's %s has commits that this one lacks, and a push is never forced; merge them in %s first", r.place.Branch, r.place.Worktree)
	}
	if r.setBack(ctx, task.Known, published) {
		return r.refuseSetBack(task.Known, published), nil
	}
	under, err := r.takenIn(ctx, tip)
	if err != nil {
		return result, err
	}
	parents, messages := []string{under}, []string{task.First}
	if published != "" {
		parents, messages = []string{published, under}, task.Later
		if r.has(ctx, published, under) {
			parents = parents[:1]
		}
	}
	if has, _ := r.Tree(ctx, published); has == result.Tree && len(parents) == 1 {
		result.Commit = published
	} else if result.Commit, err = r.commitAs(ctx, result.Tree, messages, parents); err != nil {
		return result, err
	}
	return result, w.exclusively(ctx, r.place, func(r repository) error {
		return r.MoveBranch(ctx, r.place.Branch, tip, result.Commit, "muster: squashed for its pull request")
	})
}

// commitAs makes a commit with the first of some messages that the hooks allow.
func (r repository) commitAs(ctx context.Context, tree string, messages, parents []string) (commit string, err error) {
	hooks := r.Repo
	if exists(r.place.Worktree) { // where setup has installed what they need
		hooks = r.At(r.place.Worktree)
	}
	for _, message := range messages {
		if message, err = hooks.VetMessage(ctx, message); err == nil {
			return r.CommitTree(ctx, tree, message, parents...)
		} else if _, refused := errors.AsType[*git.Refusal](err); !refused {
			return "", err
		}
	}
	return "", board.Refuse(board.Invalid, "%v; give another message with: muster work edit ITEM --message TEXT", err)
}

var errBaseRewritten = errors.New("its base has been rewritten, and the branch still has what the base has dropped; bring the base in with: muster work update")

// takenIn returns the commit of the base on whose files a branch has made its own changes.
func (r repository) takenIn(ctx context.Context, tip string) (string, error) {
	work, err := r.ownWork(ctx, tip)
	if err != nil || r.has(ctx, work.base, work.start) {
		return work.start, err
	}
	bases := []string{work.base}
	if upstream := r.upstreamTip(ctx); upstream != "" {
		bases = slices.Insert(bases, 0, upstream)
	}
	for _, base := range bases {
		common, err := r.MergeBase(ctx, base, tip)
		if err != nil {
			continue // they may be unrelated
		}
		if differing, err := r.Differing(ctx, common, work.start); err != nil || len(differing) == 0 {
			return common, err
		}
	}
	return "", errBaseRewritten
}
