package cli

import (
	"context"

	"github.com/spf13/cobra"

	"muster/board"
)

func (a *app) relocateCommand() *cobra.Command {
	return &cobra.Command{
		Use: "relocate OLD NEW", Short: "Say where a repository has been moved to",
		Long: `Say that a repository, or a folder of them, has been moved from OLD to NEW. The
views and items that were there follow it, archived ones too, with their
worktrees and the commands that you have accepted. The command is refused if the
repository of a view or item on the board is not at its new path. Approve or
merge again those that the move had stopped, and archive again those whose
worktree was kept only because of it.`,
		Args: asInUse,
		RunE: a.run(func(ctx context.Context, args []string) error {
			moved, err := a.client.Relocate(ctx, args[0], args[1])
			if err != nil {
				return err
			}
			return a.emit(moved, func() { a.println("what was in", board.Plain(moved.From), "is now in", board.Plain(moved.To)) })
		}),
	}
}
