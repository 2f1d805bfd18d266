package cli

import (
	"context"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"muster/board"
	"muster/internal/textutil"
)

func (a *app) diffCommand() *cobra.Command {
	var asked board.Look
	return readingFlags(&asked, a.onView(&cobra.Command{
		Use: "diff VIEW", Short: "Print a view's changes",
		Long: `Print a view's changes, untracked files too. In a worktree that muster made,
that is everything since the base branch. In your own checkout, it is what is
not committed. The diff is cut at 2 MiB, and a byte that is not UTF-8 becomes
"?".

With --new, it has only what has changed since you marked it as read, here or on
the board. What came from the base branch meanwhile is left out.`,
	}, func(ctx context.Context, id board.ViewID, _ []string) error { return a.diff(ctx, id, 0, asked) }))
}

func (a *app) workDiffCommand() *cobra.Command {
	var asked board.Look
	return readingFlags(&asked, a.onItem(&cobra.Command{
		Use: "diff ITEM", Short: "Print an item's changes",
		Long: "Print an item's changes against its base, those not yet committed too. After a\nmerge, print what the merge brought in. The flags are those of diff.",
	}, func(ctx context.Context, id board.ItemID, _ []string) error { return a.diff(ctx, 0, id, asked) }))
}

func readingFlags(asked *board.Look, cmd *cobra.Command) *cobra.Command {
	cmd.Flags().BoolVar(&asked.New, "new", false, "print only what has changed since it was marked")
	cmd.Flags().BoolVar(&asked.MarkAll, "mark", false, "then remember the files that it shows whole as read")
	return cmd
}

func (a *app) diff(ctx context.Context, view board.ViewID, item board.ItemID, asked board.Look) (err error) {
	var diff string
	none := "Nothing has changed."
	if asked.New {
		none = "Nothing is new."
	}
	if asked.New || asked.MarkAll {
		diff, _, err = a.client.Read(ctx, view, item, asked)
	} else {
		diff, err = a.client.Diff(ctx, view, item)
	}
	if err != nil {
		return err
	}
	if _, cut := textutil.BeforeCut(diff); cut && asked.MarkAll {
		fmt.Fprintln(os.Stderr, "muster: warning: the diff is cut, so its last file and those after it are not marked; --new goes on from there")
	}
	return a.emit(struct {
		Diff string `json:"diff"`
	}{diff}, func() { a.printDiff(diff, none) })
}

var diffStyles = map[byte]style{'+': green, '-': red, '@': cyan, 'd': bold}

// printDiff spells out control characters for a terminal. Elsewhere it keeps them, so
// that the diff can be applied.
func (o *output) printDiff(diff, none string) {
	if !term.IsTerminal(int(os.Stdout.Fd())) {
		fmt.Fprint(o.stdout, diff)
		return
	}
	if diff == "" {
		o.hint(none)
	}
	for line := range strings.Lines(board.Visible(diff)) {
		o.println(o.paint(diffStyles[line[0]], strings.TrimSuffix(line, "\n")))
	}
}
