package workspace

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"muster/coordinator/git"
)

// Refs that muster keeps in a worktree's copy of a submodule.
const (
	// placedRef is the last commit at which it agreed with the index. If it is still
	// there, nobody has moved it, and it follows the index.
	placedRef = "refs/muster/placed"
	// fetchedRefs name the commits that came from elsewhere, and so are no loss.
	fetchedRefs = "refs/muster/fetched/"
)

// unplaced holds, by path, why each of some submodules is not at its recorded commit.
type unplaced map[string]error

// eachSubmodule calls place for every submodule, and then for those within it.
func (t *worktree) eachSubmodule(ctx context.Context, parent part, place func(parent, own part, s git.Submodule) error, failed unplaced) error {
	submodules, err := parent.Submodules(ctx)
	if err != nil {
		return err
	}
	for _, s := range submodules {
		own := t.partAt(parent.prefix + s.Path)
		if !isDir(own.Dir) {
			continue // it has been deleted, or is outside a sparse checkout
		}
		if err := place(parent, own, s); err != nil {
			failed[parent.prefix+s.Path] = err
		} else if isRepository(own.Dir) {
			if err := t.eachSubmodule(ctx, own, place, failed); err != nil {
				return err
			}
		}
	}
	return ctx.Err()
}

// addSubmodules fills the empty ones. One that cannot be had stays empty, as it is for
// the person, who may have no access to it.
func (t *worktree) addSubmodules(ctx context.Context) error {
	return t.eachSubmodule(ctx, part{Repo: t.git}, func(parent, own part, s git.Submodule) error {
		if hasCommit(ctx, own, "HEAD") {
			return nil
		}
		if err := t.obtain(ctx, parent, own, s); err != nil || !isRepository(own.Dir) {
			return err
		}
		return errors.Join(own.Detach(ctx, s.Commit), own.SetRef(ctx, placedRef, s.Commit))
	}, unplaced{})
}

// followSubmodules moves on those that a merge has left behind, or the next commit
// would take them back.
func (t *worktree) followSubmodules(ctx context.Context) error {
	failed := unplaced{}
	err := t.eachSubmodule(ctx, part{Repo: t.git}, func(parent, own part, s git.Submodule) error {
		if !hasCommit(ctx, own, "HEAD") {
			return nil
		}
		head, err := own.Head(ctx)
		placed, _ := own.Resolve(ctx, placedRef) // one that others have cloned has none
		if err != nil || (head == s.Commit) == (head == placed) {
			return err // all agree, or the writer has moved it
		}
		if head != s.Commit {
			if err := t.obtain(ctx, parent, own, s); err != nil {
				return err
			}
			if err := own.Detach(ctx, s.Commit); err != nil {
				return err
			}
		}
		return own.SetRef(ctx, placedRef, s.Commit)
	}, failed)
	for name, why := range failed {
		err = errors.Join(err, fmt.Errorf("the submodule %s cannot be moved to its recorded commit: %w", filepath.Join(t.Path, name), why))
	}
	return err
}

func hasCommit(ctx context.Context, p part, rev string) bool {
	if !isRepository(p.Dir) {
		return false
	}
	_, err := p.Resolve(ctx, rev)
	return err == nil
}

// obtain gets a submodule's commit from the person's own copy, which needs no network,
// or else from its remote. It never takes it from a writer's.
func (t *worktree) obtain(ctx context.Context, parent, own part, s git.Submodule) error {
	if hasCommit(ctx, own, s.Commit) && hasCommit(ctx, own, "HEAD") {
		return nil
	}
	source, repo := t.personsCopy(parent, s), t.git.At(own.Dir).Exact()
	switch {
	case source != "" && !hasCommit(ctx, own, "HEAD"):
		if err := repo.InitLike(ctx, source); err != nil {
			return errors.Join(err, os.RemoveAll(filepath.Join(own.Dir, ".git")))
		}
	case !isRepository(own.Dir):
		if err := parent.CloneSubmodule(ctx, s.Path); err != nil || !isRepository(own.Dir) {
			return err // or else its settings say not to update it
		}
	}
	if !hasCommit(ctx, own, s.Commit) && source != "" {
		_ = repo.FetchLocal(ctx, source, s.Commit) // the remote comes next
	}
	if !hasCommit(ctx, own, s.Commit) {
		_ = repo.Fetch(ctx, "origin") // a commit on no branch comes next
	}
	if !hasCommit(ctx, own, s.Commit) {
		err := repo.Fetch(ctx, "origin", s.Commit)
		if url := parent.SubmoduleURLs(ctx, "")[s.Name]; err != nil && (!isAbsoluteURL(url) || repo.FetchUntrusted(ctx, url, s.Commit) != nil) {
			return err // it has not moved to another remote either
		}
	}
	return repo.SetRef(ctx, fetchedRefs+s.Commit, s.Commit)
}

// personsCopy returns where the person has a submodule, or "".
func (t *worktree) personsCopy(parent part, s git.Submodule) string {
	if dir := filepath.Join(t.Place.Repo, parent.prefix, s.Path); isRepository(dir) {
		return dir
	}
	if dir := filepath.Join(t.Place.Git, "modules", s.Name); parent.prefix == "" && filepath.IsLocal(s.Name) && exists(filepath.Join(dir, "HEAD")) {
		return dir
	}
	return ""
}
