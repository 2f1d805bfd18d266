package cli

import (
	"context"
	"errors"
	"slices"
	"strings"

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
	a.timeoutFlag(cmd, limit)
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
	a.timeoutFlag(cmd, limit)
	cobra.CheckErr(cmd.MarkFlagRequired("phase"))
	return cmd
}
