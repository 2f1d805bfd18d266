package cli

import (
	"context"
	"fmt"
	"os"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"muster/board"
	"muster/coordinator/workspace"
)

func (a *app) diffCommand() *cobra.Command {
	return a.onView(&cobra.Command{
		Use: "diff VIEW", Short: "Print a view's changes",
		Long: `Print a view's changes, untracked files too. In a worktree that muster made they
are all since the base; in your own checkout, what is not committed.`,
	}, func(ctx context.Context, id board.ViewID, _ []string) error {
		state, v, err := a.onBoard(ctx, id)
		if err != nil {
			return err
		}
		diff, err := workspace.DiffOfView(ctx, state.PlaceOf(v), v.Dir, os.Environ())
		if err != nil {
			return err
		}
		return a.emitDiff(diff)
	})
}

func (a *app) commentCommand() *cobra.Command {
	var comments []board.Comment
	return &cobra.Command{
		Use: "comment VIEW|ITEM FILE:LINE TEXT...", Short: "Send comments on lines of the changes",
		Long: `Send comments on lines of the changes, each a FILE:LINE and a TEXT. A view gets
them as one follow-up, whose id is printed. An item gets them as blocking
findings, and goes back for a revision.`,
		Example: `  muster comment v7 auth.go:41 "This can be nil" auth.go:58 "Close the body"`,
		Args: func(cmd *cobra.Command, args []string) (err error) {
			if err = asInUse(cmd, args); err == nil {
				comments, err = parseComments(args[1:])
			}
			return err
		},
		ValidArgsFunction: a.completeViewsAndItems,
		RunE: a.run(func(ctx context.Context, args []string) error {
			if item, ok := isItem(args[0]); ok {
				if _, err := a.client.Do(ctx, board.CommentOnItem(item, comments)); err != nil {
					return err
				}
				return a.emitItem(ctx, item)
			}
			view, err := a.viewID(ctx, args[0])
			if err != nil {
				return err
			}
			return a.send(ctx, board.CommentOnView(view, comments), nil, forever)
		}),
	}
}

func parseComments(args []string) (comments []board.Comment, err error) {
	for ; len(args) > 0; args = args[2:] {
		colon := strings.LastIndexByte(args[0], ':')
		line, err := strconv.Atoi(args[0][colon+1:])
		switch {
		case colon < 1 || err != nil || line < 1:
			return nil, fmt.Errorf("%.40q is not FILE:LINE; a text with spaces needs quotes", args[0])
		case len(args) == 1 || strings.TrimSpace(args[1]) == "":
			return nil, fmt.Errorf("the TEXT for %.40q is missing", args[0])
		}
		comments = append(comments, board.Comment{File: args[0][:colon], Line: line, Text: args[1]})
	}
	return comments, nil
}

func (a *app) mergeCommand() *cobra.Command {
	var accept bool
	cmd := a.onView(&cobra.Command{
		Use: "merge VIEW", Short: "Merge a view's worktree into its base",
		Long: `Merge a view's worktree into its base. muster commits what is there, and runs
the checks in .muster.toml, again on the result if the base has moved. A failed
check, a conflict or local changes in the way refuse the merge, and the base
stays as it was. The session goes on.`,
	}, func(ctx context.Context, id board.ViewID, _ []string) error {
		state, v, err := a.onBoard(ctx, id)
		if err != nil {
			return err
		}
		if err := a.acceptRecipe(ctx, state.Desk(), v.Recipe, v.Place, accept); err != nil {
			return err
		}
		if err := a.client.MergeView(ctx, id); err != nil {
			return err
		}
		return a.emitView(ctx, id, "merged into "+board.Plain(v.Place.Base), "")
	})
	acceptFlag(cmd, &accept)
	return cmd
}

func (a *app) prCommand() *cobra.Command {
	var base string
	cmd := a.onView(&cobra.Command{
		Use: "pr VIEW", Short: "Push a view's branch, and open a pull request",
		Long: `Push a view's branch, open a pull request with gh, and print its address. The
title is the view's name, and the body its last reply. In a worktree that muster
made, what is uncommitted is committed first; in your own checkout that is
refused. The push is never forced. Again, it updates the same pull request.`,
	}, func(ctx context.Context, id board.ViewID, _ []string) error {
		state, v, err := a.onBoard(ctx, id)
		if err != nil {
			return err
		}
		pull, err := workspace.PullOfView(state, v)
		if err != nil {
			return err
		}
		pull.Base = base
		opened, err := a.openPull(ctx, state, pull)
		if err != nil {
			return err
		}
		return a.emit(opened, func() { a.printPull(opened) })
	})
	cmd.Flags().StringVar(&base, "base", "", "the `BRANCH` to ask for a merge into")
	return cmd
}

func (a *app) workPRCommand() *cobra.Command {
	return &cobra.Command{
		Use: "pr ITEM...", Short: "Push items' branches, and open pull requests",
		Long: `Push each item's branch, open a pull request with gh, and print its address. The
body has the contract, the checks and the last review. The push is never forced.
Again, it updates the same pull request.`,
		Args: asInUse, ValidArgsFunction: a.completeItems,
		RunE: a.run(func(ctx context.Context, refs []string) error {
			opened, failed := each(refs, func(ref string) (workspace.Opened, error) { return a.pullItem(ctx, ref) })
			return emitEach(&a.output, opened, failed, a.printPull)
		}),
	}
}

func (a *app) pullItem(ctx context.Context, ref string) (none workspace.Opened, err error) {
	id, err := itemID(ref)
	if err != nil {
		return none, err
	}
	state, err := a.wholeBoard(ctx)
	if err != nil {
		return none, err
	}
	it, err := state.FindItem(id)
	if err != nil {
		return none, err
	}
	pull, err := workspace.PullOfItem(it)
	if err != nil {
		return none, err
	}
	return a.openPull(ctx, state, pull)
}

func (a *app) openPull(ctx context.Context, state *board.State, pull workspace.Pull) (workspace.Opened, error) {
	if state.SourceFrom(a.home.Inside()) != board.SourceUser {
		return workspace.Opened{}, board.Refuse(board.Forbidden, "only the person can open a pull request, and not from inside an agent's session")
	}
	return pull.Open(ctx, a.client, os.Environ())
}

func (o *output) printPull(opened workspace.Opened) {
	if o.println(opened.URL); opened.Existed {
		o.hint("It was open already, and now has all of " + opened.Branch + ".")
	}
}

func (o *output) emitDiff(diff string) error {
	return o.emit(struct {
		Diff string `json:"diff"`
	}{diff}, func() { o.printDiff(diff) })
}
