package cli

import (
	"context"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"muster/board"
	"muster/coordinator/api"
	"muster/internal/textutil"
)

func (a *app) updateCommand() *cobra.Command {
	return a.onView(&cobra.Command{
		Use: "update VIEW", Short: "Bring the base into a view's worktree",
		Long: `Bring the base into a view's worktree, by a merge. A remote base is fetched
first. Uncommitted work stays uncommitted unless it is in the way or there is a
conflict; then it is committed first. A conflict is left in the files, and the
agent gets a follow-up that asks it to resolve it.`,
	}, func(ctx context.Context, id board.ViewID, _ []string) error {
		if _, err := a.client.Do(ctx, board.Update{View: id}); err != nil {
			return err
		}
		if _, err := a.client.AwaitView(ctx, id, nil, api.ViewUpdated, nil); err != nil {
			return err
		}
		state, err := a.client.StateOfView(ctx, id)
		if err != nil {
			return err
		}
		v, view := state.View(id), describeView(state, id)
		warnOfBase(view.BaseFacts)
		return a.emit(view, func() { a.println(board.Plain(v.Name + " " + api.UpdateOutcome(v.Updating, v.Place.Base))) })
	})
}

func (a *app) workUpdateCommand() *cobra.Command {
	return &cobra.Command{
		Use: "update ITEM...", Short: "Bring the base into items' branches",
		Long: `Bring the base into each item's branch, by a merge. A remote base is fetched
first. The item's checks then run again, and a review that it has passed stands.
A conflict goes to its writer as a revision. The command waits for neither.`,
		Args: asInUse, ValidArgsFunction: a.completeItems,
		RunE: a.run(func(ctx context.Context, refs []string) error {
			outcomes := map[string]string{}
			items, failed := eachRow(ctx, a, refs, func(ref string) (none api.Item, err error) {
				id, err := itemID(ref)
				if err != nil {
					return none, err
				}
				if _, err := a.client.Do(ctx, board.Update{Item: id}); err != nil {
					return none, err
				}
				return a.settleItem(ctx, id, nil, func(state *board.State, it *board.Item) (bool, error) {
					outcomes[a.id(id)] = api.UpdateOutcome(it.Updating, it.Place.Base)
					return api.ItemUpdated(state, it)
				})
			})
			for _, it := range items {
				warnOfBase(it.value.BaseFacts)
			}
			return emitEach(a, items, failed, func(it api.Item) { a.println(it.ID, board.Plain(outcomes[a.id(it.ID)])) })
		}),
	}
}

func warnOfBase(facts api.BaseFacts) {
	if facts.BaseWarning != "" {
		fmt.Fprintln(os.Stderr, "muster: warning:", board.Plain(facts.BaseWarning))
	}
}

func behindText(facts api.BaseFacts, base string) string {
	if facts.Behind == 0 {
		return ""
	}
	return textutil.Count(facts.Behind, "commit") + " of " + board.Plain(base)
}

// baseTags are what a row of a list says of its base, each with a space after it.
func (o *output) baseTags(facts api.BaseFacts) (tags string) {
	if facts.Behind > 0 {
		tags = o.paint(faint, fmt.Sprintf("[%d behind]", facts.Behind)) + " "
	}
	if !facts.BaseAsOf.IsZero() {
		tags += o.paint(yellow, "[base not fetched]") + " "
	}
	return tags
}
