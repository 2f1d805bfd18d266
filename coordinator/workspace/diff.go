package workspace

import (
	"context"
	"errors"
	"path/filepath"
	"slices"
	"strings"

	"muster/board"
	"muster/coordinator/git"
)

// MaxDiffBytes bounds what [Changes.Diff] returns.
const MaxDiffBytes = 2 << 20

// Changes are a row's, from one commit to another or else to a worktree's files.
type Changes struct {
	repo     git.Repo
	from, to string
	own      git.Dir
	// notWork picks the untracked files that are left out.
	notWork func(string) bool
}

// Diff returns them as a unified diff.
func (c Changes) Diff(ctx context.Context) (string, error) {
	if c.to != "" {
		return c.repo.Diff(ctx, c.from, c.to, MaxDiffBytes)
	}
	return c.repo.DiffFiles(ctx, c.own, c.from, c.notWork, MaxDiffBytes)
}

func (c Changes) edits(ctx context.Context, store bool) ([]git.Edit, error) {
	if c.to != "" {
		return c.repo.Edits(ctx, c.from, c.to)
	}
	return c.repo.EditsOfFiles(ctx, c.own, c.from, c.notWork, store)
}

// changesOfFiles returns all that has changed in the worktree around
// dir since it left the place's base, or else since its last commit. Files that
// are not committed or not tracked count too. If the worktree is gone, it
// returns the changes of the place's branch.
func changesOfFiles(ctx context.Context, place board.Place, dir string, env []string) (c Changes, err error) {
	repo := git.Repo{Dir: dir, Env: env}
	if !place.Isolated() {
		return c, board.Refuse(board.Invalid, "%s is not in a git repository, so there is no diff", place.Dir)
	}
	if place.Git != "" { // otherwise it is the person's own checkout, which has just been found
		if err := checkInPlace(place); err != nil {
			return c, err
		}
	}
	if !exists(dir) || dir == place.Worktree && !exists(filepath.Join(dir, ".git")) {
		return newRepository(repo, place).changesOfBranch(ctx)
	}
	layout, err := repo.Layout(ctx)
	if err != nil {
		return c, err
	}
	own := git.Dir(layout.Own)
	repo = repo.At(layout.Top)
	notWork, err := notesIn(own).notWork()
	if err != nil {
		return c, err
	}
	if place.Base == "" {
		from, err := repo.HeadOrEmpty(ctx)
		return Changes{repo: repo, from: from, own: own, notWork: notWork}, err
	}
	sides := []string{"HEAD"}
	if theirs := own.Merging(); theirs != "" { // its changes are in the files already
		sides = append(sides, theirs)
	}
	work, err := repository{repo, place}.ownWork(ctx, sides...)
	if err != nil {
		return c, err
	}
	return Changes{repo: repo.Exact(), from: work.start, own: own, notWork: notWork}, nil
}

// ChangesOfItem returns an item's changes or, after its merge, what that brought in.
func ChangesOfItem(ctx context.Context, it *board.Item, env []string) (c Changes, err error) {
	if m := it.Merging; m.Step == board.MergeLanded && it.Place.Isolated() {
		if err := checkInPlace(it.Place); err != nil {
			return c, err
		}
		r := newRepository(git.Repo{Env: env}, it.Place)
		from, err := r.MergeBase(ctx, m.Base, m.Commit) // the base may have had the commit, and more
		if err != nil {
			return c, err
		}
		return Changes{repo: r.Repo, from: from, to: m.Commit}, nil
	}
	return changesOfFiles(ctx, it.Place, it.Place.Worktree, env)
}

func (r repository) changesOfBranch(ctx context.Context) (c Changes, err error) {
	tip, owned, err := r.branch(ctx, r.place.Branch, r.place.Worktree)
	if err != nil {
		return c, err
	}
	if tip == "" || !owned {
		return c, board.Refuse(board.NotFound, "there is no worktree or branch to show: work has not begun, or they have been removed")
	}
	work, err := r.ownWork(ctx, tip)
	if err != nil {
		return c, err
	}
	return Changes{repo: r.Repo, from: work.start, to: tip}, nil
}

// ChangesOfView returns a view's changes, given [board.State.PlaceOf] it: in a
// worktree of muster's, those against the base, and elsewhere what is uncommitted.
func ChangesOfView(ctx context.Context, place board.Place, dir string, env []string) (c Changes, err error) {
	if place.Isolated() {
		return changesOfFiles(ctx, place, dir, env)
	}
	layout, err := git.Repo{Dir: dir, Env: env}.Layout(ctx)
	if err != nil && !errors.Is(err, git.ErrNoRepository) {
		return c, err
	}
	return changesOfFiles(ctx, board.Place{Dir: dir, Repo: layout.Top}, dir, env)
}

// Pager returns the program that git is set to show a directory's diffs with, or "".
func Pager(ctx context.Context, dir string, env []string) string {
	switches := strings.Fields("true false yes no on off 0 1")
	for _, key := range []string{"pager.diff", "core.pager"} {
		value, _ := git.Repo{Dir: dir, Env: env}.Setting(ctx, key) // then the next choice holds
		if value != "" && !slices.Contains(switches, strings.ToLower(value)) {
			return value
		}
	}
	return ""
}
