package cli

import (
	"context"
	"errors"
	"time"

	"muster/board"
)

// timeout is the time that all the waits of a command have together.
type timeout struct {
	limited bool
	length  time.Duration
	ends    time.Time
}

func forever() *timeout                    { return new(timeout) }
func within(length time.Duration) *timeout { return &timeout{limited: true, length: length} }

// deadline starts the clock, the first time that it is asked.
func (t *timeout) deadline() time.Time {
	if t.ends.IsZero() {
		t.ends = time.Now().Add(t.length)
	}
	return t.ends
}

// condition is what a wait is for. An error ends the wait.
type condition func(*board.State, *board.View) (bool, error)

// await waits for a condition, which it tries once however short the limit is.
// When the limit runs out, stands says how things stood.
func (a *app) await(ctx context.Context, view board.ViewID, limit *timeout, done condition, stands func(*board.State) string) (*board.State, error) {
	return awaitWithin(ctx, a.client.Await, view, limit, done, stands)
}

// itemCondition is what a wait for an item is for. An error ends the wait.
type itemCondition func(*board.State, *board.Item) (bool, error)

func (a *app) awaitItem(ctx context.Context, id board.ItemID, limit *timeout, done itemCondition) (*board.State, error) {
	return awaitWithin(ctx, a.client.AwaitItem, id, limit, done, func(state *board.State) string {
		return itemStanding(describeItem(state, id))
	})
}

// watcher follows a view or an item until a condition holds.
type watcher[ID, T any] = func(context.Context, ID, func(*board.State, T) (bool, error)) (*board.State, error)

func awaitWithin[ID, T any](ctx context.Context, watch watcher[ID, T], id ID, limit *timeout,
	done func(*board.State, T) (bool, error), stands func(*board.State) string,
) (*board.State, error) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	deadline, timing := limit.deadline(), false
	state, err := watch(ctx, id, func(state *board.State, v T) (bool, error) {
		if limit.limited && !timing {
			timing = true
			time.AfterFunc(time.Until(deadline), cancel)
		}
		return done(state, v)
	})
	if timing && errors.Is(err, context.Canceled) {
		err = timeoutError("timed out after " + limit.length.String() + ": " + stands(state))
	}
	return state, err
}

// settleTimeout bounds the wait for a session to start or to end.
const settleTimeout = 2 * time.Minute

// awaitSettled waits until a view's session is neither starting nor ending.
func (a *app) awaitSettled(ctx context.Context, view board.ViewID) (*board.State, error) {
	return a.await(ctx, view, within(settleTimeout), func(_ *board.State, v *board.View) (bool, error) {
		return v.Session.Life == board.Live || v.Session.Life == board.Over, nil
	}, func(state *board.State) string {
		return state.View(view).Name + " is still " + string(state.View(view).Session.Life)
	})
}

// awaitStarted is [app.awaitSettled] after a start, and fails if there was none.
func (a *app) awaitStarted(ctx context.Context, view board.ViewID) (*board.State, error) {
	state, err := a.awaitSettled(ctx, view)
	if err != nil {
		return nil, err
	}
	if v := state.View(view); v.Session.Ending == board.EndUnborn {
		return nil, errors.New(v.Name + " did not start: " + v.Session.EndNote)
	}
	return state, nil
}

// awaitWorktree has no time limit, because a repository's setup has its own.
func (a *app) awaitWorktree(ctx context.Context, view board.ViewID) error {
	_, err := a.await(ctx, view, forever(), func(_ *board.State, v *board.View) (bool, error) {
		return v.Prepared || v.Session.Life != board.Launching, nil
	}, nil)
	return err
}

// awaitArchived waits for a view's session to end, and its worktree to be cleared up.
func (a *app) awaitArchived(ctx context.Context, view board.ViewID) (*board.State, error) {
	if _, err := a.awaitSettled(ctx, view); err != nil {
		return nil, err
	}
	return a.await(ctx, view, within(settleTimeout), func(_ *board.State, v *board.View) (bool, error) { return !v.Cleanup.Due, nil },
		func(state *board.State) string {
			return "the worktree of " + state.View(view).Name + " is still being cleared up"
		})
}
