package cli

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"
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
on every machine, newest first. Letter case and accents do not matter, and a
word of three letters or more also finds those that begin with it. Words in
double quotes must follow one another. No other sign or word is an operator.`,
		Example: `  muster search flaky watcher
  muster search '"rate limit"' --limit 5
  muster search 認証`,
		Annotations: map[string]string{takesAnyWord: "yes"},
		Args:        asInUse, ValidArgsFunction: cobra.NoFileCompletions,
		RunE: a.run(func(ctx context.Context, words []string) error {
			text := strings.Join(words, " ")
			hits, err := a.searchAll(ctx, text, limit)
			if err != nil {
				return err
			}
			return emitAll(a, hits, func() { a.printHits(hits, text, limit) })
		}),
	}
	numberFlag(cmd, &limit, "limit", fmt.Sprintf("print at most this `NUMBER` of hits (default %d)", limit))
	return cmd
}

// searchAll gives a machine that answers at all as long as it needs, since its index may have much to take in.
func (a *app) searchAll(ctx context.Context, text string, limit int) (hits []placed[api.Hit], err error) {
	clients, err := gather(ctx, a, func(ctx context.Context, client *api.Client) (_ *api.Client, err error) {
		if client.Machine() != "" {
			_, err = client.Status(ctx)
		}
		return client, err
	})
	if err != nil {
		return nil, err
	}
	found, errs := make([][]api.Hit, len(clients)), make([]error, len(clients))
	var searching sync.WaitGroup
	for i, client := range clients {
		searching.Go(func() { found[i], errs[i] = client.value.Search(ctx, text, limit) })
	}
	if searching.Wait(); errs[0] != nil {
		return nil, errs[0]
	}
	for i, client := range clients {
		if errs[i] != nil {
			warnMissing(client.on, errs[i])
		}
		for _, hit := range found[i] {
			hits = append(hits, placed[api.Hit]{client.on, hit})
		}
	}
	slices.SortStableFunc(hits, func(a, b placed[api.Hit]) int { return b.value.At.Compare(a.value.At) })
	return hits[:min(len(hits), limit)], nil
}

func (a *app) printHits(hits []placed[api.Hit], text string, limit int) {
	o := &a.output
	exact, bare := search.Parse(text)
	for _, found := range hits {
		a.use(found.on)
		hit := found.value
		about := string(hit.Kind) + ", " + textutil.Age(time.Since(hit.At)) + " ago"
		if hit.Archived {
			about += ", archived"
		}
		o.println(o.cell(faint, o.id(hit.Subject)), o.cell(bold, hit.Name), " "+o.cell(faint, about))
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
