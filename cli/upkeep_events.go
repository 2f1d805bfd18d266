package cli

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/spf13/cobra"
	"golang.org/x/sync/errgroup"

	"muster/board"
	"muster/coordinator/api"
	"muster/internal/machines"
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
			if len(args) == 0 && len(a.others()) > 0 {
				return a.emitAllEvents(ctx, follow)
			}
			for event, err := range a.client.Events(ctx, strings.Join(args, ""), follow) {
				if err == nil {
					err = a.emitEvent(placed[board.Event]{a.on, event})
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

func (a *app) emitEvent(event placed[board.Event]) error {
	a.use(event.on)
	return a.emit(event.value, func() { a.printEvent(event.value) })
}

// emitAllEvents prints those of every machine: the past in the order of time, or all as they come.
func (a *app) emitAllEvents(ctx context.Context, follow bool) error {
	defer a.use(nil)
	if follow {
		return a.followAll(ctx)
	}
	events, err := gatherRows(ctx, a, func(ctx context.Context, client *api.Client) (events []board.Event, _ error) {
		for event, err := range client.Events(ctx, "", false) {
			if err != nil {
				return nil, err
			}
			events = append(events, event)
		}
		return events, nil
	})
	slices.SortStableFunc(events, func(a, b placed[board.Event]) int { return a.value.Time.Compare(b.value.Time) })
	for i := 0; i < len(events) && err == nil; i++ {
		err = a.emitEvent(events[i])
	}
	return err
}

func (a *app) followAll(ctx context.Context) error {
	following, ctx := errgroup.WithContext(ctx)
	var printing sync.Mutex
	follow := func(on *machines.Machine, client *api.Client) error {
		for event, err := range client.Events(ctx, "", true) {
			if err != nil && on != nil {
				warnMissing(on, err)
				break
			}
			if err == nil {
				printing.Lock()
				err = a.emitEvent(placed[board.Event]{on, event})
				printing.Unlock()
			}
			if err != nil {
				return err
			}
		}
		return nil
	}
	for _, m := range a.others() {
		following.Go(func() error {
			begin := sync.OnceFunc(func() { following.Go(func() error { return follow(m, m.Client()) }) })
			for status := range m.Keep(ctx) {
				if status.State == machines.Up {
					begin()
				} else if status.State != machines.Connecting {
					warnMissing(m, errors.New(status.Describe(m.Name)))
				}
			}
			return nil
		})
	}
	following.Go(func() error { return follow(nil, a.here) })
	return following.Wait()
}

func (o *output) printEvent(e board.Event) {
	detail := board.Plain(o.id(e.Message) + " " + e.Detail)
	if e.Refused != "" {
		detail = strings.TrimSpace(detail + " " + o.paint(yellow, "refused: "+string(e.Refused)))
	}
	when := o.paint(faint, e.Time.Local().Format(time.DateTime))
	o.println(strings.TrimSpace(fmt.Sprintf("%s  %-4s  %-6s  %-12s  %s", when, o.id(e.Subject), e.Source, e.Kind, detail)))
}
