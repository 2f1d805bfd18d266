package workspace

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"muster/board"
	"muster/coordinator/git"
)

// Limits on the search for a squash or rebase. Past them, a branch is kept.
const (
	maxSquashCandidates = 50
	maxSquashPaths      = 100
)

func (w *worker) tidy(ctx context.Context, task board.Tidy) board.JobResult {
	// The item's own branch goes last, because it vouches for those merged into it.
	var first, last []board.Workspace
	for _, ws := range task.Workspaces {
		switch {
		case !ws.Place.Isolated():
		case ws.Branch == ws.Place.Branch:
			last = append(last, ws)
		default:
			first = append(first, ws)
		}
	}
	var kept []string
	for _, ws := range append(first, last...) {
		err := w.exclusively(ctx, ws.Place, func(r repository) error { return w.remove(ctx, r, ws) })
		if err != nil {
			kept = append(kept, fmt.Sprintf("Kept %s: %s.", remains(ws), strings.TrimSuffix(board.Plain(err.Error()), ".")))
		}
	}
	for _, ws := range last {
		if err := newRepository(w.git, ws.Place).DeleteRef(ctx, task.Ref); err != nil {
			slog.Warn("cannot remove the copy of a view's changes", "error", err)
		}
		if err := w.releaseCheckout(ctx, ws.Place); err != nil {
			slog.Warn("cannot remove the checks' checkout", "error", err)
		}
		_ = syscall.Rmdir(filepath.Dir(ws.Path)) // unless something was kept
	}
	return board.JobResult{Kept: strings.Join(kept, " "), SetAside: describeSetAside(w.keptDir())}
}

func remains(ws board.Workspace) string {
	switch {
	case ws.Branch == "":
		return "the worktree " + ws.Path
	case exists(ws.Path):
		return "the worktree " + ws.Path + " and the branch " + ws.Branch
	}
	return "the branch " + ws.Branch + " in " + ws.Place.Repo
}

// remove removes a workspace, or says why it must stay.
func (w *worker) remove(ctx context.Context, r repository, ws board.Workspace) error {
	if ws.Branch == "" {
		return r.scrap(ws.Path)
	}
	if err := checkInPlace(ws.Place); err != nil {
		return err
	}
	// Earlier releases staged merges in a worktree of that name.
	if err := errors.Join(r.scrap(removing(ws.Path)), r.scrap(filepath.Join(filepath.Dir(ws.Path), "merge"))); err != nil {
		return err
	}
	own, err := r.existing(ctx, ws.Path)
	if err != nil {
		return err
	}
	tip, owned, err := r.branch(ctx, ws.Branch, ws.Path)
	if err != nil {
		return err
	}
	var unmerged error
	if owned && tip != "" {
		unmerged = r.checkMerged(ctx, tip)
	}
	if own != "" {
		t := w.worktree(ws, own)
		_ = t.followSubmodules(ctx) // one that stays behind counts as a change
		in, err := t.inventory(ctx)
		if err != nil {
			return err
		}
		if err := cmp.Or(t.checkDispensable(ctx, in, tip), unmerged); err != nil {
			return err
		}
		if err := t.remove(r, in); err != nil {
			return err
		}
	}
	if !owned || unmerged != nil {
		return unmerged
	}
	return r.release(ctx, ws.Branch, tip)
}

// checkDispensable says what keeps the worktree in place, if anything does.
func (t *worktree) checkDispensable(ctx context.Context, in *inventory, tip string) error {
	if operation, _ := t.own.Operation(); operation != "" {
		return fmt.Errorf("a %s is under way there", operation)
	}
	if lock := heldLock(t.own, git.Dir(t.Place.Git), t.Branch); lock != "" || exists(filepath.Join(string(t.own), "locked")) {
		return errors.New(strings.TrimSpace("it is locked " + lock))
	}
	for _, other := range git.Dir(t.Place.Git).Linked() {
		if path := other.Worktree(); strings.HasPrefix(path, t.own.Worktree()+"/") && exists(path) {
			return fmt.Errorf("the worktree %s is inside it", path)
		}
	}
	if err := t.checkCommitted(ctx, in); err != nil {
		return err
	}
	head, err := t.git.Head(ctx)
	if err != nil || head == tip && t.git.Branch(ctx) == t.Branch {
		return err
	}
	return repository{t.git, t.Place}.checkMerged(ctx, head)
}

// checkCommitted says what work is in no commit, or in none that exists elsewhere.
func (t *worktree) checkCommitted(ctx context.Context, in *inventory) error {
	if err := t.recordUnignored(ctx); err != nil {
		return err
	}
	changes, err := t.uncommitted(ctx, in.parts)
	if err != nil {
		return err
	}
	files, err := in.overlooked(ctx)
	if err != nil {
		return err
	}
	for _, change := range changes {
		files = append(files, change.Path)
	}
	if len(files) > 0 {
		return fmt.Errorf("there are uncommitted changes (%s)", board.NameFiles(files))
	}
	return t.checkPushed(ctx, in.parts[1:])
}

// removing is where a worktree is moved to be deleted, so that a cut leaves it whole or gone.
func removing(path string) string { return path + ".removing" }

// remove sets aside what cannot be made again, and deletes the rest.
func (t *worktree) remove(r repository, in *inventory) error {
	names, err := t.irreplaceable(in)
	if err != nil {
		return err
	}
	if err := t.setAside(names); err != nil {
		return err
	}
	if err := disposable(removing(t.Path)).write(); err != nil {
		return err
	}
	if err := os.Rename(t.Path, removing(t.Path)); err != nil {
		return err
	}
	return errors.Join(os.RemoveAll(string(t.own)), r.scrap(removing(t.Path)))
}

// release deletes a branch of muster's, which may be gone already, and the record of it.
func (r repository) release(ctx context.Context, branch, tip string) error {
	if tip != "" {
		checkouts, err := r.Checkouts(ctx, branch)
		if len(checkouts) > 0 || r.shared().OperationOn(branch) != "" {
			return errors.New("it is in use in another checkout")
		}
		if err != nil {
			return err
		}
		if err := r.DeleteBranch(ctx, branch, tip); err != nil {
			return err
		}
	}
	return r.RemoveSection(ctx, section(branch))
}

// checkMerged says so if the base lacks a commit's work. That may also have
// reached it as a part of the item's branch.
func (r repository) checkMerged(ctx context.Context, commit string) error {
	work, err := r.ownWork(ctx, commit)
	if err != nil || work.start == commit {
		return err
	}
	if merged, err := r.absorbed(ctx, work.base, commit); merged || err != nil {
		return err
	}
	if item, _, _ := r.branch(ctx, r.place.Branch, r.place.Worktree); item != "" && item != commit { // any doubt keeps it
		if part, _ := r.Contains(ctx, item, commit); part {
			return r.checkMerged(ctx, item)
		}
	}
	return fmt.Errorf("there are commits that are not in %s", r.place.Base)
}

// absorbed reports whether the base has a commit, or at some point had all of
// its changes, as it does after a squash or a rebase.
func (r repository) absorbed(ctx context.Context, base, commit string) (bool, error) {
	fork, err := r.MergeBase(ctx, base, commit)
	if err != nil || fork == commit {
		return err == nil, err
	}
	changed, err := r.Differing(ctx, fork, commit)
	if err != nil || len(changed) == 0 {
		return false, err
	}
	candidates, err := r.Touching(ctx, commit, base, changed[:min(len(changed), maxSquashPaths)], maxSquashCandidates)
	if err != nil {
		return false, err
	}
	for _, candidate := range append([]string{base}, candidates...) {
		if has, err := hasChanges(ctx, r.Repo, candidate, commit, changed); has || err != nil {
			return has, err
		}
	}
	return false, nil
}

// hasChanges reports whether merging a commit, which changed some paths, would add nothing to another.
func hasChanges(ctx context.Context, repo git.Repo, other, commit string, changed []string) (bool, error) {
	differing, err := repo.Differing(ctx, other, commit)
	if err != nil {
		return false, err
	}
	if !slices.ContainsFunc(differing, within(changed)) {
		return true, nil
	}
	tree, err := repo.Tree(ctx, other)
	return err == nil && repo.MergedTree(ctx, other, commit) == tree, err
}
