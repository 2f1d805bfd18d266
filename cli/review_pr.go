package cli

import (
	"context"

	"github.com/spf13/cobra"

	"muster/board"
)

func (a *app) prCommand() *cobra.Command {
	var base string
	cmd := a.onView(&cobra.Command{
		Use: "pr VIEW", Short: "Push a view's branch, and open a pull request",
		Long: `Push a view's branch, open a pull request with gh, and print its address. The
title is the view's name, and the body its last reply. In a worktree that muster
made, what is uncommitted is committed first. In your own checkout, the command
is refused if there are uncommitted changes. The push is never forced. Running
the command again updates the same pull request.

git and gh get this command's environment, which is stored only until they have
finished. Follow-ups wait meanwhile. Ending the command does not stop the push.`,
	}, func(ctx context.Context, id board.ViewID, _ []string) error {
		opened, err := a.client.OpenPull(ctx, board.OpenPull{View: id, Base: base})
		if err != nil {
			return err
		}
		return a.emit(opened, func() { a.printPull(opened) })
	})
	cmd.Flags().StringVar(&base, "base", "", "the `BRANCH` that the pull request is to merge into")
	return cmd
}

func (a *app) workPRCommand() *cobra.Command {
	return &cobra.Command{
		Use: "pr ITEM...", Short: "Push items' branches, and open pull requests",
		Long: `Push each item's branch, open a pull request with gh, and print its address. The
body has the contract, the checks and the last review. The push is never forced.
Running the command again updates the same pull request.`,
		Args: asInUse, ValidArgsFunction: a.completeItems,
		RunE: a.run(func(ctx context.Context, refs []string) error {
			opened, failed := eachRow(ctx, a, refs, func(ref string) (board.PullRequest, error) { return a.pullItem(ctx, ref) })
			return emitEach(a, opened, failed, a.printPull)
		}),
	}
}

func (a *app) pullItem(ctx context.Context, ref string) (none board.PullRequest, err error) {
	id, err := itemID(ref)
	if err != nil {
		return none, err
	}
	return a.client.OpenPull(ctx, board.OpenPull{Item: id})
}

func (o *output) printPull(opened board.PullRequest) {
	o.println(opened.URL)
	if opened.Existed {
		o.hint("It was open already, and now has all of " + opened.Branch + ".")
	}
}

func pullText(p board.PullStatus) string {
	if p.URL == "" {
		return ""
	}
	return board.Plain(p.URL + ": " + p.Summary())
}
