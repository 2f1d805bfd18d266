package cli

import (
	"context"
	"fmt"
	"os"
	"slices"

	"github.com/spf13/cobra"

	"muster/board"
)

func (a *app) workAllowCommand() *cobra.Command {
	return a.itemVerbCommand(itemVerb{
		name: "allow", short: "Allow what items were denied, and retry",
		long: "It allows what each one's question names: the\nnetwork, a path or a tool. That holds for the item's later Runs, and for no other item.",
		do:   a.tells(func(id board.ItemID) board.Command { return board.Allow{Item: id} }),
	})
}

// warnOfObstacles says what would stop an approved item's work, and says nothing twice.
func (a *app) warnOfObstacles(ctx context.Context, id board.ItemID) {
	outlook, _ := a.client.Outlook(ctx, id) // the item is approved all the same
	for _, obstacle := range outlook.Obstacles {
		if !slices.Contains(a.warned, obstacle) {
			a.warned = append(a.warned, obstacle)
			fmt.Fprintln(os.Stderr, "muster: warning:", board.Plain(obstacle.String()))
		}
	}
}
