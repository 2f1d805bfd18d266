package workspace

import (
	"cmp"
	"context"
	"fmt"

	"muster/board"
)

func (w *worker) prepare(ctx context.Context, task board.Prepare) (board.Yield, error) {
	if !task.Place.Isolated() {
		return board.Yield{Attachments: task.Attachments}, nil
	}
	if task.Branch == "" {
		task.Recipe = board.Recipe{} // a reader runs nothing
	}
	t, err := w.open(ctx, task.Workspace)
	if err != nil {
		return board.Yield{}, err
	}
	conflicts, err := t.makeReady(ctx, task.Merges)
	if err != nil {
		return board.Yield{}, err
	}
	yield, err := t.position(ctx)
	if err != nil {
		return yield, err
	}
	yield.Conflicts = conflicts
	if yield.Attachments, err = t.attach(task.Attachments); err != nil || !task.Diff {
		return yield, err
	}
	yield.Diff, err = repository{t.git, task.Place}.diffFromBase(ctx, yield.Commit, true, board.MaxDiffBytes)
	return yield, err
}

// makeReady merges and sets up, and returns the conflicts that a Run will find.
// Setup never sees a conflict, which might be in a lockfile.
func (t *worktree) makeReady(ctx context.Context, merges []string) ([]string, error) {
	left, err := t.leftConflict(ctx)
	if err != nil {
		return nil, err
	}
	if t.own.Merging() == "" {
		left = t.unresolved(ctx, left)
	}
	if len(left.files) > 0 {
		return left.files, nil
	}
	conflicts, err := t.mergeEach(ctx, merges, abort)
	if err != nil {
		return nil, err
	}
	if err := t.setUp(ctx); err != nil || len(conflicts) == 0 {
		return nil, err
	}
	if conflicts, err = t.mergeEach(ctx, merges, leave); len(conflicts) == 0 {
		return nil, err
	}
	return conflicts[0].files, nil
}

func (w *worker) collect(ctx context.Context, task board.Collect) (board.Yield, error) {
	switch {
	case !task.Place.Isolated():
		return board.Yield{}, nil
	case task.Branch == "":
		return board.Yield{}, w.discard(ctx, task.Workspace)
	}
	if tip, err := newRepository(w.git, task.Place).Tip(ctx, task.Branch); tip == "" {
		return board.Yield{}, cmp.Or(err, fmt.Errorf("the branch %q is no longer in %s", task.Branch, task.Place.Repo))
	}
	t, err := w.open(ctx, task.Workspace)
	if err != nil {
		return board.Yield{}, err
	}
	left, err := t.commitWork(ctx, task.Message)
	if err != nil || len(left.files) > 0 {
		return board.Yield{Conflicts: left.files}, err
	}
	return t.position(ctx)
}

func (w *worker) integrate(ctx context.Context, task board.Integrate) (board.Yield, error) {
	if !task.Place.Isolated() {
		return board.Yield{}, nil
	}
	t, err := w.open(ctx, task.Workspace)
	if err != nil {
		return board.Yield{}, err
	}
	first, err := t.commitWork(ctx, leftovers)
	if err != nil {
		return board.Yield{}, err
	}
	if len(first.files) == 0 {
		conflicts, err := t.mergeEach(ctx, task.Commits, abort)
		if err != nil {
			return board.Yield{}, err
		}
		if len(conflicts) > 0 {
			first = conflicts[0]
		}
	}
	yield, err := t.position(ctx)
	yield.Other, yield.Conflicts = first.theirs, first.files
	return yield, err
}

func (w *worker) verify(ctx context.Context, task board.Verify) (board.Yield, error) {
	if !task.Place.Isolated() {
		var yield board.Yield
		err := w.checks.hold(ctx, repositoryOf(task.Place), func() (err error) {
			yield.Checks, err = w.shell.check(ctx, cmp.Or(task.Dir, task.Place.Dir), task.Checks)
			return err
		})
		return yield, err
	}
	t, err := w.open(ctx, task.Workspace)
	if err != nil {
		return board.Yield{}, err
	}
	if err := t.commitResolved(ctx, task.Message); err != nil {
		return board.Yield{}, err
	}
	return w.runChecks(ctx, t, task.Checks)
}

// runChecks yields a worktree's Commit and Tree, and the Checks of them.
func (w *worker) runChecks(ctx context.Context, t *worktree, commands []string) (board.Yield, error) {
	yield, err := t.position(ctx)
	if err != nil || len(commands) == 0 {
		return yield, err
	}
	if err := t.setUp(ctx); err != nil {
		return yield, err
	}
	// The lock comes first: a file that appears during the wait for it is no artefact.
	err = w.checks.hold(ctx, repositoryOf(t.Place), func() error {
		return t.generating(ctx, func() (err error) {
			yield.Checks, err = t.shell.check(ctx, t.Dir, commands)
			return err
		})
	})
	return yield, err
}

func (w *worker) stage(ctx context.Context, task board.StageMerge) (yield board.Yield, err error) {
	if !task.Place.Isolated() {
		return yield, nil
	}
	r := newRepository(w.git, task.Place)
	base, err := r.base(ctx)
	if err != nil {
		return yield, err
	}
	// Even a failure to remove it must not hold up the merge: Tidy tries again.
	defer func() { _ = w.discard(context.WithoutCancel(ctx), task.Workspace) }()

	fork, err := r.MergeBase(ctx, base, task.Head)
	if err != nil {
		return yield, err
	}
	if fork == base || fork == task.Head { // the base has not moved, or has Head already
		tree, err := r.Tree(ctx, task.Head)
		return board.Yield{Commit: task.Head, Tree: tree, Other: base}, err
	}
	task.Branch, task.From = "", base
	t, err := w.open(ctx, task.Workspace)
	if err != nil {
		return yield, err
	}
	c, err := t.merge(ctx, task.Head, cmp.Or(task.Message, "Merge "+task.Head), abort)
	if err != nil || len(c.files) > 0 {
		return board.Yield{Other: base, Conflicts: c.files}, err
	}
	yield, err = w.runChecks(ctx, t, task.Checks)
	yield.Other = base
	return yield, err
}
