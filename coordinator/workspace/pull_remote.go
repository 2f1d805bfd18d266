package workspace

import (
	"context"
	"errors"
	"strings"

	"muster/board"
)

// published returns the branch's commit on the remote that it is pushed to, or "".
func (r repository) published(ctx context.Context) (string, error) {
	remote, err := r.pushRemote(ctx)
	if err != nil {
		return "", err
	}
	return r.Published(ctx, remote, r.place.Branch)
}

// setBack reports whether the remote's branch has lost some of what it was known to have, as by a reset or
// an amendment. A mere rebase loses nothing.
func (r repository) setBack(ctx context.Context, known, published string) bool {
	if known == "" || published == "" || published == known {
		return false
	}
	if tip, _ := r.Tip(ctx, r.place.Branch); tip == published { // the same was done here, so nothing would come back
		return false
	}
	kept, _ := r.absorbed(ctx, published, known) // in doubt, the person is asked
	return !kept
}

// refuseSetBack is a result and no error, so that the item can ask about that commit.
func (r repository) refuseSetBack(known, published string) board.JobResult {
	fault := "nothing was pushed: somebody has taken commits off the remote's " + r.place.Branch
	return board.JobResult{Fault: fault, Refused: board.Busy, SetBack: published, Other: known}
}

func takenKey(branch string) string { return section(branch) + ".musterTaken" }

// noteTaken comes before the merge of somebody else's commit, whose result a crash may keep from the item.
func (w *worker) noteTaken(ctx context.Context, place board.Place, commit string) error {
	return w.exclusively(ctx, place, func(r repository) error { return r.Set(ctx, takenKey(place.Branch), commit) })
}

// known is the task's, unless an earlier try has taken in a later commit.
func (r repository) known(ctx context.Context, task board.CatchUp) string {
	taken, _ := r.Setting(ctx, takenKey(r.place.Branch)) // the fetch has just read the same file
	if taken != "" && r.has(ctx, "refs/heads/"+r.place.Branch, taken) && !r.has(ctx, task.Head, taken) {
		return taken
	}
	return task.Known
}

// upstream is the place with the base that its pull request has. For a local base, that is the
// branch that it follows, or else the remote's of its own name.
func (r repository) upstream(ctx context.Context) board.Place {
	place := r.place
	if place.Remote != "" {
		return place
	}
	branch := place.Base
	if place.Remote, _ = r.Setting(ctx, section(place.Base)+".remote"); place.Remote == "" || place.Remote == "." {
		place.Remote, _ = r.pushRemote(ctx) // with none, nothing has been pushed
	} else {
		branch = r.followed(ctx, place.Remote)
	}
	place.Base = place.Remote + "/" + branch
	return place
}

// followed returns the remote's name for a local base. A branch that was begun from origin/main follows that, even once its
// commits are pushed under its own name. Then that name counts, for a request into main would take those commits along.
func (r repository) followed(ctx context.Context, remote string) string {
	own := r.place.Base
	ref, _ := r.Setting(ctx, section(own)+".merge") // the same file has just been read
	name, isBranch := strings.CutPrefix(ref, "refs/heads/")
	if !isBranch || name == own {
		return own
	}
	there := "refs/remotes/" + remote + "/"
	if pushed, err := r.MergeBase(ctx, r.place.BaseRef(), there+own); err == nil && !r.has(ctx, there+name, pushed) {
		return own
	}
	return name
}

// upstreamTip returns that base's commit as it was last fetched, or "".
func (r repository) upstreamTip(ctx context.Context) string {
	tip, _ := r.RefTip(ctx, r.upstream(ctx).BaseRef())
	return tip
}

func (w *worker) fetchUpstream(ctx context.Context, r repository) error {
	if fetched := w.fetchBase(ctx, r.upstream(ctx)); fetched.Failure != "" {
		return errors.New(fetched.Failure)
	}
	return nil
}
