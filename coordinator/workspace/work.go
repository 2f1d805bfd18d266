package workspace

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"muster/board"
	"muster/coordinator/git"
)

// uncommitted lists the changes in some parts of the worktree that are someone's work.
func (t *worktree) uncommitted(ctx context.Context, parts []part) ([]git.Change, error) {
	notWork, err := t.notes.notWork()
	if err != nil {
		return nil, err
	}
	changes, err := t.changes(ctx, parts)
	return slices.DeleteFunc(changes, func(c git.Change) bool { return c.Untracked && notWork(c.Path) }), err
}

// stageWork stages the work, and reports whether there is any. It returns what no commit can hold.
func (t *worktree) stageWork(ctx context.Context) (staged bool, flaws []board.Flaw, err error) {
	parts, err := t.parts(ctx)
	if err != nil {
		return false, nil, err
	}
	if err := t.dropFalseSubmodules(ctx); err != nil {
		return false, nil, err
	}
	for _, submodule := range parts[1:] {
		if changes, err := t.uncommitted(ctx, []part{submodule}); err != nil {
			return false, nil, err
		} else if len(changes) > 0 {
			flaws = append(flaws, board.Flaw{Kind: board.FlawEdited, Path: strings.TrimSuffix(submodule.prefix, "/")})
		}
	}
	changes, err := t.uncommitted(ctx, parts[:1])
	if err != nil || len(changes) == 0 {
		return false, flaws, err
	}
	var fresh, added []string
	for _, c := range changes {
		switch nested, isRepository := strings.CutSuffix(c.Path, "/"); {
		case isRepository:
			flaws = append(flaws, board.Flaw{Kind: board.FlawNested, Path: nested})
		case c.Untracked && strings.Contains("/"+c.Path, "/.") && isPlaceholder(filepath.Join(t.Path, c.Path)):
			os.Remove(filepath.Join(t.Path, c.Path))
		case c.Untracked:
			fresh = append(fresh, c.Path)
		case c.Added:
			added = append(added, c.Path)
		}
	}
	if err := t.git.StageTracked(ctx); err != nil {
		return false, nil, err
	}
	if err := t.git.Track(ctx, fresh); err != nil {
		return false, nil, err
	}
	if err := t.unstageMade(ctx, added); err != nil {
		return false, nil, err
	}
	paths, err := t.git.Staged(ctx)
	return len(paths) > 0, flaws, err
}

// dropFalseSubmodules takes out of the index the pointer that git adds for any repository
// that it finds. That holds none of the folder's files, and hides them for good.
func (t *worktree) dropFalseSubmodules(ctx context.Context) error {
	pointers, _ := t.git.PointersSince(ctx, t.Place.BaseRef()) // work is committed even if its base has gone
	if len(pointers) == 0 {
		return nil
	}
	submodules, err := t.git.Submodules(ctx)
	if err != nil || t.own.Merging() != "" {
		return err
	}
	return t.git.Untrack(ctx, slices.DeleteFunc(pointers, func(name string) bool {
		files, _ := os.ReadDir(filepath.Join(t.Path, name)) // an empty one hides nothing
		return len(files) == 0 || slices.ContainsFunc(submodules, func(s git.Submodule) bool { return s.Path == name })
	}))
}

// unstageMade undoes an agent's "git add" of what muster made, unless the agent has edited that too.
func (t *worktree) unstageMade(ctx context.Context, added []string) error {
	if len(added) == 0 || t.own.Merging() != "" { // what the other side adds is its work
		return nil
	}
	notWork, err := t.notes.notWork()
	if err != nil {
		return err
	}
	m, err := t.readMade()
	if err != nil {
		return err
	}
	return t.git.Untrack(ctx, slices.DeleteFunc(added, func(name string) bool { return !notWork(name) || m.edited(t.strayAt(name)) }))
}
