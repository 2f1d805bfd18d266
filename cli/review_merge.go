package cli

import (
	"context"

	"github.com/spf13/cobra"

	"muster/board"
	"muster/coordinator/api"
)

func (a *app) mergeCommand() *cobra.Command {
	var accept, squash bool
	cmd := a.onView(&cobra.Command{
		Use: "merge VIEW", Short: "Merge a view's worktree into its base",
		Long: `Merge a view's worktree into its base. muster commits what is there, and runs
the checks in .muster.toml on that commit in a clean checkout. If the base has
moved, it runs them again on the merged result. The merge is refused if a check
fails, there is a conflict, or your local changes are in the way; the base then
stays as it was. The session goes on. With a remote base, GitHub merges its pull request.`,
	}, func(ctx context.Context, id board.ViewID, _ []string) error {
		state, err := a.client.StateOfView(ctx, id)
		if err != nil {
			return err
		}
		v := state.View(id)
		if err := a.acceptRepoConfig(ctx, state.Controls(), v.RepoConfig, v.Place, accept); err != nil {
			return err
		}
		if err := a.client.MergeView(ctx, board.MergeView{View: id, Squash: squash}); err != nil {
			return err
		}
		return a.emitView(ctx, id, "merged into "+board.Plain(v.Place.Base), "")
	})
	acceptFlag(cmd, &accept)
	cmd.Flags().BoolVar(&squash, "squash", false, "make one commit, with the view's name and last reply as its message")
	return cmd
}

func (a *app) workMergeCommand() *cobra.Command {
	return a.itemVerbCommand(itemVerb{
		name: "merge", short: "Merge accepted items into their base",
		long: `Each lands as one commit, unless
work.landing says otherwise. If the base has moved, the checks run again on the
result. The command waits for the outcome: it fails if a conflict or a check
sends the work back for a revision, and is refused if local changes are in the way.
For an item with --pr or a remote base, it merges the pull request instead.`,
		do: a.tells(func(id board.ItemID) board.Command { return board.Merge{Item: id} }), settled: api.ItemMergeEnded,
	})
}

func (a *app) workOverruleCommand() *cobra.Command {
	var rowVersion int64
	cmd := a.itemVerbCommand(itemVerb{
		name: "overrule", short: "Accept items as they are",
		long: `You take an item's current commit despite
its findings, warnings or failed checks. The item then says "accepted by you"
and what you overruled. An item that was set to merge by itself does so now.`,
		do: func(ctx context.Context, id board.ItemID) error {
			_, err := a.client.DoAt(ctx, rowVersion, board.Overrule{Item: id})
			return err
		},
	})
	numberFlag(cmd, &rowVersion, "revision", "refuse unless `REVISION` is still its revision number")
	return cmd
}
