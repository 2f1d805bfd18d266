package cli

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"muster/board"
	"muster/coordinator/api"
)

// itemVerb is a command that does one thing to each of several items.
type itemVerb struct {
	name, short, long string

	do func(context.Context, board.ItemID) error
	// settled, if set, is true once what do began has ended.
	settled itemCondition
}

// tells is the do of a verb that is one of the board's commands.
func (a *app) tells(command func(board.ItemID) board.Command) func(context.Context, board.ItemID) error {
	return func(ctx context.Context, id board.ItemID) error {
		_, err := a.client.Do(ctx, command(id))
		return err
	}
}

// itemVerbCommand begins with every item before it waits for any.
func (a *app) itemVerbCommand(v itemVerb) *cobra.Command {
	limit := forever
	cmd := &cobra.Command{
		Use: v.name + " ITEM...", Short: v.short, Long: v.short + ". " + v.long,
		Args: asInUse, ValidArgsFunction: a.completeItems,
		RunE: a.run(func(ctx context.Context, refs []string) error {
			begun, refused := each(refs, func(ref string) (id board.ItemID, err error) {
				if id, err = itemID(ref); err == nil {
					err = v.do(ctx, id)
				}
				return id, err
			})
			items, unsettled := each(begun, func(id board.ItemID) (api.Item, error) { return a.settleItem(ctx, id, limit, v.settled) })
			return emitEach(&a.output, items, append(refused, unsettled...), a.printItemStanding)
		}),
	}
	if v.settled != nil {
		timeoutFlag(cmd, &limit)
	}
	return cmd
}

func (a *app) settleItem(ctx context.Context, id board.ItemID, limit time.Duration, settled itemCondition) (api.Item, error) {
	if settled != nil {
		if _, err := a.awaitItem(ctx, id, limit, settled); err != nil {
			return api.Item{}, err
		}
	}
	return a.client.Item(ctx, id)
}

func (a *app) workVerdictCommands() (commands []*cobra.Command) {
	for _, v := range []itemVerb{{
		name: "cancel", short: "Stop items for good",
		long: "The command returns once their Runs have ended. What\nthose wrote is committed, and the branches stay.",
		do:   a.tells(func(id board.ItemID) board.Command { return board.Cancel{Item: id} }),
	}, {
		name: "done", short: "Mark items done, without a merge by muster",
		long: "Their Runs end as for cancel, and\nthe items that come after them may start.",
		do:   a.tells(func(id board.ItemID) board.Command { return board.Complete{Item: id} }),
	}, {
		name: "archive", short: "Take items that are at rest off the board",
		long: "One that is not done is cancelled.\nWorktrees and branches are removed only if nothing in them would be lost;\notherwise the command says what it kept.",
		do:   a.tells(func(id board.ItemID) board.Command { return board.ArchiveItem{Item: id} }),
	}, {
		name: "unarchive", short: "Put archived items back on the board",
		long: "They stay done or cancelled.",
		do:   a.tells(func(id board.ItemID) board.Command { return board.UnarchiveItem{Item: id} }),
	}} {
		v.settled = atRest
		commands = append(commands, a.itemVerbCommand(v))
	}
	return commands
}

func atRest(_ *board.State, it *board.Item) (bool, error) {
	return !it.Cleanup.Due && !slices.ContainsFunc(it.Runs, (*board.Run).Live), nil
}

func (a *app) workApproveCommand() *cobra.Command {
	var accept bool
	cmd := a.itemVerbCommand(itemVerb{
		name: "approve", short: "Set items going, or going again",
		long: "Their agents and checks get this command's\nenvironment, and every counter starts afresh.",
		do:   func(ctx context.Context, id board.ItemID) error { return a.approve(ctx, id, accept) },
	})
	acceptFlag(cmd, &accept)
	return cmd
}

func (a *app) approve(ctx context.Context, id board.ItemID, accept bool) error {
	if err := a.acceptForItem(ctx, id, accept); err != nil {
		return err
	}
	_, err := a.client.Do(ctx, board.Approve{Item: id})
	return err
}

func (a *app) workMergeCommand() *cobra.Command {
	return a.itemVerbCommand(itemVerb{
		name: "merge", short: "Merge accepted items into their base",
		long: `If the base has moved, the checks run
again on the result. The command waits for the outcome: it fails if a conflict
or a check sends the work back for a revision, and is refused if local changes
are in the way.`,
		do: a.tells(func(id board.ItemID) board.Command { return board.Merge{Item: id} }), settled: mergeEnded,
	})
}

func mergeEnded(state *board.State, it *board.Item) (bool, error) {
	switch step := it.Merging.Step; {
	case step == board.MergeLanded:
		return atRest(state, it)
	case step == board.MergeQueued && state.Desk().Paused:
		return false, fmt.Errorf("%s is not merged yet, because work is paused; it will be after: muster work resume", it.ID)
	case step != "":
		return false, nil
	case it.Phase == board.PhaseAccepted && it.Question != "":
		return false, board.Refuse(board.WouldLoseWork, "%s was not merged: %s", it.ID, it.Question)
	}
	for _, action := range slices.Backward(it.Actions) {
		if action.Revises && !action.Finished() && it.Phase.Active() {
			return false, fmt.Errorf("%s was not merged, and went back for a revision: %s", it.ID, board.Summarize(action.Objective))
		}
	}
	return false, fmt.Errorf("not merged: %s", itemStanding(api.ItemOf(state, it)))
}
