package cli

import (
	"context"
	"errors"
	"fmt"
	"math"
	"os"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"muster/board"
	"muster/coordinator/api"
	"muster/internal/home"
	"muster/internal/textutil"
)

const day = 24 * time.Hour

// pruning is what prune prints.
type pruning struct {
	api.Prunable
	// Deleted and FilesDeleted say whether the rows and the files have gone, or were only listed.
	Deleted      bool `json:"deleted"`
	FilesDeleted bool `json:"files_deleted"`
}

func (a *app) pruneCommand() *cobra.Command {
	var files, yes bool
	olderThan := 30 * day
	cmd := &cobra.Command{
		Use: "prune", Short: "Delete views and items that were archived long ago",
		Long: `List the views and items that were archived more than 30 days ago, and delete
them if you confirm it or give --yes. Their messages, briefs, events and last
screens go with them, and their ids are never used again. The agents' own
transcripts and your repositories are not touched.

A row whose worktree or branch was kept is skipped. Once you have merged or
removed what was kept, archive the row again and it can be pruned. Files that
were set aside from a worktree stay until you give --files, in this run or a
later one.`,
		Example: "  muster prune\n  muster prune --older-than 7d --files --yes",
		Args:    asInUse, ValidArgsFunction: cobra.NoFileCompletions,
		RunE: a.run(func(ctx context.Context, _ []string) error { return a.prune(ctx, olderThan, files, yes) }),
	}
	cmd.Flags().Var(parsed(func(text string) (err error) {
		olderThan, err = parseAge(text)
		return err
	}), "older-than", "a `DURATION` such as 12h or 7d (default 30d)")
	cmd.Flags().BoolVar(&files, "files", false, "delete the files that were set aside too")
	cmd.Flags().BoolVar(&yes, "yes", false, "delete without asking")
	return cmd
}

// parseAge reads a length of time that may begin with days, such as 30d or 1d12h.
func parseAge(text string) (time.Duration, error) {
	days, rest, hasDays := strings.Cut(strings.ToLower(strings.TrimSpace(text)), "d")
	if !hasDays {
		days, rest = "0", days
	} else if rest == "" {
		rest = "0"
	}
	n, daysErr := strconv.ParseFloat(days, 64)
	length, err := time.ParseDuration(rest)
	if total := n*float64(day) + float64(length); daysErr == nil && err == nil && n >= 0 && length >= 0 && total < math.MaxInt64 {
		return time.Duration(total), nil
	}
	return 0, errors.New("it should be a length of time, such as 12h or 30d")
}

func (a *app) prune(ctx context.Context, olderThan time.Duration, files, yes bool) (err error) {
	var p pruning
	if p.Prunable, err = a.client.Prunable(ctx, olderThan); err != nil {
		return err
	}
	command := board.Prune{OlderThan: olderThan}
	for _, row := range p.Rows {
		command.Rows.Add(row.ID)
	}
	for _, folder := range p.Files {
		if files {
			command.FilesOf.Add(folder.ID)
		}
	}
	what := describePruning(command)
	if !a.json {
		a.printPrunable(p.Prunable, files)
		if err := a.stdout.Flush(); err != nil {
			return err
		}
		yes = yes || what != "" && confirm("Delete "+what+" for good?")
	}
	if yes {
		if _, err := a.client.Do(ctx, command); err != nil {
			return err
		}
	}
	p.Deleted, p.FilesDeleted = yes, yes && files
	return a.emit(p, func() {
		switch {
		case what == "":
			a.println("nothing to prune")
		case yes:
			a.println("pruned", what)
		default:
			a.println("nothing was deleted; with --yes, this deletes", what)
		}
	})
}

func describePruning(command board.Prune) string {
	var parts []string
	if n := len(command.Rows.Views); n > 0 {
		parts = append(parts, textutil.Count(n, "view"))
	}
	if n := len(command.Rows.Items); n > 0 {
		parts = append(parts, textutil.Count(n, "item"))
	}
	if n := len(command.FilesOf.IDs()); n > 0 {
		parts = append(parts, textutil.Count(n, "folder")+" of files")
	}
	return strings.Join(parts, " and ")
}

func (o *output) printPrunable(p api.Prunable, files bool) {
	var rows [][]string
	for _, row := range p.Rows {
		rows = append(rows, []string{o.cell(faint, o.id(row.ID)), o.cell(bold, row.Name), textutil.Age(time.Since(row.ArchivedAt)) + " ago"})
	}
	if len(rows) > 0 {
		o.table("ID NAME ARCHIVED", rows)
	}
	for _, row := range p.Skipped {
		o.println(o.paint(yellow, "skipped"), board.Plain(fmt.Sprintf("%s (%s): %s", o.id(row.ID), row.Name, row.Reason)))
	}
	for _, folder := range p.Files {
		line := fmt.Sprintf("set aside from %s: %s, %s", o.id(folder.ID), home.Abbreviate(folder.Path), sizeInWords(folder.Size))
		if !files {
			line += "; it stays without --files"
		}
		o.println(board.Plain(line))
	}
}

// confirm asks a person at a terminal. With nobody there, the answer is no.
func confirm(question string) bool {
	if !term.IsTerminal(int(os.Stdin.Fd())) || !term.IsTerminal(int(os.Stderr.Fd())) {
		return false
	}
	fmt.Fprint(os.Stderr, question+" [y/N] ")
	answer := strings.ToLower(readAnswer())
	return answer == "y" || answer == "yes"
}
