package workspace

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"muster/board"
	"muster/coordinator/git"
	"muster/internal/home"
)

// checkout is the worktree in which a repository's checks run, and merges are tried. No
// agent works there, and nothing in it is anyone's work. It is used again and
// again, for as long as an item or a view of that repository may need it.
type checkout struct {
	*worktree
	worker *worker
}

// checksDir holds a repository's checkout, who uses it, and the results on its bases.
func (w *worker) checksDir(place board.Place) string {
	return filepath.Join(w.home.Checks(), fmt.Sprintf("%.8x", sha256.Sum256([]byte(place.Git))))
}

func (w *worker) checkoutPath(place board.Place) string {
	return filepath.Join(w.checksDir(place), "checkout")
}

func (w *worker) usersDir(place board.Place) string {
	return filepath.Join(w.checksDir(place), "users")
}

// claimCheckout notes that the job's owner may need the checkout. The repository must be held.
func (w *worker) claimCheckout(place board.Place) error {
	return os.MkdirAll(filepath.Join(w.usersDir(place), w.owner), home.DirMode)
}

// releaseCheckout undoes that, and removes the checkout after its last user.
func (w *worker) releaseCheckout(ctx context.Context, place board.Place) error {
	unused := func() bool {
		users, _ := os.ReadDir(w.usersDir(place)) // there may never have been one
		return len(users) == 0
	}
	if err := os.RemoveAll(filepath.Join(w.usersDir(place), w.owner)); err != nil || !unused() {
		return err
	}
	return w.checks.hold(ctx, repositoryOf(place), func() error {
		return w.exclusively(ctx, place, func(r repository) error {
			if !unused() {
				return nil
			}
			return w.removeCheckouts(r)
		})
	})
}

// removeCheckouts also removes the one that a repository had before it was moved.
func (w *worker) removeCheckouts(r repository) (err error) {
	paths := []string{w.checkoutPath(r.place)}
	checks, _ := filepath.EvalSymlinks(w.home.Checks()) // there may be none
	for _, own := range r.shared().Linked() {
		if path := own.Worktree(); filepath.Dir(filepath.Dir(path)) == checks {
			paths = append(paths, path)
		}
	}
	for _, path := range paths {
		err = errors.Join(err, r.scrap(path), removeAll(filepath.Dir(path)))
	}
	return err
}

// inCheckout runs f once the checkout is free, with a workspace's directory and repo config.
func (w *worker) inCheckout(ctx context.Context, of board.Workspace, f func(*checkout) error) error {
	ws := board.Workspace{Place: of.Place, Path: w.checkoutPath(of.Place), RepoConfig: of.RepoConfig}
	ws.Dir = filepath.Join(ws.Path, relativeDir(of))
	return w.checks.hold(ctx, repositoryOf(of.Place), func() error {
		c := &checkout{worktree: &worktree{Workspace: ws}, worker: w}
		if err := c.open(ctx, false); err != nil {
			return err
		}
		return f(c)
	})
}

// relativeDir is where a workspace's commands run, from its top.
func relativeDir(ws board.Workspace) string {
	dir, _ := filepath.Rel(ws.Path, ws.Dir) // both are absolute
	return dir
}

// open finds the checkout, or makes it without any files.
func (c *checkout) open(ctx context.Context, afresh bool) error {
	return c.worker.exclusively(ctx, c.Place, func(r repository) (err error) {
		own := r.shared().Of(c.Path)
		if afresh || own == "" || !exists(string(notesIn(own))) || !isDir(c.Path) {
			if own, err = r.addDisposable(ctx, c.Workspace); err != nil {
				return err
			}
		}
		c.worktree = c.worker.worktree(c.Workspace, own)
		c.private, c.git = true, c.git.Private(c.notes.index("."))
		return c.worker.claimCheckout(c.Place)
	})
}

// relink undoes whatever a command has done to the link to the git directory.
func (c *checkout) relink() error {
	if err := os.RemoveAll(filepath.Join(c.Path, ".git")); err != nil {
		return err
	}
	return linkTo(c.own, c.Path)
}

// mending takes a step and, if that fails, takes it again in a new checkout: a command
// may have left anything, such as a lock or a folder that cannot be read.
func (c *checkout) mending(ctx context.Context, step func() error) error {
	if err := step(); err == nil || ctx.Err() != nil {
		return err
	}
	if err := c.open(ctx, true); err != nil {
		return err
	}
	return step()
}

// restore makes the tracked files, in submodules too, those of a commit.
func (c *checkout) restore(ctx context.Context, commit string) (unplaced, error) {
	if err := c.relink(); err != nil {
		return nil, err
	}
	if err := c.git.Restore(ctx, commit); err != nil {
		return nil, err
	}
	failed := unplaced{}
	return failed, c.eachSubmodule(ctx, part{Repo: c.git}, func(parent, own part, s git.Submodule) error {
		place := func() error {
			if err := c.obtain(ctx, parent, own, s); err != nil || !isRepository(own.Dir) {
				return err
			}
			return own.Restore(ctx, s.Commit)
		}
		empty := func() error { return errors.Join(removeAll(own.Dir), os.Mkdir(own.Dir, home.DirMode)) }
		if isRepository(own.Dir) && place() == nil {
			return nil
		}
		if err := errors.Join(empty(), place()); err != nil {
			return errors.Join(err, empty())
		}
		return nil
	}, failed)
}
