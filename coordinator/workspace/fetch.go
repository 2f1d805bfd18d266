package workspace

import (
	"context"
	"time"

	"muster/board"
	"muster/coordinator/git"
)

// remoteBase is one remote-tracking branch of one repository.
type remoteBase struct{ git, ref string }

// lastFetch is the latest of a [remoteBase].
type lastFetch struct {
	board.Fetched
	began time.Time
}

// fetchBase brings a remote base up to date, and does nothing for any other. A failure is no error:
// the work goes on from what there is. Jobs that wait for one another share a fetch, and its failure.
func (w *worker) fetchBase(ctx context.Context, place board.Place) board.Fetched {
	if place.Remote == "" {
		return board.Fetched{}
	}
	key, asked := remoteBase{place.Git, place.BaseRef()}, time.Now()
	var last lastFetch
	_ = w.fetching.hold(ctx, key, func() error { // a job that is cancelled yields nothing
		if stored, ok := w.fetched.Load(key); ok {
			last = stored.(lastFetch)
		}
		if last.began.After(asked) || last.Failure != "" && last.At.After(asked) {
			return nil
		}
		r := newRepository(w.git, place)
		last.began = time.Now()
		err := r.FetchBranch(ctx, place.Remote, place.BaseBranch())
		if last.At, last.Failure = time.Now(), ""; err == nil {
			last.AsOf = last.At
		} else {
			last.Failure = err.Error()
			if heard := r.LastHeard(ctx, r.shared(), key.ref); heard.After(last.AsOf) {
				last.AsOf = heard
			}
		}
		if ctx.Err() == nil {
			w.fetched.Store(key, last)
		}
		return nil
	})
	return last.Fetched
}

// fetchFor fetches before work starts, before it is judged, and before it is updated.
func (w *worker) fetchFor(ctx context.Context, task board.Task) (none board.Fetched) {
	switch task := task.(type) {
	case board.Prepare:
		if task.Place.Remote == "" || task.From != "" {
			return none
		}
		if tip, _ := newRepository(w.git, task.Place).Tip(ctx, task.Place.Branch); tip == "" { // the task meets any error again
			return w.fetchBase(ctx, task.Place)
		}
	case board.Verify:
		return w.fetchBase(ctx, task.Place)
	case board.TakeInBase:
		return w.fetchBase(ctx, task.Place)
	}
	return none
}

// EnsureBase fetches a remote base that the repository has never had, and refuses one that cannot be had.
func EnsureBase(ctx context.Context, place board.Place, env []string) error {
	if place.Remote == "" {
		return nil
	}
	r := newRepository(git.Repo{Env: env}, place)
	if tip, err := r.RefTip(ctx, place.BaseRef()); tip != "" || err != nil {
		return err
	}
	if err := r.FetchBranch(ctx, place.Remote, place.BaseBranch()); err != nil {
		return board.Refuse(board.Invalid, "%s has no branch %q, and cannot fetch it: %s", place.Repo, place.Base, board.Summarize(board.Redact(err.Error())))
	}
	return nil
}

// LagOf returns how far a local base is behind its upstream. It fetches nothing.
func LagOf(ctx context.Context, place board.Place, env []string) (none board.Lag) {
	if !place.Isolated() || place.Remote != "" {
		return none
	}
	upstream, commits := newRepository(git.Repo{Env: env}, place).BehindUpstream(ctx, place.Base)
	if commits == 0 {
		return none
	}
	return board.Lag{Upstream: upstream, Commits: commits}
}
