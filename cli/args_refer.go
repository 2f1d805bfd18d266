package cli

import (
	"context"
	"encoding"

	"github.com/spf13/cobra"

	"muster/board"
	"muster/coordinator/api"
)

// viewID asks the coordinator only about a name, since no name looks like an id.
func (a *app) viewID(ctx context.Context, ref string) (id board.ViewID, err error) {
	if id.UnmarshalText([]byte(ref)) == nil && id != 0 {
		return id, nil
	}
	return a.client.Find(ctx, ref)
}

func messageID(ref string) (id board.MessageID, err error) {
	err = parseID(&id, "message", ref)
	return id, err
}

func itemID(ref string) (id board.ItemID, err error) {
	err = parseID(&id, "item", ref)
	return id, err
}

// parseID refuses the empty text, which in JSON stands for no id.
func parseID(id encoding.TextUnmarshaler, of, ref string) error {
	if ref == "" {
		return board.Refuse(board.NotFound, "the %s's id is empty", of)
	}
	return id.UnmarshalText([]byte(ref))
}

// isItem tells an ITEM from a VIEW, which no name can be mistaken for.
func isItem(ref string) (board.ItemID, bool) {
	id, err := itemID(ref)
	return id, err == nil
}

// viewAction is the work of a command whose first argument is a view.
type viewAction func(ctx context.Context, id board.ViewID, rest []string) error

// onView completes a command whose first argument is a view.
func (a *app) onView(cmd *cobra.Command, act viewAction) *cobra.Command {
	cmd.Args, cmd.ValidArgsFunction = asInUse, a.completeViews
	cmd.RunE = a.run(func(ctx context.Context, args []string) error {
		id, err := a.viewID(ctx, args[0])
		if err != nil {
			return err
		}
		return act(ctx, id, args[1:])
	})
	return cmd
}

// itemAction is the work of a command whose first argument is an item.
type itemAction func(ctx context.Context, id board.ItemID, rest []string) error

// onItem completes a command whose first argument is an item.
func (a *app) onItem(cmd *cobra.Command, act itemAction) *cobra.Command {
	cmd.Args, cmd.ValidArgsFunction = asInUse, a.completeItems
	cmd.RunE = a.run(func(ctx context.Context, args []string) error {
		id, err := itemID(args[0])
		if err != nil {
			return err
		}
		return act(ctx, id, args[1:])
	})
	return cmd
}

func describeView(state *board.State, view board.ViewID) api.View {
	return api.ViewOf(state, state.View(view))
}

func describeItem(state *board.State, id board.ItemID) api.Item {
	return api.ItemOf(state, state.Item(id))
}
