package cli

import (
	"context"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"muster/board"
)

func (a *app) diffCommand() *cobra.Command {
	return a.onView(&cobra.Command{
		Use: "diff VIEW", Short: "Print a view's changes",
		Long: `Print a view's changes, untracked files too. In a worktree that muster made,
that is everything since the base branch. In your own checkout, it is what is
not committed. The diff is cut at 2 MiB, and a byte that is not UTF-8 becomes
"?".`,
	}, func(ctx context.Context, id board.ViewID, _ []string) error {
		diff, err := a.client.DiffOfView(ctx, id)
		if err != nil {
			return err
		}
		return a.emitDiff(diff)
	})
}

func (a *app) workDiffCommand() *cobra.Command {
	return a.onItem(&cobra.Command{
		Use: "diff ITEM", Short: "Print an item's changes",
		Long: "Print an item's changes against its base, those not yet committed too. After a\nmerge, print what the merge brought in.",
	}, func(ctx context.Context, id board.ItemID, _ []string) error {
		diff, err := a.client.DiffOfItem(ctx, id)
		if err != nil {
			return err
		}
		return a.emitDiff(diff)
	})
}

func (o *output) emitDiff(diff string) error {
	return o.emit(struct {
		Diff string `json:"diff"`
	}{diff}, func() { o.printDiff(diff) })
}

var diffStyles = map[byte]style{'+': green, '-': red, '@': cyan, 'd': bold}

// printDiff spells out control characters for a terminal. Elsewhere it keeps them, so
// that the diff can be applied.
func (o *output) printDiff(diff string) {
	if !term.IsTerminal(int(os.Stdout.Fd())) {
		fmt.Fprint(o.stdout, diff)
		return
	}
	if diff == "" {
		o.hint("Nothing has changed.")
	}
	for line := range strings.Lines(board.Visible(diff)) {
		o.println(o.paint(diffStyles[line[0]], strings.TrimSuffix(line, "\n")))
	}
}
