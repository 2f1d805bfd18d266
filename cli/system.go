package cli

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"muster/board"
	"muster/internal/home"
	"muster/internal/human"
)

func (a *app) eventsCommand() *cobra.Command {
	var follow bool
	cmd := &cobra.Command{
		Use: "events [VIEW|ITEM]", Short: "Print the audit trail", SuggestFor: []string{"log", "logs"},
		Long: "Print the audit trail of a view, of an item and its Runs, or of all: what\nhappened, on whose word, and what was refused. With --json it is one object a\nline.",
		Args: asInUse, ValidArgsFunction: a.completeViewsAndItems,
		RunE: a.run(func(ctx context.Context, args []string) error {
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

func (a *app) statusCommand() *cobra.Command {
	return &cobra.Command{
		Use: "status", Short: "Describe the coordinator", Args: asInUse, ValidArgsFunction: cobra.NoFileCompletions,
		RunE: a.run(func(ctx context.Context, _ []string) error {
			status, err := a.client.Status(ctx)
			if err != nil {
				return err
			}
			return a.emit(status, func() {
				a.fields(
					field{"version", status.Version},
					field{"coordinator", "pid " + strconv.Itoa(status.CoordinatorPID)},
					field{"board", human.Count(status.Views, "view") + ", " + human.Count(status.Sessions, "session")},
					field{"database", home.Abbreviate(status.Database)},
					field{"configuration", home.Abbreviate(status.Config)},
				)
			})
		}),
	}
}

func (a *app) shutdownCommand() *cobra.Command {
	var sessions bool
	cmd := &cobra.Command{
		Use: "shutdown", Short: "Stop the coordinator until the next command",
		Long: "Stop the coordinator until the next command. Sessions go on, but nothing is\ndelivered to them meanwhile.",
		Args: asInUse, ValidArgsFunction: cobra.NoFileCompletions,
		RunE: a.runRegardless(func(ctx context.Context, _ []string) (err error) {
			var result struct {
				Stopped int `json:"sessions_stopped"`
			}
			if sessions && a.used() {
				if result.Stopped, err = a.stopAll(ctx); err != nil {
					return err
				}
			}
			if err := a.client.Shutdown(ctx); err != nil {
				return err
			}
			return a.emit(result, func() {
				if sessions {
					a.println("stopped", human.Count(result.Stopped, "session"), "and the coordinator")
				} else {
					a.println("stopped the coordinator; sessions go on")
				}
			})
		}),
	}
	cmd.Flags().BoolVar(&sessions, "sessions", false, "stop every session too")
	return cmd
}

// used reports whether a coordinator has ever run in the home.
func (a *app) used() bool {
	_, err := os.Stat(a.home.Database())
	return !errors.Is(err, fs.ErrNotExist)
}

// stopAll stops the views that have a session, or are about to resume one.
func (a *app) stopAll(ctx context.Context) (stopped int, err error) {
	if err := a.client.HoldJobs(ctx); err != nil { // or a stopped Run would be tried again at once
		return 0, err
	}
	state, err := a.wholeBoard(ctx)
	if err != nil {
		return 0, err
	}
	var running []string
	for _, v := range state.Views() {
		if now := state.Row(v).State; v.Session.Life != board.Over || now == board.StateStarting || now == board.StateWorking {
			running = append(running, v.ID.String())
		}
	}
	if _, failed := a.apply(ctx, verb{do: a.sends(stop), settle: a.awaitSettled}, running); len(failed) > 0 {
		return 0, failed
	}
	return len(running), nil
}
