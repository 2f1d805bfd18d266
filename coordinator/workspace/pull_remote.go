package workspace

import (
	"context"
	"errors"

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

// setBack reports whether the remote's branch has lost some of what was pushed to it, as by a reset or
// an amendment. A mere rebase loses nothing.
func (r repository) setBack(ctx context.Context, pushed, published string) bool {
	if pushed == "" || published == "" || published == pushed {
		return false
	}
	kept, _ := r.absorbed(ctx, published, pushed) // in doubt, the person is asked
	return !kept
}

// upstream is the place with the base that its pull request has: for a local base, the remote's branch of that name.
func (r repository) upstream(ctx context.Context) board.Place {
	place := r.place
	if place.Remote != "" {
		return place
	}
	if place.Remote, _ = r.Setting(ctx, section(place.Base)+".remote"); place.Remote == "" || place.Remote == "." {
		place.Remote, _ = r.pushRemote(ctx) // with none, nothing has been pushed
	}
	place.Base = place.Remote + "/" + place.Base
	return place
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
