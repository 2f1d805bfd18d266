package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"sync"

	"muster/board"
	"muster/coordinator/api"
	"muster/internal/machines"
)

// watch is the wait for one of several views. Its err is [context.Canceled] unless it has come to an end of its own.
type watch struct {
	client *api.Client
	ref    string
	id     board.ViewID
	seen   api.View
	err    error
}

// vigil is the wait for all of them, or for the first.
type vigil struct {
	states []board.ViewState
	limit  api.Limit
	first  bool
	// dispensable is set if any machine's view will do. A silent machine is then treated as in a list.
	dispensable bool
	// settle ends every watch.
	settle  context.CancelFunc
	running sync.WaitGroup
}

func (a *app) waitForSeveral(ctx context.Context, refs []string, states []board.ViewState, first bool, limit api.Limit) error {
	rows, lost := a.locateAll(ctx, refs)
	if len(lost) > 0 {
		return lost
	}
	watches, _ := eachPlaced(a, rows, func(ref string) (*watch, error) {
		return &watch{client: a.client, ref: ref, err: context.Canceled}, nil
	})
	ctx, settle := context.WithCancel(ctx)
	defer settle()
	all := machinesOf(rows)
	v := &vigil{states: states, limit: limit, first: first, dispensable: first && len(all) > 1, settle: settle}
	for _, m := range all {
		its := slices.DeleteFunc(slices.Clone(watches), func(w placed[*watch]) bool { return w.on != m })
		if m == nil {
			v.begin(ctx, m, its)
		} else if ctx.Err() == nil {
			v.running.Go(func() { v.begin(ctx, m, its) })
		}
	}
	v.running.Wait()
	watches = slices.DeleteFunc(watches, func(w placed[*watch]) bool { return errors.Is(w.value.err, context.Canceled) })
	views, failed := eachPlaced(a, watches, func(w *watch) (api.View, error) { return w.seen, w.err })
	if others := slices.DeleteFunc(slices.Clone(failed), isUnreachable); v.dispensable && len(views)+len(others) > 0 {
		for _, err := range failed {
			if isUnreachable(err) {
				fmt.Fprintln(os.Stderr, "muster: warning: a view is left out:", board.Plain(err.Error()))
			}
		}
		failed = others
	}
	if first && len(views) > 0 {
		views, failed = views[:1], nil
	}
	return emitEach(a, views, failed, func(v api.View) { a.println(v.ID, v.State) })
}

// begin starts the watches of one machine, if it has all their views.
func (v *vigil) begin(ctx context.Context, m *machines.Machine, watches []placed[*watch]) {
	_, failed := each(watches, func(w placed[*watch]) (*watch, error) { return w.value, v.find(ctx, m, w.value) })
	if len(failed) > 0 {
		if !v.dispensable || !isUnreachable(failed) {
			v.settle()
		}
		return
	}
	for i := 0; v.first && i < len(watches); i++ { // of those that are there already, the first that was named wins
		v.await(ctx, watches[i].value, *api.Within(0))
	}
	for _, w := range watches {
		v.running.Go(func() { v.await(ctx, w.value, v.limit) })
	}
}

func (v *vigil) find(ctx context.Context, m *machines.Machine, w *watch) (err error) {
	find := func(ctx context.Context, client *api.Client) (board.ViewID, error) { return client.Find(ctx, w.ref) }
	if v.dispensable && m != nil {
		w.id, err = askUnlessSilent(ctx, m, find)
	} else {
		w.id, err = find(ctx, w.client)
	}
	if err != nil && ctx.Err() == nil {
		w.err = err
	}
	return err
}

func (v *vigil) await(ctx context.Context, w *watch, limit api.Limit) {
	if ctx.Err() != nil {
		return
	}
	w.seen, w.err = awaitState(ctx, w.client, w.id, v.states, &limit)
	if v.first && w.err == nil || !v.first && w.err != nil && !errors.Is(w.err, context.DeadlineExceeded) {
		v.settle()
	}
}
