package cli

import (
	"context"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"muster/board"
	"muster/host/protocol"
)

func (a *app) peekCommand() *cobra.Command {
	var styled, history bool
	cmd := &cobra.Command{
		Use: "peek VIEW", Short: "Print a session's screen",
		Long: "Print a session's screen, a line for each row. After the session has ended, this\nis its last screen.",
		Args: asInUse, ValidArgsFunction: a.completeViews,
		RunE: a.run(func(ctx context.Context, args []string) error {
			view, err := a.client.Show(ctx, args[0])
			if err != nil {
				return err
			}
			screen, err := a.viewer(view.SessionID()).Peek(history)
			if err != nil {
				return err
			}
			screen.Rows = list(screen.Rows)
			if !styled {
				unstyle(screen.Rows)
				unstyle(screen.History)
			}
			shown := struct {
				protocol.Screen
				History []string `json:"history,omitzero"`
			}{Screen: screen}
			if history {
				shown.History = list(screen.History)
			}
			return a.emit(shown, func() { a.printRows(slices.Concat(screen.History, screen.Rows)) })
		}),
	}
	cmd.Flags().BoolVar(&styled, "ansi", false, "keep colours and styles")
	cmd.Flags().BoolVar(&history, "history", false, "begin with the rows that have scrolled away")
	return cmd
}

func unstyle(rows []string) {
	for i, row := range rows {
		rows[i] = strings.TrimRight(board.Printable(row), " ")
	}
}

// printRows spares a person the blank rows that would scroll the rest away.
func (o *output) printRows(rows []string) {
	for o.watched() && len(rows) > 0 && rows[len(rows)-1] == "" {
		rows = rows[:len(rows)-1]
	}
	for _, row := range rows {
		o.println(row)
	}
}
