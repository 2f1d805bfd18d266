package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"sync"

	"github.com/spf13/cobra"

	"muster/board"
	"muster/coordinator/api"
)

func (a *app) waitCommand() *cobra.Command {
	var states []board.ViewState
	var first bool
	limit := new(api.Limit)
	cmd := &cobra.Command{
		Use: "wait VIEW...", Short: "Wait until views are in a state",
		Long: `Wait until a view is in one of the states, and print which. A view counts as
idle only once no message is being delivered or is waiting. Paused messages do
not count.

With several views, wait until each has been in one of the states, and print
each as it then was; --json is then a list. With --any, wait only for the first.`,
		Example: `  muster wait fix-login --state idle,needs_input,failed --timeout 10m
  muster wait v7 v8 v9 --any --state idle,needs_input,failed`,
		Args: asInUse, ValidArgsFunction: a.completeViews,
		RunE: a.run(func(ctx context.Context, args []string) error {
			if len(args) > 1 {
				return a.waitForSeveral(ctx, args, states, first, *limit)
			}
			id, err := a.viewID(ctx, args[0])
			if err != nil {
				return err
			}
			view, err := awaitState(ctx, a.client, id, states, limit)
			if err != nil {
				return err
			}
			return a.emit(view, func() { a.println(view.State) })
		}),
	}
	choicesFlag(cmd, &states, "state", board.ViewStates, "the `STATES` to wait for, with commas")
	cmd.Flags().BoolVar(&first, "any", false, "wait only for the first of several views")
	timeoutFlag(cmd, limit)
	cobra.CheckErr(cmd.MarkFlagRequired("state"))
	return cmd
}

func awaitState(ctx context.Context, client *api.Client, id board.ViewID, states []board.ViewState, limit *api.Limit) (api.View, error) {
	state, err := client.AwaitView(ctx, id, limit, func(state *board.State, v *board.View) (bool, error) {
		row := state.Row(v)
		return slices.Contains(states, row.State) && (row.State != board.StateIdle || row.AtRest), nil
	}, func(state *board.State) string {
		v := describeView(state, id)
		return strings.TrimSuffix(v.Name+" is "+stateText(v)+": "+v.Summary, ": ")
	})
	if err != nil {
		return api.View{}, err
	}
	return describeView(state, id), nil
}

// watch is the wait for one of several views.
type watch struct {
	client *api.Client
	id     board.ViewID
	seen   api.View
	err    error
}

// findWatches treats a silent machine as a list does, if the first of any machine's views will do.
func (a *app) findWatches(ctx context.Context, refs []string, first bool) ([]placed[*watch], failures) {
	rows, lost := each(refs, func(ref string) (placed[string], error) { return a.locate(ctx, ref, a.usual) })
	dispensable := first && slices.ContainsFunc(rows, func(row placed[string]) bool { return row.on != rows[0].on })
	watches, failed := eachPlaced(a, rows, func(ref string) (_ *watch, err error) {
		w := &watch{client: a.client, err: context.Canceled}
		find := func(ctx context.Context, client *api.Client) (board.ViewID, error) { return client.Find(ctx, ref) }
		if dispensable && a.on != nil {
			w.id, err = askUnlessSilent(ctx, a.on, find)
		} else {
			w.id, err = find(ctx, a.client)
		}
		return w, err
	})
	if !dispensable || len(watches) == 0 {
		return watches, append(lost, failed...)
	}
	for _, err := range failed {
		if isUnreachable(err) {
			fmt.Fprintln(os.Stderr, "muster: warning: a view is left out:", board.Plain(err.Error()))
		}
	}
	return watches, append(lost, slices.DeleteFunc(failed, isUnreachable)...)
}

func (a *app) waitForSeveral(ctx context.Context, refs []string, states []board.ViewState, first bool, limit api.Limit) error {
	watches, failed := a.findWatches(ctx, refs, first)
	if len(failed) > 0 {
		return failed
	}
	watching, settle := context.WithCancel(ctx)
	defer settle()
	await := func(w *watch, limit api.Limit) {
		if watching.Err() != nil {
			return
		}
		w.seen, w.err = awaitState(watching, w.client, w.id, states, &limit)
		if first && w.err == nil || !first && w.err != nil && !errors.Is(w.err, context.DeadlineExceeded) {
			settle()
		}
	}
	var all sync.WaitGroup
	for i := 0; first && i < len(watches); i++ { // of those that are there already, the first that was named wins
		await(watches[i].value, *api.Within(0))
	}
	for _, w := range watches {
		all.Go(func() { await(w.value, limit) })
	}
	all.Wait()
	watches = slices.DeleteFunc(watches, func(w placed[*watch]) bool { return errors.Is(w.value.err, context.Canceled) })
	views, failed := eachPlaced(a, watches, func(w *watch) (api.View, error) { return w.seen, w.err })
	if first && len(views) > 0 {
		views, failed = views[:1], nil
	}
	return emitEach(a, views, failed, func(v api.View) { a.println(v.ID, v.State) })
}

func (a *app) workWaitCommand() *cobra.Command {
	var phases []board.Phase
	limit := new(api.Limit)
	cmd := a.onItem(&cobra.Command{
		Use: "wait ITEM", Short: "Wait until an item is in a phase",
		Long:    "Wait until an item is in one of the phases, and print which. The command fails\nat once if the item is done or cancelled instead.",
		Example: "  muster work wait w4 --phase accepted,escalated --timeout 2h",
	}, func(ctx context.Context, id board.ItemID, _ []string) error {
		state, err := a.client.AwaitItem(ctx, id, limit, func(state *board.State, it *board.Item) (bool, error) {
			reached := slices.Contains(phases, it.Phase)
			if !reached && it.Phase.Over() {
				return false, errors.New(api.ItemOf(state, it).Stands())
			}
			return reached, nil
		})
		if err != nil {
			return err
		}
		item := describeItem(state, id)
		return a.emit(item, func() { a.println(item.Phase) })
	})
	choicesFlag(cmd, &phases, "phase", board.Phases, "the `PHASES` to wait for, with commas")
	timeoutFlag(cmd, limit)
	cobra.CheckErr(cmd.MarkFlagRequired("phase"))
	return cmd
}
