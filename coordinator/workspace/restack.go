package workspace

import (
	"cmp"
	"context"
	"strings"

	"muster/board"
)

// followSubject begins the subject of each commit by which a branch follows the work that it builds on.
const followSubject = "Follow the work on "

// beneath is [repository.ownWork] with, as its base, the commit that the workspace is to stand on.
func (r repository) beneath(ctx context.Context, ws board.Workspace, head string) (ownWork, error) {
	work, err := r.ownWork(ctx, head)
	work.base = cmp.Or(ws.On, work.base)
	return work, err
}

// follow does a verify's [board.Restack], in a worktree that has nothing uncommitted.
func (w *worker) follow(ctx context.Context, t *worktree, task board.Restack) (result board.JobResult, err error) {
	if task.Name != "" {
		if result, err = w.moveOnto(ctx, t, task); err != nil {
			return result, err
		}
	}
	now, err := t.position(ctx)
	result.Commit, result.Tree = now.Commit, now.Tree
	if err == nil && task.Accepted != "" {
		result.Edited, err = t.editedSince(ctx, task.Accepted, now.Commit)
	}
	return result, err
}

// moveOnto swaps what is under the branch's own changes for what is to be there. It does so by
// a merge, so that every earlier commit stays in the branch's history.
func (w *worker) moveOnto(ctx context.Context, t *worktree, task board.Restack) (result board.JobResult, err error) {
	head, err := t.git.Head(ctx)
	if err != nil {
		return result, err
	}
	r := repository{t.git, t.Place}
	work, err := r.beneath(ctx, t.Workspace, head)
	if err != nil {
		return result, err
	}
	if task.Needs != "" {
		if has, _ := r.absorbed(ctx, work.base, task.Needs); !has { // in doubt, the person is asked
			return board.JobResult{Missing: true}, ctx.Err()
		}
	}
	differing, err := r.Differing(ctx, work.start, work.base)
	if err != nil || len(differing) == 0 && r.has(ctx, work.start, work.base) {
		return result, err
	}
	message := followSubject + task.Name + "\n"
	bridge, err := r.bridgeAs(ctx, work, message)
	if err != nil {
		return result, err
	}
	// The bridge is the start, and not its footing: the history may have had that already, under other files.
	if err := w.addStart(ctx, t.Place, start{commit: bridge}); err != nil {
		return result, err
	}
	c, err := t.merge(ctx, bridge, message, abort)
	if len(c.files) > 0 {
		result.Conflicts, result.Other = c.files, bridge
	}
	return result, err
}

// editedSince reports whether anything but following has led from one commit to a later one.
func (t *worktree) editedSince(ctx context.Context, accepted, commit string) (bool, error) {
	for commit != accepted {
		parent, subject, err := t.git.FirstParent(ctx, commit)
		if err != nil || !strings.HasPrefix(subject, followSubject) {
			return true, err
		}
		commit = parent
	}
	return false, nil
}

// isFollowing reports whether a commit is one by which a branch has followed.
func (r repository) isFollowing(ctx context.Context, commit string) bool {
	_, subject, _ := r.FirstParent(ctx, commit) // one that cannot be read is not
	return strings.HasPrefix(subject, followSubject)
}
