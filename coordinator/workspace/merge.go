package workspace

import (
	"context"
	"errors"
	"fmt"
)

// shelf is the ref whose log keeps whatever was in a worktree when a merge that
// had been cut off was undone, in case someone had changed it by hand since.
const shelf = "muster/interrupted"

// onConflict is what becomes of a merge that conflicts.
type onConflict bool

const (
	abort onConflict = false
	leave onConflict = true
)

// merge merges a commit into the worktree, and returns the conflict, if any.
func (t *worktree) merge(ctx context.Context, commit, message string, then onConflict) (conflict, error) {
	if _, err := t.commitResolved(ctx, leftovers); err != nil {
		return conflict{}, err
	}
	if err := t.clearWayFor(ctx, commit); err != nil {
		return conflict{}, err
	}
	head, err := t.git.Head(ctx)
	if err != nil {
		return conflict{}, err
	}
	if err := t.notes.merging().write(); err != nil {
		return conflict{}, err
	}
	c := conflict{ours: head, theirs: commit}
	lasting := context.WithoutCancel(ctx)
	c.files, err = t.git.Merge(lasting, commit)
	switch {
	case err != nil: // it may have stopped anywhere
		return c, errors.Join(err, t.undoCutMerge(lasting))
	case len(c.files) > 0 && then == leave:
		if err := c.writeTo(t.notes.conflict()); err != nil {
			return c, err
		}
		return c, t.notes.merging().remove()
	case len(c.files) == 0 && t.own.Merging() != "":
		err = t.git.Commit(ctx, message) // the hooks have seen both sides
	}
	if t.own.Merging() != "" && t.git.AbortMerge(lasting) != nil {
		return c, errors.Join(err, t.undoCutMerge(lasting))
	}
	return c, errors.Join(err, t.notes.merging().remove(), t.followSubmodules(lasting))
}

// undoCutMerge returns to the last commit, if a merge was cut off. Nothing was
// uncommitted when that began.
func (t *worktree) undoCutMerge(ctx context.Context) error {
	if !t.notes.merging().exists() {
		return nil
	}
	staged, _, err := t.stageWork(ctx)
	if err == nil && (staged || t.own.Merging() != "") {
		err = t.git.Shelve(ctx, shelf, "Left by an interrupted merge in "+t.Path)
	}
	if err != nil {
		return err
	}
	if err := t.notes.conflict().remove(); err != nil {
		return err
	}
	return t.notes.merging().remove()
}

// mergeEach merges the commits that the worktree lacks, and returns the
// conflicts. A conflict that is left is the last.
func (t *worktree) mergeEach(ctx context.Context, commits []string, then onConflict) ([]conflict, error) {
	var conflicts []conflict
	for _, commit := range commits {
		merged, err := t.git.Contains(ctx, "HEAD", commit)
		if err != nil {
			return nil, err
		}
		if merged {
			continue
		}
		c, err := t.merge(ctx, commit, fmt.Sprintf("Merge commit '%.12s' into %s", commit, t.Branch), then)
		if err != nil {
			return nil, fmt.Errorf("cannot merge %.12s in %s: %w", commit, t.Path, err)
		}
		if len(c.files) == 0 {
			continue
		}
		conflicts = append(conflicts, c)
		if then == leave {
			break
		}
	}
	return conflicts, nil
}
