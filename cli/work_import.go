package cli

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/charmbracelet/x/ansi"
	"github.com/spf13/cobra"

	"muster/board"
	"muster/coordinator/api"
)

var importSources = []string{string(board.TrackerGitHub), string(board.TrackerBeads), "-"}

func (a *app) workImportCommand() *cobra.Command {
	var f contractFlags
	var query api.IssueQuery
	var cmd *cobra.Command
	cmd = &cobra.Command{
		Use: "import github|beads|- [ISSUE...]", Short: "Draft items from a tracker's issues",
		Long: `Draft an item for each issue that has none yet. Nothing runs until you approve
it. With no ISSUE, it takes the open issues of github, or the ready ones of beads.

- reads one JSON object a line, with a key and a title, and optionally a goal,
criteria, checks, a priority, after (a list of keys) and a url.`,
		Example: `  muster work import github 12 15 --check "go test ./..." --pr
  muster work import github --label "good first issue"
  muster work import beads --blocked`,
		Args: func(_ *cobra.Command, args []string) error { return checkImport(args, query) },
		ValidArgsFunction: func(_ *cobra.Command, args []string, _ string) ([]string, cobra.ShellCompDirective) {
			if len(args) > 0 {
				return nil, cobra.ShellCompDirectiveNoFileComp
			}
			return importSources, cobra.ShellCompDirectiveNoFileComp
		},
		RunE: a.run(func(ctx context.Context, args []string) (err error) {
			if err := f.read(); err != nil {
				return err
			}
			f.Stated.Network, f.Stated.Sandbox = cmd.Flags().Changed("network"), cmd.Flags().Changed("sandbox")
			var candidates []board.Candidate
			if query.Tracker, query.Named = board.Tracker(args[0]), args[1:]; args[0] == "-" {
				candidates, err = readIssueLines()
			} else {
				candidates, err = a.client.Issues(ctx, f.Dir, query)
			}
			if err != nil {
				return err
			}
			items, err := a.client.Import(ctx, f.NewItem, candidates)
			if err != nil {
				return err
			}
			if i := slices.IndexFunc(items, func(it api.Imported) bool { return it.New }); i >= 0 {
				warnOfBase(items[i].BaseFacts)
			}
			return a.emit(list(items), func() {
				a.printImported(items)
				if query.Tracker == board.TrackerBeads && len(items) > 0 && !query.Blocked {
					a.hint("--blocked also takes the issues that wait for these, each to come after its blockers.")
				}
			})
		}),
	}
	flags := cmd.Flags()
	flags.SortFlags = false
	flags.StringArrayVar(&query.Labels, "label", nil, "only issues that have this `LABEL`")
	flags.StringVar(&query.Search, "search", "", "only GitHub's issues that match a `QUERY`")
	flags.BoolVar(&query.Blocked, "blocked", false, "also beads' issues that wait only for these")
	flags.StringArrayVar(&f.Checks, "check", nil, "a shell `COMMAND` that must exit 0")
	a.addTermsFlags(cmd, &f)
	dirFlag(cmd, &f.Dir, "work on")
	baseFlag(cmd, &f.Base)
	return cmd
}

func checkImport(args []string, query api.IssueQuery) error {
	if len(args) == 0 || !slices.Contains(importSources, args[0]) {
		return errors.New("say where the issues are: github, beads, or - for JSON lines")
	}
	switch source, narrowed := board.Tracker(args[0]), len(query.Labels) > 0 || query.Search != ""; {
	case query.Search != "" && source != board.TrackerGitHub:
		return errors.New("--search is only for github")
	case query.Blocked && source != board.TrackerBeads:
		return errors.New("--blocked is only for beads")
	case args[0] == "-" && (narrowed || len(args) > 1):
		return errors.New("- imports every line of standard input, and takes no ISSUE or --label")
	case narrowed && len(args) > 1:
		return errors.New("name the issues, or choose them with --label or --search, but not both")
	case slices.Contains(args, "") || slices.Contains(query.Labels, ""):
		return errors.New("an ISSUE or LABEL is empty")
	}
	return nil
}

func (o *output) printImported(items []api.Imported) {
	if len(items) == 0 {
		o.println("no issues to import")
		return
	}
	var rows [][]string
	var drafted []board.ItemID
	for _, it := range items {
		outcome := "imported before: " + o.phase(it.Item)
		if it.New {
			outcome, drafted = "drafted", append(drafted, it.ID)
		}
		rows = append(rows, []string{o.cell(faint, it.ID), o.cell(plain, it.Issue.Key), o.cell(bold, ansi.Truncate(board.Plain(it.Title), maxTextColumn, "…")), outcome})
	}
	o.table("ID ISSUE TITLE OUTCOME", rows)
	if len(drafted) > 0 {
		o.hint(fmt.Sprintf("Read a draft with: muster work show %s, and start it with: muster work approve %[1]s", drafted[0]))
	}
}
