package workspace

import (
	"cmp"
	"context"
	"errors"
	"os"
	"path/filepath"

	"muster/board"
	"muster/coordinator/git"
)

// Locate finds the repository that a directory is in, and the base branch,
// which by default is the one checked out. Outside git it fills in only Dir.
func Locate(ctx context.Context, dir, base string, env []string) (board.Place, error) {
	resolved, err := filepath.EvalSymlinks(dir)
	if info, _ := os.Stat(dir); err != nil || info == nil || !info.IsDir() {
		return board.Place{}, board.Refuse(board.Invalid, "there is no directory %s", dir)
	}
	repo := git.Repo{Dir: resolved, Env: env}
	layout, err := repo.Layout(ctx)
	switch {
	case errors.Is(err, git.ErrNoRepository), errors.Is(err, git.ErrNotInstalled):
		return board.Place{Dir: resolved}, nil
	case errors.Is(err, git.ErrNoCheckout):
		return board.Place{}, board.Refuse(board.Invalid, "%s is %s; name a directory in a clone or a worktree of it", dir, err)
	case err != nil:
		return board.Place{}, cmp.Or(ctx.Err(), board.Refuse(board.Invalid, "%s", err))
	}
	current := repo.Branch(ctx)
	place := board.Place{Dir: layout.Dir, Repo: layout.Top, Git: layout.Common, Base: cmp.Or(base, current)}
	tip, err := repo.Tip(ctx, place.Base)
	switch {
	case err != nil:
		return board.Place{}, err
	case place.Base == "":
		return board.Place{}, board.Refuse(board.Invalid, "%s has a detached HEAD; check out a branch, or name one with --base", place.Repo)
	case tip == "" && place.Base == current:
		return board.Place{}, board.Refuse(board.Invalid, "%s has no commits yet on %s; make a first commit to branch from", place.Repo, current)
	case tip == "":
		return board.Place{}, board.Refuse(board.Invalid, "%s has no local branch %q; create it, or name another with --base", place.Repo, base)
	}
	return place, nil
}
