package workspace

import (
	"context"

	"muster/coordinator/git"
)

// Marks go by path. These carry one over a rename, once the base has changed beneath it.

// followOwnMoves expects what the base has since done to a file to be under the name that the work gave it.
func (n notebook) followOwnMoves(ctx context.Context, repo git.Repo, all []reviewed) error {
	left, arrived, at := map[string]git.Object{}, map[string]git.Object{}, byPath(all)
	for _, f := range all {
		switch read := n.marks[f.Path]; {
		case read.Old.IsFile() && !read.New.Exists() && f.Old.IsFile() && f.Old != read.Old:
			left[f.Path] = read.Old
		case !read.Old.Exists() && read.New.IsFile() && !f.Old.Exists():
			arrived[f.Path] = read.New
		}
	}
	moves, err := repo.Renames(ctx, left, arrived)
	for from, to := range moves {
		at[from].expected = git.Object{}
		at[to].expected = repo.Rebased(ctx, git.Edit{Old: left[from], New: arrived[to]}, at[from].Old)
	}
	return err
}

// followBaseMoves expects a change that was read to be under the name that the base has since given its file.
func (n notebook) followBaseMoves(ctx context.Context, repo git.Repo, all []reviewed) error {
	left, arrived, at := map[string]git.Object{}, map[string]git.Object{}, byPath(all)
	for _, f := range all {
		switch read, marked := n.marks[f.Path]; {
		case read.Old.IsFile() && !f.Old.Exists():
			left[f.Path] = read.Old
		case !marked && f.Old.IsFile():
			arrived[f.Path] = f.Old
		}
	}
	moves, err := repo.Renames(ctx, left, arrived)
	for from, to := range moves {
		at[to].expected = repo.Rebased(ctx, n.marks[from], at[to].Old)
	}
	return err
}

func byPath(all []reviewed) map[string]*reviewed {
	at := map[string]*reviewed{}
	for i, f := range all {
		at[f.Path] = &all[i]
	}
	return at
}
