package cli

import (
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"muster/board"
)

func (a *app) eventsCommand() *cobra.Command {
	var follow bool
	cmd := &cobra.Command{
		Use: "events [VIEW|ITEM]", Short: "Print the audit trail", SuggestFor: []string{"log", "logs"},
		Long: "Print the audit trail of a view, of an item and its Runs, or of everything:\nwhat happened, who asked for it or reported it, and what was refused. With\n--json, each line is one object.",
		Args: asInUse, ValidArgsFunction: a.completeViewsAndItems,
		RunE: a.run(func(ctx context.Context, args []string) error {
			if len(args) > 0 && args[0] == "" { // which the coordinator would take for all
				return board.Refuse(board.NotFound, `no view is called ""`)
			}
			for event, err := range a.client.Events(ctx, strings.Join(args, ""), follow) {
				if err == nil {
					err = a.emit(event, func() { a.printEvent(event) })
				}
				if err != nil {
					return err
				}
			}
			return nil
		}),
	}
	cmd.Flags().BoolVar(&follow, "follow", false, "go on printing events as they happen")
	return cmd
}

func (o *output) printEvent(e board.Event) {
	detail := board.Plain(e.Message.String() + " " + e.Detail)
	if e.Refused != "" {
		detail = strings.TrimSpace(detail + " " + o.paint(yellow, "refused: "+string(e.Refused)))
	}
	when := o.paint(faint, e.Time.Local().Format(time.DateTime))
	o.println(strings.TrimSpace(fmt.Sprintf("%s  %-4s  %-6s  %-12s  %s", when, e.Subject, e.Source, e.Kind, detail)))
}
