package workspace

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"muster/board"
)

func (w *worker) prepare(ctx context.Context, task board.Prepare) (board.JobResult, error) {
	if !task.Place.Isolated() {
		file, err := writeWhole(task)
		return board.JobResult{Attachments: task.Attachments, WholeFile: file}, err
	}
	if task.Branch == "" {
		task.RepoConfig = board.RepoConfig{} // a reader runs nothing
	}
	if err := newRepository(w.git, task.Place).checkNeeds(ctx, task.Needs); err != nil {
		return board.JobResult{}, err
	}
	t, err := w.open(ctx, task.Workspace)
	if err != nil {
		return board.JobResult{}, err
	}
	conflicts, err := t.makeReady(ctx, task.Merges)
	if err != nil {
		return board.JobResult{}, err
	}
	result, err := t.position(ctx)
	if err != nil {
		return result, err
	}
	result.Conflicts = conflicts
	if len(task.Attachments) > 0 {
		if err := t.making(ctx, func() (err error) { result.Attachments, err = t.attach(task.Attachments); return err }); err != nil {
			return result, err
		}
	}
	if task.Whole != "" {
		if err := t.making(ctx, func() (err error) { result.WholeFile, err = writeWhole(task); return err }); err != nil {
			return result, err
		}
	}
	if task.Diff {
		return result, t.showDiff(ctx, &result)
	}
	if task.Resumed {
		result.Changed, _ = t.changedFiles(ctx, result.Commit) // a writer can look for itself
	}
	result.Subjects, _ = t.git.Subjects(ctx, task.Place.BaseRef(), shownSubjects) // a writer can do without
	return result, nil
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
	if err := errors.Join(t.addSubmodules(ctx), t.setUp(ctx)); err != nil || len(conflicts) == 0 {
		return nil, err
	}
	if conflicts, err = t.mergeEach(ctx, merges, leave); len(conflicts) == 0 {
		return nil, err
	}
	// A submodule that stayed behind would be taken back by the writer's "git add".
	return conflicts[0].files, errors.Join(t.followSubmodules(ctx), t.addSubmodules(ctx))
}

func (w *worker) collect(ctx context.Context, task board.Collect) (board.JobResult, error) {
	if task.Contained {
		clearPlaceholders(task.Path)
		clearPlaceholders(task.Dir)
	}
	switch {
	case !task.Place.Isolated():
		removeWhole(task)
		return board.JobResult{}, nil
	case task.Branch == "":
		return board.JobResult{}, w.discard(ctx, task.Workspace)
	}
	if tip, err := newRepository(w.git, task.Place).Tip(ctx, task.Branch); tip == "" {
		return board.JobResult{}, cmp.Or(err, fmt.Errorf("the branch %q is no longer in %s", task.Branch, task.Place.Repo))
	}
	t, err := w.open(ctx, task.Workspace)
	if err != nil {
		return board.JobResult{}, err
	}
	left, flaws, err := t.commitWork(ctx, task.Message)
	if err != nil {
		return t.refused(ctx, err)
	}
	if len(left.files) > 0 {
		return board.JobResult{Conflicts: left.files}, nil
	}
	result, err := t.position(ctx)
	result.Flaws = flaws
	return result, err
}

func (w *worker) integrate(ctx context.Context, task board.Integrate) (board.JobResult, error) {
	if !task.Place.Isolated() {
		return board.JobResult{}, nil
	}
	t, err := w.open(ctx, task.Workspace)
	if err != nil {
		return board.JobResult{}, err
	}
	first, _, err := t.commitWork(ctx, leftovers)
	if err != nil {
		return t.refused(ctx, err)
	}
	if len(first.files) == 0 {
		conflicts, err := t.mergeEach(ctx, task.Commits, abort)
		if err != nil {
			return board.JobResult{}, err
		}
		if len(conflicts) > 0 {
			first = conflicts[0]
		}
	}
	result, err := t.position(ctx)
	result.Other, result.Conflicts = first.theirs, first.files
	return result, err
}
