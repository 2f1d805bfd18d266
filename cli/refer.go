package cli

import (
	"context"
	"errors"
	"time"

	"muster/board"
	"muster/coordinator/api"
)

// viewID asks the coordinator only about a name, since no name looks like an id.
func (a *app) viewID(ctx context.Context, ref string) (id board.ViewID, err error) {
	if id.UnmarshalText([]byte(ref)) == nil && id != 0 {
		return id, nil
	}
	view, err := a.client.Show(ctx, ref)
	return view.ID, err
}

func messageID(ref string) (id board.MessageID, err error) {
	if err = id.UnmarshalText([]byte(ref)); err == nil && id == 0 {
		err = board.Refuse(board.NotFound, "the message's id is empty")
	}
	return id, err
}

// condition is what a wait is for. An error ends the wait.
type condition func(*board.State, *board.View) (bool, error)

// await waits for a condition, which it tries once however short the limit is.
// When the limit runs out, stands says how things stood.
func (a *app) await(ctx context.Context, view board.ViewID, limit time.Duration, done condition, stands func(*board.State) string) (*board.State, error) {
	return awaitWithin(ctx, a.client.Await, view, limit, done, stands)
}

// watcher follows a view or an item until a condition holds.
type watcher[ID, T any] = func(context.Context, ID, func(*board.State, T) (bool, error)) (*board.State, error)

func awaitWithin[ID, T any](ctx context.Context, watch watcher[ID, T], id ID, limit time.Duration,
	done func(*board.State, T) (bool, error), stands func(*board.State) string,
) (*board.State, error) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	deadline, timing := time.Now().Add(limit), false
	state, err := watch(ctx, id, func(state *board.State, v T) (bool, error) {
		if limit != forever && !timing {
			timing = true
			time.AfterFunc(time.Until(deadline), cancel)
		}
		return done(state, v)
	})
	if timing && errors.Is(err, context.Canceled) {
		err = timeoutError("timed out after " + limit.String() + ": " + stands(state))
	}
	return state, err
}

// settleTimeout bounds the wait for a session to start or to end.
const settleTimeout = 2 * time.Minute

// awaitSettled waits until a view's session is neither starting nor ending.
func (a *app) awaitSettled(ctx context.Context, view board.ViewID) (*board.State, error) {
	return a.await(ctx, view, settleTimeout, func(_ *board.State, v *board.View) (bool, error) {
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

func describeView(state *board.State, view board.ViewID) api.View {
	return api.ViewOf(state, state.View(view))
}

// each does something for every argument, and goes on after a failure.
func each[In, Out any](args []In, do func(In) (Out, error)) (results []Out, failed failures) {
	for _, arg := range args {
		if result, err := do(arg); err != nil {
			failed = append(failed, err)
		} else {
			results = append(results, result)
		}
	}
	return results, failed
}

// emitEach prints what [each] came to. Under --json a failure takes the place of the results.
func emitEach[T any](o *output, results []T, failed failures, forPeople func(T)) error {
	if len(failed) > 0 && o.json {
		return failed
	}
	err := o.emit(list(results), func() {
		for _, result := range results {
			forPeople(result)
		}
	})
	if len(failed) > 0 {
		return failed
	}
	return err
}

// wholeBoard returns every view, with its unfinished messages.
func (a *app) wholeBoard(ctx context.Context) (*board.State, error) {
	return a.client.Await(ctx, 0, func(*board.State, *board.View) (bool, error) { return true, nil })
}
