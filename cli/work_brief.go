package cli

import (
	"context"

	"github.com/spf13/cobra"

	"muster/board"
)

func (a *app) workBriefCommand() *cobra.Command {
	return &cobra.Command{
		Use: "brief RUN", Short: "Print all that a Run was told",
		Long: "Print all that a Run was told. RUN is an id such as r9, from work show.",
		Args: asInUse, ValidArgsFunction: a.completeRuns,
		RunE: a.run(func(ctx context.Context, args []string) error {
			var run board.RunID
			if err := parseID(&run, "Run", args[0]); err != nil {
				return err
			}
			brief, err := a.client.Brief(ctx, run)
			if err != nil {
				return err
			}
			return a.emit(struct {
				Run   board.RunID `json:"run"`
				Brief string      `json:"brief"`
			}{run, brief}, func() { a.println(board.Printable(brief)) })
		}),
	}
}
