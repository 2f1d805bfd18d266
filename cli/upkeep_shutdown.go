package cli

import (
	"context"

	"github.com/spf13/cobra"

	"muster/board"
	"muster/coordinator/api"
	"muster/internal/textutil"
)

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
			if sessions && a.client.Used() {
				if result.Stopped, err = a.stopAll(ctx); err != nil {
					return err
				}
			}
			if err := a.client.Shutdown(ctx); err != nil {
				return err
			}
			return a.emit(result, func() {
				if sessions {
					a.println("stopped", textutil.Count(result.Stopped, "session"), "and the coordinator")
				} else {
					a.println("stopped the coordinator; sessions go on")
				}
			})
		}),
	}
	cmd.Flags().BoolVar(&sessions, "sessions", false, "stop every session too")
	return cmd
}

// stopAll stops the views that have a session, or are about to resume one.
func (a *app) stopAll(ctx context.Context) (stopped int, err error) {
	if err := a.client.HoldJobs(ctx); err != nil { // or a stopped Run would be tried again at once
		return 0, err
	}
	state, err := a.client.Live(ctx)
	if err != nil {
		return 0, err
	}
	var running []string
	for _, v := range state.Views() {
		if now := state.Row(v).State; v.Session.Life != board.Over || now == board.StateStarting || now == board.StateWorking {
			running = append(running, v.ID.String())
		}
	}
	stop := func(id board.ViewID) board.Command { return board.Stop{View: id, Shutdown: true} }
	if _, failed := a.apply(ctx, verb{do: a.sends(stop), settle: (*api.Client).AwaitSettled}, running); len(failed) > 0 {
		return 0, failed
	}
	return len(running), nil
}
