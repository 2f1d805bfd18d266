package cli

import (
	"context"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"muster/board"
	"muster/internal/textutil"
)

func (a *app) prCommand() *cobra.Command {
	var base string
	var choice board.PullChoice
	cmd := a.onView(&cobra.Command{
		Use: "pr VIEW", Short: "Push a view's branch, and open a pull request",
		Long: `Push a view's branch, open a pull request with gh, and print its address. The
title and the body are those of the branch's only commit, or else the view's name
and its last reply, in the repository's template. In a worktree that muster made,
what is uncommitted is committed first. In your own checkout, the command is
refused if there are uncommitted changes. The push is never forced. Running the
command again pushes to the same pull request, and leaves its text as it is.

git and gh get this command's environment, which is stored only until they have
finished. Follow-ups wait meanwhile. Ending the command does not stop the push.`,
	}, func(ctx context.Context, id board.ViewID, _ []string) error {
		opened, err := a.openPull(ctx, board.OpenPull{View: id, Base: base, PullChoice: choice})
		if err != nil {
			return err
		}
		return a.emit(opened, func() { a.printPull(opened) })
	})
	cmd.Flags().StringVar(&base, "base", "", "the `BRANCH` that the pull request is to merge into")
	pullFlags(cmd, &choice)
	return cmd
}

func (a *app) workPRCommand() *cobra.Command {
	var choice board.PullChoice
	cmd := &cobra.Command{
		Use: "pr ITEM...", Short: "Push items' branches, and open pull requests",
		Long: `Push each item's branch, open a pull request with gh, and print its address. The
title and the body are its commit message, with its criteria, its checks and the
issue that it closes, in the repository's template. The push is never forced.
Running the command again pushes to the same pull request, and leaves its text
as it is.`,
		Args: asInUse, ValidArgsFunction: a.completeItems,
		RunE: a.run(func(ctx context.Context, refs []string) error {
			opened, failed := eachRow(ctx, a, refs, func(ref string) (board.PullRequest, error) { return a.pullItem(ctx, ref, choice) })
			return emitEach(a, opened, failed, a.printPull)
		}),
	}
	pullFlags(cmd, &choice)
	return cmd
}

func pullFlags(cmd *cobra.Command, choice *board.PullChoice) {
	cmd.Flags().Func("title", "the pull request's `TITLE`", func(text string) error { choice.Title = &text; return nil })
	cmd.Flags().Func("body", "its whole body, as `TEXT`; - reads the standard input", func(text string) (err error) {
		if text == "-" {
			text, err = readInput(board.MaxPullBodyBytes)
		}
		choice.Body = new(textutil.WithLF(text))
		return err
	})
	cmd.Flags().BoolVar(&choice.Draft, "draft", false, "open it as a draft")
}

func (a *app) openPull(ctx context.Context, open board.OpenPull) (board.PullRequest, error) {
	opened, err := a.client.OpenPull(ctx, open)
	if opened.Existed && open.PullChoice != (board.PullChoice{}) {
		fmt.Fprintln(os.Stderr, "muster: warning:", board.Plain(opened.URL), "was open already, so --title, --body and --draft did not apply; use gh pr edit")
	}
	return opened, err
}

func (a *app) pullItem(ctx context.Context, ref string, choice board.PullChoice) (none board.PullRequest, err error) {
	id, err := itemID(ref)
	if err != nil {
		return none, err
	}
	return a.openPull(ctx, board.OpenPull{Item: id, PullChoice: choice})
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
