package cli

import (
	"context"
	"errors"
	"slices"

	"github.com/spf13/cobra"

	"muster/board"
)

func (a *app) workEditCommand() *cobra.Command {
	var f contractFlags
	var rowVersion int64
	var message string
	cmd := &cobra.Command{
		Use: "edit ITEM", Short: "Change an item",
		Long: `Change an item. --criterion, --check and --after replace their whole list, and
an empty value clears it, as it does --on. If the goal or the criteria change,
Runs that were told the old ones are replaced. If the item was already accepted,
a change to its contract means that it has to pass its checks and review again.
--attach adds to the attachments, and Runs at work start again with them.
--merge=false also takes back a merge that is queued.`,
		Example: `  muster work edit w4 --check "go vet ./..." --check "go test ./..."`,
	}
	a.onItem(cmd, func(ctx context.Context, id board.ItemID, _ []string) error {
		if err := f.read(); err != nil {
			return err
		}
		edit := f.edit(id, cmd.Flags().Changed)
		edit.Message = only(cmd.Flags().Changed("message"), message)
		if edit == (board.EditItem{Item: id}) {
			return usageError{errors.New("no flag says what to change"), cmd.CommandPath()}
		}
		if _, err := a.client.DoAt(ctx, rowVersion, edit); err != nil {
			return err
		}
		if err := a.approveOrAccept(ctx, id, f); err != nil {
			return err
		}
		return a.emitItem(ctx, id)
	})
	cmd.Flags().StringVar(&f.Title, "title", "", "the `TITLE`")
	a.addContractFlags(cmd, &f)
	cmd.Flags().StringVar(&message, "message", "", "the commit `MESSAGE` for its merge, in place of the writer's")
	numberFlag(cmd, &rowVersion, "revision", "refuse unless `REVISION` is still its revision number")
	return cmd
}

func (f contractFlags) edit(id board.ItemID, given func(flag string) bool) board.EditItem {
	filled := func(list []string) []string {
		return slices.DeleteFunc(append([]string{}, list...), func(text string) bool { return text == "" })
	}
	return board.EditItem{
		Item: id, Title: only(given("title"), f.Title), Goal: only(given("goal"), f.Goal),
		Criteria: only(given("criterion"), filled(f.Criteria)), Checks: only(given("check"), filled(f.Checks)),
		Writer: only(given("agent"), f.Writer), ReviewedBy: only(given("reviewer"), f.ReviewedBy),
		Attach: only(given("attach"), f.Attachments),
		Risk:   only(given("risk"), f.Risk), Workflow: only(given("workflow"), f.Workflow),
		Priority: only(given("priority"), f.Priority), After: only(given("after"), list(f.After)),
		MaxTokens: only(given("max-tokens"), f.MaxTokens),
		AutoMerge: only(given("merge"), f.AutoMerge), PR: only(given("pr"), f.PR), On: only(given("on"), f.On),
		Network: only(given("network"), f.Network), Sandbox: only(given("sandbox"), f.Sandbox),
	}
}

func only[T any](given bool, value T) *T {
	if !given {
		return nil
	}
	return &value
}
