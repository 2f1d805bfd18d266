package workspace

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"muster/board"
	"muster/coordinator/git"
)

// CheckMoves refuses to send rows to a path that does not have their repository. An archived
// row's repository may have been deleted long ago, so it counts only if no other is found.
func CheckMoves(moves []board.Relocation) error {
	var ofArchived error
	found := false
	for _, move := range moves {
		if !move.Place.Isolated() {
			found = found || !move.Archived
			continue
		}
		switch err := checkMove(move); {
		case err == nil:
			found = true
		case move.Archived:
			ofArchived = cmp.Or(ofArchived, err)
		default:
			return err
		}
	}
	if found {
		return nil
	}
	return ofArchived
}

func checkMove(move board.Relocation) error {
	place := move.Place
	if !exists(place.Git) {
		return board.Refuse(board.Invalid, "the repository of %s is not at %s, so nothing was changed", move.Row, topOf(place))
	}
	if exists(filepath.Join(place.Worktree, ".git")) && git.Dir(place.Git).Of(place.Worktree) == "" {
		return board.Refuse(board.Invalid, "%s is another repository, which does not have the worktree of %s, so nothing was changed", topOf(place), move.Row)
	}
	return nil
}

// Relink makes git work again in the worktrees of rows whose repository has been moved.
func Relink(moves []board.Relocation) (err error) {
	for _, move := range moves {
		if !move.Place.Isolated() {
			continue
		}
		folder := filepath.Dir(move.Place.Worktree)
		entries, _ := os.ReadDir(folder) // it may have been removed, or not yet made
		for _, entry := range entries {
			path := filepath.Join(folder, entry.Name())
			if own := git.Dir(move.Place.Git).Of(path); own != "" {
				err = errors.Join(err, mendLink(own, path))
			}
		}
	}
	if err != nil {
		return fmt.Errorf("the move is recorded, but a worktree still points to the old path; run `git worktree repair` in the repository: %w", err)
	}
	return nil
}
