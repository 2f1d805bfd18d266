package cli

import (
	"context"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"muster/board"
	"muster/coordinator/api"
	"muster/internal/home"
	"muster/internal/textutil"
)

func (a *app) lsCommand() *cobra.Command {
	var all bool
	cmd := &cobra.Command{
		Use: "ls [WORD]...", Short: "List the views", SuggestFor: []string{"list", "ps"},
		Long: `List the views. As in the board's filter, each WORD must occur in a view's id,
name, summary, directory, branch, agent or reference. A WORD that begins with
"state:" picks states or groups, whose names may be shortened. The views of Runs
that have ended are listed only with --all or --json.`,
		Example: "  muster ls state:needs\n  muster ls codex api state:idle,archived",
		Args:    asInUse, ValidArgsFunction: cobra.NoFileCompletions,
		RunE: a.run(func(ctx context.Context, words []string) error {
			views, err := a.listViews(ctx, words, all)
			if err != nil {
				return err
			}
			return emitAll(a, views, func() {
				if len(words) > 0 && len(views) == 0 {
					a.hint("No view matches.")
					return
				}
				a.printViews(slices.DeleteFunc(views, func(v placed[api.View]) bool { return v.value.RunEnded && !all }))
			})
		}),
	}
	cmd.Flags().BoolVar(&all, "all", false, "include archived views, and those of ended Runs")
	return cmd
}

// listViews returns the views that the board's filter would show.
func (a *app) listViews(ctx context.Context, words []string, all bool) ([]placed[api.View], error) {
	filter := board.ParseFilter(strings.Join(words, " "))
	views, err := gatherRows(ctx, a, func(ctx context.Context, client *api.Client) ([]api.View, error) {
		return client.List(ctx, all || filter.Names(board.GroupArchived.Title()))
	})
	return slices.DeleteFunc(views, func(row placed[api.View]) bool {
		a.use(row.on)
		v := row.value
		text := strings.Join([]string{a.id(v.ID), a.id(v.Name), v.Summary, home.Abbreviate(v.Dir), v.Branch, v.Agent, v.Reference}, " ")
		return !filter.Allows(string(v.State), v.Group.Title()) || !filter.Finds(strings.ToLower(text))
	}), err
}

func (a *app) printViews(views []placed[api.View]) {
	o := &a.output
	if len(views) == 0 {
		o.hint(`No views yet. Start one with: muster new "a task"`)
		return
	}
	var rows [][]string
	for _, row := range views {
		a.use(row.on)
		v := row.value
		queued := ""
		if v.Queued > 0 {
			queued = strconv.Itoa(v.Queued)
		}
		rows = append(rows, []string{
			o.cell(faint, v.ID), o.cell(bold, v.Name), o.cell(plain, v.Agent), o.state(v),
			o.cell(faint, textutil.Age(time.Since(v.Since))), queued, o.summary(v),
		})
	}
	o.table("ID NAME AGENT STATE FOR QUEUED SUMMARY", rows)
}

// summary puts first what must not be cut off.
func (o *output) summary(v api.View) string {
	var words []string
	if v.Unread {
		words = append(words, o.paint(yellow, "[unread]"))
	}
	if v.AwaitsApproach && v.Reason != board.ReasonApproach {
		words = append(words, o.paint(cyan, "[planning]"))
	}
	if v.Pull.URL != "" {
		words = append(words, o.paint(faint, "["+v.Pull.Short()+" "+v.Pull.Summary()+"]"))
	} else if short := board.ShortReference(v.Reference); short != "" {
		words = append(words, o.paint(faint, "["+short+"]"))
	}
	return strings.Join(append(words, o.baseTags(v.BaseFacts)+board.Plain(v.Summary)), " ")
}
