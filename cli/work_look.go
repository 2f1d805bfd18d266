package cli

import (
	"context"
	"fmt"
	"os"
	"strings"
	"time"

	"github.com/charmbracelet/x/ansi"
	"github.com/spf13/cobra"

	"muster/board"
	"muster/coordinator/api"
	"muster/coordinator/workspace"
	"muster/internal/human"
)

func (a *app) workLsCommand() *cobra.Command {
	var all bool
	cmd := &cobra.Command{
		Use: "ls", Short: "List the items", SuggestFor: []string{"list"},
		Args: asInUse, ValidArgsFunction: cobra.NoFileCompletions,
		RunE: a.run(func(ctx context.Context, _ []string) error {
			items, err := a.client.Items(ctx, all)
			if err != nil {
				return err
			}
			return a.emit(list(items), func() { a.printItems(items) })
		}),
	}
	cmd.Flags().BoolVar(&all, "all", false, "include archived items")
	return cmd
}

func (o *output) printItems(items []api.Item) {
	if len(items) == 0 {
		o.hint(`No work yet. Ask for some with: muster work add "a result"`)
		return
	}
	var rows [][]string
	for _, it := range items {
		rows = append(rows, []string{
			o.cell(faint, it.ID), o.cell(bold, ansi.Truncate(board.Plain(it.Title), maxTextColumn, "…")), o.phase(it),
			o.cell(faint, human.Age(time.Since(it.Since))), board.Summarize(itemReason(it)),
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

func (a *app) workDiffCommand() *cobra.Command {
	return a.onItem(&cobra.Command{
		Use: "diff ITEM", Short: "Print an item's changes",
		Long: "Print an item's changes against its base, those not yet committed too. After a\nmerge, print what the merge brought in.",
	}, func(ctx context.Context, id board.ItemID, _ []string) error {
		state, err := a.stateOf(ctx, id)
		if err != nil {
			return err
		}
		diff, err := workspace.DiffOfItem(ctx, state.Item(id), os.Environ())
		if err != nil {
			return err
		}
		return a.emitDiff(diff)
	})
}

var diffStyles = map[byte]style{'+': green, '-': red, '@': cyan, 'd': bold}

// printDiff changes no byte unless a terminal is reading, so that it can be applied.
func (o *output) printDiff(diff string) {
	if !o.watched() {
		fmt.Fprint(o.stdout, diff)
		return
	}
	if diff == "" {
		o.hint("Nothing has changed.")
	}
	for line := range strings.Lines(board.Printable(diff)) {
		o.println(o.paint(diffStyles[line[0]], strings.TrimSuffix(line, "\n")))
	}
}

func (a *app) workBriefCommand() *cobra.Command {
	return &cobra.Command{
		Use: "brief RUN", Short: "Print all that a Run was told",
		Long: "Print all that a Run was told. RUN is an id such as r9, from work show.",
		Args: asInUse, ValidArgsFunction: a.completeRuns,
		RunE: a.run(func(ctx context.Context, args []string) error {
			var run board.RunID
			if err := run.UnmarshalText([]byte(args[0])); err != nil {
				return err
			}
			brief, err := a.client.Brief(ctx, run)
			if err != nil {
				return err
			}
			return a.emit(struct {
				Run   board.RunID `json:"run"`
				Brief string      `json:"brief"`
			}{run, brief}, func() { a.println(board.Printable(brief)) })
		}),
	}
}

func (a *app) completeRuns(cmd *cobra.Command, args []string, _ string) ([]string, cobra.ShellCompDirective) {
	return a.completeFrom(cmd, args, func(state *board.State) (choices []string) {
		for _, v := range state.Views() {
			if v.Run != 0 && !v.Archived {
				choices = append(choices, cobra.CompletionWithDesc(v.Run.String(), v.Name))
			}
		}
		return choices
	})
}
