package workspace

import (
	"context"
	"fmt"
	"os"

	"muster/board"
	"muster/coordinator/git"
	"muster/internal/home"
)

// worktree is a workspace that exists.
type worktree struct {
	board.Workspace
	shell shell
	git   git.Repo
	own   git.Dir
	notes notes
	// keptDir is where its files are set aside.
	keptDir string
	// private is set if git goes by indexes of muster's own.
	private bool
}

func (w *worker) worktree(ws board.Workspace, own git.Dir) *worktree {
	return &worktree{Workspace: ws, shell: w.shell.in(ws), git: w.git.At(ws.Path).Exact(), own: own, notes: notesIn(own), keptDir: w.keptDir()}
}

// open returns a workspace's worktree, with all put right that an earlier job
// left when it was cut off.
func (w *worker) open(ctx context.Context, ws board.Workspace) (*worktree, error) {
	var own git.Dir
	err := w.exclusively(ctx, ws.Place, func(r repository) (err error) {
		if own, err = r.ensure(ctx, ws); err != nil || ws.Branch == "" || w.owner == "" {
			return err
		}
		return w.claimCheckout(ws.Place)
	})
	if err != nil {
		return nil, err
	}
	t := w.worktree(ws, own)
	if err := awaitUnlocked(ctx, own, git.Dir(ws.Place.Git), ws.Branch); err != nil {
		return nil, err
	}
	for _, step := range []func(context.Context) error{t.recordUnignored, t.undoCutMerge, t.returnToBranch, t.followSubmodules} {
		if err := step(ctx); err != nil {
			return nil, err
		}
	}
	return t, os.MkdirAll(ws.Dir, home.DirMode) // git has no empty directories
}

// discard throws a throwaway worktree away.
func (w *worker) discard(ctx context.Context, ws board.Workspace) error {
	return w.exclusively(ctx, ws.Place, func(r repository) error { return r.scrap(ws.Path) })
}

// returnToBranch follows an agent that has switched to a branch of its own, or
// to none, provided that this loses no commit.
func (t *worktree) returnToBranch(ctx context.Context) error {
	if operation, _ := t.own.Operation(); operation != "" {
		return fmt.Errorf("%s is in the middle of a %s; finish or abort it", t.Path, operation)
	}
	if t.git.Branch(ctx) == t.Branch {
		return nil
	}
	head, err := t.git.Head(ctx)
	if err != nil {
		return err
	}
	tip, owned, err := repository{t.git, t.Place}.branch(ctx, t.Branch, t.Path)
	if err != nil {
		return err
	}
	astray := fmt.Errorf("%s is no longer on its branch %q; switch it back", t.Path, t.Branch)
	if !owned || tip == "" {
		return astray
	}
	ahead, err := t.git.Contains(ctx, head, tip)
	if err != nil {
		return err
	}
	if elsewhere, err := t.git.Checkouts(ctx, t.Branch); err != nil || !ahead || len(elsewhere) > 0 {
		return astray
	}
	if err := t.git.MoveBranch(ctx, t.Branch, tip, head, "muster: followed the worktree"); err != nil {
		return err
	}
	return t.git.Attach(ctx, t.Branch)
}

// position yields the worktree's Commit and Tree.
func (t *worktree) position(ctx context.Context) (result board.JobResult, err error) {
	if result.Commit, err = t.git.Head(ctx); err != nil {
		return result, err
	}
	result.Tree, err = t.git.Tree(ctx, result.Commit)
	return result, err
}
