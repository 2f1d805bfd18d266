package cli

import (
	"context"
	"errors"
	"time"

	"github.com/spf13/cobra"

	"muster/coordinator/api"
	"muster/host/viewer"
	"muster/internal/demo"
	"muster/internal/home"
)

func (a *app) demoCommand() *cobra.Command {
	var pace time.Duration
	cmd := &cobra.Command{
		Use: "demo", Short: "Try the board, with scripted agents",
		Long: `Try the board, with scripted agents in a throwaway home and repository. The rest
is real: a dialog holds up a queue, and a WorkItem goes through a failed check
and a blocking review to its merge. It needs git, but no key and no network.
When you quit, it prints the digest of what has happened, and then its files and
processes are gone.`,
		Args: asInUse, ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if pace < 0 {
				return errors.New("--pace cannot be negative")
			}
			if err := terminal().Check(); err != nil {
				return ran(err)
			}
			began := time.Now()
			if err := demo.Run(cmd.Context(), pace, func(ctx context.Context, h home.Home) error { return a.demoBoard(ctx, h, began) }); err != nil {
				return ran(err)
			}
			a.hint("The demo has been cleared away. For your own agents, run: muster")
			return ran(a.stdout.Flush())
		},
	}
	cmd.Flags().DurationVar(&pace, "pace", demo.DefaultPace, "the `DURATION` of a scripted agent's step")
	return cmd
}

// demoBoard opens the board on the demo's own home, and ends with its digest.
func (a *app) demoBoard(ctx context.Context, h home.Home, began time.Time) error {
	client := api.NewClient(api.Local{Home: h, Answer: a.Answer})
	defer client.Close()
	if err := a.Tour(ctx, h, client, viewer.Local{Home: h}); err != nil || ctx.Err() != nil {
		return err
	}
	d, err := client.Digest(ctx, time.Since(began))
	if err != nil {
		return err
	}
	a.hint("This is what `muster digest` would tell you in the morning.")
	a.println()
	a.printDigest(d)
	a.println()
	return nil
}
