package workspace

import (
	"context"
	"crypto/rand"
	"path/filepath"

	"muster/board"
	"muster/coordinator/git"
)

// originRefs keep the commits of items that were made from views. They are no branches, and so are not pushed.
const originRefs = "refs/muster/from/"

// CopyChanges commits what [ChangesOfView] has of a view, for an item in a place, and fills in
// the origin's Commit and Ref. The view's files, index and branch stay as they are.
func CopyChanges(ctx context.Context, origin *board.Origin, from board.Place, dir string, to board.Place, message string, env []string) error {
	person := git.Repo{Dir: dir, Env: env}
	r := newRepository(person, to)
	start, tree, err := treeOfView(ctx, person, from)
	if err != nil || tree == "" {
		return err
	}
	if before, err := r.Tree(ctx, start); err != nil || before == tree {
		return err
	}
	work := ownWork{start: start}
	if work.base, err = r.base(ctx); err != nil {
		return err
	}
	if !r.has(ctx, work.base, start) { // what lies between is not the view's work
		if work.head, err = r.CommitTreeUnsigned(ctx, tree, message, start); err != nil {
			return err
		}
		bridge, err := r.bridge(ctx, work)
		if err != nil {
			return err
		}
		if tree, start = r.MergedTree(ctx, bridge, work.head), work.base; tree == "" {
			return board.Refuse(board.Invalid, "the changes of %s build on commits that %s lacks, and do not apply without them; name another base", origin.View, to.Base)
		}
	}
	commit, err := r.CommitTree(ctx, tree, message, start)
	if err != nil {
		return err
	}
	origin.Commit, origin.Ref = commit, originRefs+rand.Text()
	return r.SetRef(ctx, origin.Ref, commit)
}

// treeOfView returns the commit that a view's changes are against, and its files now. There may be none.
func treeOfView(ctx context.Context, person git.Repo, place board.Place) (start, tree string, err error) {
	if place.Isolated() && !exists(filepath.Join(place.Worktree, ".git")) {
		r := newRepository(person, place)
		tip, owned, err := r.branch(ctx, place.Branch, place.Worktree)
		if err != nil || tip == "" || !owned {
			return "", "", err
		}
		work, err := r.ownWork(ctx, tip)
		if err != nil {
			return "", "", err
		}
		tree, err = r.Tree(ctx, tip)
		return work.start, tree, err
	}
	layout, err := person.Layout(ctx)
	if err != nil {
		return "", "", err
	}
	repo, own := person.At(layout.Top), git.Dir(layout.Own)
	if own.Merging() != "" {
		return "", "", board.Refuse(board.Busy, "%s is in the middle of a merge; finish or abort it", layout.Top)
	}
	notWork, err := notesIn(own).notWork()
	if err != nil {
		return "", "", err
	}
	if start, err = repo.Head(ctx); err != nil {
		return "", "", err
	}
	if place.Isolated() {
		work, err := repository{repo, place}.ownWork(ctx, start)
		if err != nil {
			return "", "", err
		}
		start, repo = work.start, repo.Exact()
	}
	tree, err = repo.TreeOfFiles(ctx, own, notWork)
	return start, tree, err
}

// DropChanges undoes [CopyChanges].
func DropChanges(ctx context.Context, origin board.Origin, place board.Place, env []string) error {
	return newRepository(git.Repo{Env: env}, place).DeleteRef(ctx, origin.Ref)
}
