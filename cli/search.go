package cli

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"muster/board"
	"muster/coordinator/api"
	"muster/internal/search"
	"muster/internal/textutil"
)

func (a *app) searchCommand() *cobra.Command {
	limit := api.DefaultHits
	cmd := &cobra.Command{
		Use: "search WORD...", Short: "Find what was said in any conversation", SuggestFor: []string{"find", "grep"},
		Long: `Find the prompts, replies and WorkItems that have every WORD, archived ones too,
newest first. Letter case and accents do not matter, and a word of three letters
or more also finds those that begin with it. Words in double quotes must follow
one another. No other sign or word is an operator.`,
		Example: `  muster search flaky watcher
  muster search '"rate limit"' --limit 5
  muster search 認証`,
		Annotations: map[string]string{takesAnyWord: "yes"},
		Args:        asInUse, ValidArgsFunction: cobra.NoFileCompletions,
		RunE: a.run(func(ctx context.Context, words []string) error {
			text := strings.Join(words, " ")
			hits, err := gatherRows(ctx, a, func(ctx context.Context, client *api.Client) ([]api.Hit, error) {
				return client.Search(ctx, text, limit)
			})
			if err != nil {
				return err
			}
			if len(a.others()) > 0 {
				slices.SortStableFunc(hits, func(a, b placed[api.Hit]) int { return b.value.At.Compare(a.value.At) })
				hits = hits[:min(len(hits), limit)]
			}
			return emitAll(a, hits, func() { a.printHits(hits, text, limit) })
		}),
	}
	numberFlag(cmd, &limit, "limit", fmt.Sprintf("print at most this `NUMBER` of hits (default %d)", limit))
	return cmd
}

func (a *app) printHits(hits []placed[api.Hit], text string, limit int) {
	o := &a.output
	exact, bare := search.Parse(text)
	for _, row := range hits {
		a.use(row.on)
		hit := row.value
		about := string(hit.Kind) + ", " + textutil.Age(time.Since(hit.At)) + " ago"
		if hit.Archived {
			about += ", archived"
		}
		o.println(o.cell(faint, o.id(hit.Subject)), o.cell(bold, hit.Name), " "+o.paint(faint, about))
		for _, line := range o.paragraph(hit.Text, 0) {
			o.println(sectionIndent + o.highlight(line, append(exact, bare...)))
		}
	}
	switch len(hits) {
	case 0:
		o.hint("Nothing was found.")
	case limit:
		o.hint(fmt.Sprintf("These are the newest %d; --limit gives more.", limit))
	}
}

func (o *output) highlight(line string, query search.Query) string {
	if !o.colored {
		return line
	}
	var painted strings.Builder
	done := 0
	for _, at := range query.Find(line, board.MaxSummaryLength) {
		painted.WriteString(line[done:at.From] + o.paint(yellow, line[at.From:at.To]))
		done = at.To
	}
	return painted.String() + line[done:]
}
