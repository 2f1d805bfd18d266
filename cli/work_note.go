package cli

import (
	"context"

	"github.com/spf13/cobra"

	"muster/board"
)

func (a *app) workNoteCommand() *cobra.Command {
	return a.onItem(&cobra.Command{
		Use: "note ITEM ACTION TEXT", Short: "Add a note to an Action that has not started",
		Long:    "Add a note to an Action that has not started. Its agent finds the note in its\nbrief, and so does the reviewer. A TEXT of - reads standard input.",
		Example: `  muster work note w4 cli "Call the flag --per-minute"`,
	}, func(ctx context.Context, id board.ItemID, args []string) error {
		text, err := readProse(args[1])
		if err != nil {
			return err
		}
		if _, err := a.client.Do(ctx, board.Note{Item: id, Action: board.ActionID(args[0]), Text: text}); err != nil {
			return err
		}
		return a.emitItem(ctx, id)
	})
}
