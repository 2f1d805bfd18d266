package cli

import (
	"context"

	"github.com/spf13/cobra"

	"muster/board"
	"muster/coordinator/api"
)

// itemVerb is a command that does one thing to each of several items.
type itemVerb struct {
	name, short, long string

	do func(context.Context, board.ItemID) error
	// settled, if set, is true once what do began has ended.
	settled api.ItemCondition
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
	limit := new(api.Limit)
	cmd := &cobra.Command{
		Use: v.name + " ITEM...", Short: v.short, Long: v.short + ". " + v.long,
		Args: asInUse, ValidArgsFunction: a.completeItems,
		RunE: a.run(func(ctx context.Context, refs []string) error {
			begun, refused := eachRow(ctx, a, refs, func(ref string) (id board.ItemID, err error) {
				if id, err = itemID(ref); err == nil {
					err = v.do(ctx, id)
				}
				return id, err
			})
			items, unsettled := eachPlaced(a, begun, func(id board.ItemID) (api.Item, error) { return a.settleItem(ctx, id, limit, v.settled) })
			return emitEach(a, items, append(refused, unsettled...), a.printItemStanding)
		}),
	}
	if v.settled != nil {
		a.timeoutFlag(cmd, limit)
	}
	return cmd
}

func (a *app) settleItem(ctx context.Context, id board.ItemID, limit *api.Limit, settled api.ItemCondition) (api.Item, error) {
	if settled != nil {
		if _, err := a.client.AwaitItem(ctx, id, limit, settled); err != nil {
			return api.Item{}, err
		}
	}
	return a.client.Item(ctx, id)
}

func (a *app) workVerdictCommands() (commands []*cobra.Command) {
	for _, v := range []itemVerb{{
		name: "cancel", short: "Stop items for good",
		long: "The command returns once their Runs have ended. What\nthe Runs wrote is committed, and the branches stay. A pull request stays open.",
		do:   a.tells(func(id board.ItemID) board.Command { return board.Cancel{Item: id} }),
	}, {
		name: "done", short: "Mark items done, without a merge by muster",
		long: "Their Runs end as for cancel, and\nthe items that come after them may start.",
		do:   a.tells(func(id board.ItemID) board.Command { return board.Complete{Item: id} }),
	}, {
		name: "archive", short: "Take items off the board, once nothing is running",
		long: "An item not yet done is cancelled.\nWorktrees and branches are removed only if nothing in them would be lost;\notherwise the command says what it kept.",
		do:   a.tells(func(id board.ItemID) board.Command { return board.ArchiveItem{Item: id} }),
	}, {
		name: "unarchive", short: "Put archived items back on the board",
		long: "They stay done or cancelled.",
		do:   a.tells(func(id board.ItemID) board.Command { return board.UnarchiveItem{Item: id} }),
	}} {
		v.settled = api.AtRest
		commands = append(commands, a.itemVerbCommand(v))
	}
	return commands
}

func (a *app) workApproveCommand() *cobra.Command {
	var accept bool
	cmd := a.itemVerbCommand(itemVerb{
		name: "approve", short: "Start items, or restart those that are stuck",
		long: "Their agents and checks get this command's\nenvironment. Their counts of Runs, revisions and attempts start afresh.",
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
	if err == nil {
		a.warnOfObstacles(ctx, id)
	}
	return err
}

func (a *app) workRetryCommand() *cobra.Command {
	return a.onItem(&cobra.Command{
		Use: "retry ITEM ACTION [TEXT]", Short: "Run a failed or blocked Action again",
		Long:    "Run a failed or blocked Action again. TEXT answers its question, or tells it what\nto do differently.",
		Example: `  muster work retry w4 implement "Use the v2 API"`,
	}, func(ctx context.Context, id board.ItemID, args []string) (err error) {
		retry := board.Retry{Item: id, Action: board.ActionID(args[0])}
		if len(args) > 1 {
			if retry.Text, err = readProse(args[1]); err != nil {
				return err
			}
		}
		if _, err := a.client.Do(ctx, retry); err != nil {
			return err
		}
		return a.emitItem(ctx, id)
	})
}
