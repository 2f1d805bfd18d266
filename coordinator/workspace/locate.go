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

// Locate finds the repository that a directory is in, and the base. By default that is the one that the
// repo config names, or else the branch that is checked out. Outside git it fills in only Dir.
func Locate(ctx context.Context, dir, base string, env []string) (board.Place, error) {
	place, err := findCheckout(ctx, dir, env)
	if err != nil || !place.Isolated() {
		return place, err
	}
	if base != "" {
		return withBase(ctx, place, base, env)
	}
	file, err := readRepoConfigFile(place)
	if err != nil {
		return board.Place{}, err
	}
	if place, err = withBase(ctx, place, file.Base, env); err != nil && file.Base != "" {
		return place, board.Refuse(board.Invalid, "the base in %s: %s", board.RepoConfigFile, err)
	}
	return place, err
}

// findCheckout returns a place that has no base yet.
func findCheckout(ctx context.Context, dir string, env []string) (board.Place, error) {
	resolved, err := filepath.EvalSymlinks(dir)
	if info, _ := os.Stat(dir); err != nil || info == nil || !info.IsDir() {
		return board.Place{}, board.Refuse(board.Invalid, "there is no directory %s", dir)
	}
	layout, err := git.Repo{Dir: resolved, Env: env}.Layout(ctx)
	switch {
	case errors.Is(err, git.ErrNoRepository), errors.Is(err, git.ErrNotInstalled):
		return board.Place{Dir: resolved}, nil
	case errors.Is(err, git.ErrNoCheckout):
		return board.Place{}, board.Refuse(board.Invalid, "%s is %s; name a directory in a clone or a worktree of it", dir, err)
	case err != nil:
		return board.Place{}, cmp.Or(ctx.Err(), board.Refuse(board.Invalid, "%s", err))
	}
	return board.Place{Dir: layout.Dir, Repo: layout.Top, Git: layout.Common}, nil
}

// withBase gives a place a base, or else the branch that is checked out. As for git, a local
// branch goes before a remote's of the same name. A remote's need not have been fetched yet.
func withBase(ctx context.Context, place board.Place, base string, env []string) (board.Place, error) {
	repo := git.Repo{Dir: place.Dir, Env: env}
	current := repo.Branch(ctx)
	place.Base = cmp.Or(base, current)
	switch tip, err := repo.Tip(ctx, place.Base); {
	case err != nil:
		return board.Place{}, err
	case place.Base == "":
		return board.Place{}, board.Refuse(board.Invalid, "%s has a detached HEAD; check out a branch, or name one with --base", place.Repo)
	case tip != "":
		return place, nil
	case place.Base == current:
		return board.Place{}, board.Refuse(board.Invalid, "%s has no commits yet on %s; make a first commit to branch from", place.Repo, current)
	}
	var err error
	if place.Remote, place.Base, err = repo.Tracking(ctx, base); place.Remote == "" {
		return board.Place{}, cmp.Or(err, board.Refuse(board.Invalid, "%s has no local branch %q, and that is no remote's branch; create it, or name another with --base", place.Repo, base))
	}
	return place, nil
}
