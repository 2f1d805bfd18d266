package cli

import (
	"context"
	"time"

	"github.com/charmbracelet/x/ansi"
	"github.com/spf13/cobra"

	"muster/board"
	"muster/coordinator/api"
	"muster/internal/textutil"
)

func (a *app) workLsCommand() *cobra.Command {
	var all bool
	cmd := &cobra.Command{
		Use: "ls", Short: "List the items", SuggestFor: []string{"list"},
		Args: asInUse, ValidArgsFunction: cobra.NoFileCompletions,
		RunE: a.run(func(ctx context.Context, _ []string) error {
			items, err := gatherRows(ctx, a, func(ctx context.Context, client *api.Client) ([]api.Item, error) { return client.Items(ctx, all) })
			if err != nil {
				return err
			}
			return emitAll(a, items, func() { a.printItems(items) })
		}),
	}
	cmd.Flags().BoolVar(&all, "all", false, "include archived items")
	return cmd
}

func (a *app) printItems(items []placed[api.Item]) {
	o := &a.output
	if len(items) == 0 {
		o.hint(`No work yet. Ask for some with: muster work add "a result"`)
		return
	}
	var rows [][]string
	for _, row := range items {
		a.use(row.on)
		it := row.value
		rows = append(rows, []string{
			o.cell(faint, it.ID), o.cell(bold, ansi.Truncate(board.Plain(it.Title), maxTextColumn, "…")), o.phase(it),
			o.cell(faint, textutil.Age(time.Since(it.Since))), o.baseTags(it.BaseFacts) + board.Summarize(it.Detail),
		})
	}
	o.table("ID TITLE PHASE FOR SUMMARY", rows)
}

var standingStyles = map[board.Standing]style{board.StandingNeedsYou: yellow, board.StandingWorking: cyan, board.StandingOver: faint}

func (o *output) phase(it api.Item) string {
	text, s := string(it.Phase), standingStyles[it.Standing]
	if it.Phase == board.PhaseDone {
		s = green
	}
	if it.Archived {
		text += " (archived)"
	}
	return o.cell(s, text)
}
