package cli

import (
	"context"

	"github.com/spf13/cobra"

	"muster/board"
)

func (a *app) forkCommand() *cobra.Command {
	var start startFlags
	cmd := a.onView(&cobra.Command{
		Use: "fork VIEW [PROMPT]", Short: "Copy a conversation into a new view",
		Long: `Copy a built-in agent's conversation into a new view, and print that view's id.
The two views are independent from then on, but share a directory unless the
copy gets a worktree. That worktree begins at the last commit of the original's
branch, and merges back into it. muster keeps that branch for as long as the
copy needs it.`,
		Example: `  muster fork fix-login --worktree "Try it with a middleware instead"`,
	}, func(ctx context.Context, id board.ViewID, rest []string) error {
		original, err := a.client.Show(ctx, id.String())
		if err != nil {
			return err
		}
		start.Fork, start.Dir = id, original.Dir
		if len(rest) > 0 {
			if start.Prompt, err = readText(rest[0]); err != nil {
				return err
			}
		}
		return a.start(ctx, start)
	})
	cmd.Args = cobra.MatchAll(asInUse, func(*cobra.Command, []string) error { return start.check() })
	start.addFlags(cmd, "the prompt, if any")
	start.addWorktreeFlags(cmd)
	return cmd
}
