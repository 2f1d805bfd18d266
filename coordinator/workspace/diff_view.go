package workspace

import (
	"context"
	"errors"

	"muster/board"
	"muster/coordinator/git"
)

// DiffOfView returns a view's changes, given [board.State.PlaceOf] it: in a
// worktree of muster's, those against the base, and elsewhere what is uncommitted.
func DiffOfView(ctx context.Context, place board.Place, dir string, env []string) (string, error) {
	if place.Isolated() {
		return Diff(ctx, place, dir, env)
	}
	layout, err := git.Repo{Dir: dir, Env: env}.Layout(ctx)
	if err != nil && !errors.Is(err, git.ErrNoRepository) {
		return "", err
	}
	return Diff(ctx, board.Place{Dir: dir, Repo: layout.Top}, dir, env)
}
