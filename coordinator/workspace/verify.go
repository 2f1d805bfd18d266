package workspace

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"muster/board"
	"muster/coordinator/git"
	"muster/coordinator/inspect"
)

func (w *worker) verify(ctx context.Context, task board.Verify) (result board.JobResult, err error) {
	if !task.Place.Isolated() {
		err := w.checks.hold(ctx, repositoryOf(task.Place), func() (err error) {
			result.Checks, err = w.shell.in(task.Workspace).check(ctx, cmp.Or(task.Dir, task.Place.Dir), task.Checks)
			return err
		})
		return result, err
	}
	t, err := w.open(ctx, task.Workspace)
	if err != nil {
		return result, err
	}
	flaws, err := t.commitResolved(ctx, task.Message)
	if err != nil {
		return t.refused(ctx, err)
	}
	if result, err = w.follow(ctx, t, task.Restack); err != nil || result.Missing || result.Edited || len(result.Conflicts) > 0 {
		return result, err
	}
	r := repository{t.git, t.Place}
	work, err := r.beneath(ctx, task.Workspace, result.Commit)
	if err != nil {
		return result, err
	}
	more, err := w.flawsOf(ctx, t, work)
	if result.Flaws = slices.Concat(flaws, more); err != nil {
		return result, err
	}
	if task.Inspect {
		if err := r.inspect(ctx, task.Workspace, work, task.Checks, &result); err != nil {
			return result, err
		}
	}
	if result.Empty {
		result.Elsewhere = t.workElsewhere(ctx, work.base)
	}
	if len(result.Flaws)+len(result.Elsewhere) > 0 || len(task.Checks) == 0 {
		return result, nil
	}
	var patch string
	err = w.inCheckout(ctx, task.Workspace, func(c *checkout) (err error) {
		patch, err = c.check(ctx, result.Commit, work.base, task.Checks, &result)
		return err
	})
	if err != nil || result.Checks[len(result.Checks)-1].Passed() {
		return result, err
	}
	return result, w.prepareRevision(ctx, t, work, patch, &result)
}

// prepareRevision hands a check's changes to the writer, and finds out what may explain its failure.
func (w *worker) prepareRevision(ctx context.Context, t *worktree, work ownWork, patch string, result *board.JobResult) (err error) {
	if patch != "" {
		if err := t.git.Apply(ctx, patch); err != nil {
			return fmt.Errorf("%s, and %s has been changed there too: %w", result.Checks[len(result.Checks)-1].Summary(), t.Path, err)
		}
	}
	if result.OnBase != nil && !result.OnBase.Failed() && work.start != work.base && t.On == "" {
		if result.Other, err = w.offerBase(ctx, t.Place, work); err != nil {
			return err
		}
	}
	if result.Checks[len(result.Checks)-1].Failed() {
		result.LeftOut, err = t.leftOut(ctx)
	}
	return err
}

// inspect fills in a result's Empty and Warnings.
func (r repository) inspect(ctx context.Context, ws board.Workspace, work ownWork, checks []string, result *board.JobResult) error {
	files, added, removed, err := r.Size(ctx, work.start, work.head)
	result.Size = board.ChangeSize{Files: files, Added: added, Removed: removed}
	if result.Empty = files == 0; err != nil || result.Empty {
		return err
	}
	result.Warnings, err = inspect.Warnings(ctx, inspect.Change{
		Repo: r.Repo, From: work.start, To: work.head, Dir: relativeDir(ws),
		Checks: checks, Copy: ws.RepoConfig.Copy, History: ws.Landing != board.LandSquash,
	})
	return err
}

// flawsOf finds the pointers among a work's changes that would lead nowhere in a clone.
func (w *worker) flawsOf(ctx context.Context, t *worktree, work ownWork) (flaws []board.Flaw, err error) {
	written, err := t.git.Written(ctx, work.start, work.head)
	if err != nil {
		return nil, err
	}
	if flaws, err = t.redirected(ctx, work); err != nil {
		return nil, err
	}
	var moved []string
	for _, e := range written {
		if e.Mode == git.ModeSubmodule {
			moved = append(moved, e.Path)
		} else if e.Mode == git.ModeLink && w.leadsIntoHome(t, e.Path) {
			flaws = append(flaws, board.Flaw{Kind: board.FlawLink, Path: e.Path})
		}
	}
	if len(moved) == 0 {
		return flaws, nil
	}
	return flaws, w.inCheckout(ctx, t.Workspace, func(c *checkout) error {
		var failed unplaced
		if err := c.mending(ctx, func() (err error) { failed, err = c.restore(ctx, work.head); return err }); err != nil {
			return err
		}
		submodules, err := c.git.Submodules(ctx)
		for _, name := range moved {
			if !slices.ContainsFunc(submodules, func(s git.Submodule) bool { return s.Path == name }) {
				flaws = append(flaws, board.Flaw{Kind: board.FlawNested, Path: name})
			}
		}
		for _, name := range slices.Sorted(maps.Keys(failed)) {
			if within(moved)(name) {
				flaws = append(flaws, board.Flaw{Kind: board.FlawUnpushed, Path: name, Detail: failed[name].Error()})
			}
		}
		return err
	})
}

// leadsIntoHome reports whether a link works only because the worktree is where it is.
func (w *worker) leadsIntoHome(t *worktree, link string) bool {
	target, err := os.Readlink(filepath.Join(t.Path, link))
	if err != nil || !filepath.IsAbs(target) && filepath.IsLocal(path.Join(path.Dir(link), target)) {
		return false
	}
	top, _ := filepath.EvalSymlinks(w.home.Dir) // it exists
	if !filepath.IsAbs(target) {
		target, _ = filepath.EvalSymlinks(filepath.Join(t.Path, link)) // one that dangles may be meant for the person's checkout
	}
	return strings.HasPrefix(target, w.home.Dir+"/") || strings.HasPrefix(target, top+"/")
}

// leftOut lists what the writer has that its commit lacks. A cache or a repository is one entry.
func (t *worktree) leftOut(ctx context.Context) ([]string, error) {
	in, err := t.inventory(ctx)
	if err != nil {
		return nil, err
	}
	m, err := t.readMade()
	if err != nil {
		return nil, err
	}
	strays, err := in.strays(none)
	if err != nil {
		return nil, err
	}
	files, err := in.overlooked(ctx)
	var caches []string
	cacheOf := t.caches()
	for _, s := range strays {
		switch cache := cacheOf(s.path); {
		case m.has(s) || strings.Contains("/"+s.path, "/.git/"):
		case cache == s.path && s.stamp == folder:
			caches = append(caches, cache+"/")
		case path.Base(s.path) == ".git":
			files = append(files, path.Dir(s.path)+"/ (a repository of its own)")
		case s.stamp != folder && (cache == "" || m.edited(s)):
			files = append(files, s.path)
		}
	}
	files = append(files, caches...)
	return files[:min(len(files), board.MaxLeftOut)], err
}

// workElsewhere lists the worktrees that others have made since this one, and that hold work.
func (t *worktree) workElsewhere(ctx context.Context, base string) (paths []string) {
	for _, own := range git.Dir(t.Place.Git).Linked() {
		if exists(string(notesIn(own))) || own.Made().Before(t.own.Made()) || !isRepository(own.Worktree()) {
			continue
		}
		other := t.git.At(own.Worktree())
		changes, err := other.Changes(ctx)
		merged, err2 := other.Contains(ctx, base, "HEAD")
		if errors.Join(err, err2) == nil && (len(changes) > 0 || !merged) {
			paths = append(paths, other.Dir)
		}
	}
	return paths
}
