package cli

import (
	"context"

	"github.com/spf13/cobra"

	"muster/board"
)

func (a *app) reportCommand() *cobra.Command {
	return &cobra.Command{
		Use: "report", Short: "Hand in a Run's report, from inside its session",
		Long: `Hand in a Run's report, from inside its session. The report is JSON on standard
input, in the shape that the Run's brief gives. It counts once the turn ends.`,
		Example: `  echo '{"outcome":"success","summary":"Added the limiter"}' | muster report`,
		Args:    asInUse, ValidArgsFunction: cobra.NoFileCompletions,
		// A mistake in the configuration is nothing that an agent could put right.
		RunE: a.runRegardless(func(ctx context.Context, _ []string) error {
			text, err := readInput(board.MaxReportBytes)
			if err != nil {
				return err
			}
			result, err := a.client.Do(ctx, board.HandIn{Text: text})
			if err != nil {
				return err
			}
			return a.emit(struct {
				Item board.ItemID `json:"item"`
			}{result.Item}, func() { a.println("The report is stored. End your turn now.") })
		}),
	}
}
