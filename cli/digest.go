package cli

import (
	"context"
	"time"

	"github.com/charmbracelet/x/ansi"
	"github.com/spf13/cobra"

	"muster/board"
	"muster/coordinator/api"
	"muster/internal/digest"
)

func (a *app) digestCommand() *cobra.Command {
	period := digest.DefaultPeriod
	cmd := &cobra.Command{
		Use: "digest", Short: "Say what has happened, and what needs you",
		Long: `Say what has happened, and what needs you: the questions that wait, what is ready
to merge, what has merged, the turns that have ended and what is still going; then
failovers, usage limits, time and tokens.

What needs you, is ready or is still going is listed however long it has been so.
The rest is of the period, even if it has been archived since.`,
		Example: "  muster digest\n  muster digest --since 3d --json",
		Args:    asInUse, ValidArgsFunction: cobra.NoFileCompletions,
		RunE: a.run(func(ctx context.Context, _ []string) error {
			all, err := gather(ctx, a, func(ctx context.Context, client *api.Client) (board.Digest, error) { return client.Digest(ctx, period) })
			if err != nil {
				return err
			}
			d := all[0].value
			if a.on != nil {
				d = board.NewState(board.Changes{}).Digest(d.Since, d.Until, nil) // an empty one, to include it in
			}
			for _, part := range all {
				if part.on != nil {
					d.Include(part.on.Name, part.value)
				}
			}
			a.use(nil) // its ids are whole already
			return a.emit(d, func() { a.printDigest(d) })
		}),
	}
	cmd.Flags().Var(parsed(func(text string) (err error) {
		period, err = parseAge(text)
		return err
	}), "since", "how far back to look: a `DURATION` such as 10h or 3d (default 24h)")
	return cmd
}

var toneStyles = [...]style{
	digest.Plain: plain, digest.Strong: bold, digest.Faint: faint, digest.Good: green, digest.Busy: cyan, digest.Alert: yellow, digest.Danger: red,
}

func (o *output) printDigest(d board.Digest) {
	layout := digest.Layout{
		Width: o.width, Method: ansi.GraphemeWidth, Now: d.Until.In(time.Local),
		Paint: func(tone digest.Tone, text string) string { return o.paint(toneStyles[tone], text) },
	}
	for _, line := range layout.Lines(d) {
		o.println(line.Text)
	}
}
