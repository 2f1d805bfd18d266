package cli

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"muster/board"
	"muster/coordinator/api"
	"muster/internal/digest"
)

func (a *app) activityCommand() *cobra.Command {
	return a.onView(&cobra.Command{
		Use: "activity VIEW", Short: "Print what was said and done in a view",
		Long: `Print what was said and done in a view, from the agent's own transcript: the
conversation, commands and how they ended, changed files, token use, and the
issues and pull requests that were named. Without a transcript, it shows the
messages that were sent. With --json it adds the view's latest events.`,
	}, func(ctx context.Context, id board.ViewID, _ []string) error {
		activity, err := a.client.Activity(ctx, id)
		if err != nil {
			return err
		}
		return a.emit(activity, func() { a.printActivity(activity) })
	})
}

func (o *output) printActivity(a api.Activity) {
	switch {
	case len(a.Entries) == 0:
		o.hint("Nothing has been said yet.")
	case a.Partial:
		o.println(o.paint(faint, "[the beginning is too far back to be read]"))
	}
	for i, e := range a.Entries {
		if i > 0 && (e.Spoken() || a.Entries[i-1].Spoken()) {
			o.println()
		}
		o.printEntry(e)
	}
	totals := []field{
		{"files", board.Plain(strings.Join(a.Files, ", "))},
		{"references", board.Plain(strings.Join(a.References, ", "))},
		{"tokens", exactTokens(a.Usage)},
		{"problems", o.cell(yellow, strings.Join(a.Diagnostics, "; "))},
	}
	if len(a.Entries) > 0 && slices.ContainsFunc(totals, func(f field) bool { return f.value != "" }) {
		o.println()
	}
	o.fields(totals...)
}

func (o *output) printEntry(e board.Entry) {
	text, ending := strings.TrimSpace(board.Printable(e.Text)), o.cell(green, e.Ending)
	if e.Ending == board.EndedBadly {
		ending = o.cell(red, strings.TrimSuffix(string(e.Ending)+": "+e.Detail, ": "))
	}
	switch e.Kind {
	case board.EntryPrompt:
		o.println(o.paint(bold, "> "+strings.ReplaceAll(text, "\n", "\n> ")))
	case board.EntryCommand:
		o.println(strings.TrimRight("  "+o.paint(faint, "$")+" "+board.Summarize(text)+"  "+ending, " "))
	case board.EntryEdit:
		o.println(strings.TrimRight("  "+o.paint(faint, "edit")+" "+board.Plain(text)+"  "+ending, " "))
	default:
		o.println(text)
	}
}

func exactTokens(u board.Usage) string {
	if u == (board.Usage{}) {
		return ""
	}
	return strings.TrimSuffix(fmt.Sprintf("%d in, %d cached, %d out, %s", u.Input, u.Cached, u.Output, digest.Cost(u)), ", ")
}
