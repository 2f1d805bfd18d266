package cli

import (
	"context"
	"fmt"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"muster/board"
)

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
			return a.send(ctx, board.CommentOnView(view, comments), "", nil)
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
