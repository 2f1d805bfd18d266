package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/spf13/cobra"

	"muster/board"
	"muster/coordinator/api"
)

// contractFlags are those that add and edit share.
type contractFlags struct {
	api.Draft
	risks           []board.Risk
	workflows       []board.Workflow
	after           []string
	approve, accept bool
}

func (a *app) contractFlags(cmd *cobra.Command, f *contractFlags) {
	flags := cmd.Flags()
	flags.SortFlags = false
	flags.StringVar(&f.Goal, "goal", "", "the `GOAL` in full; - reads standard input")
	flags.StringArrayVar(&f.Criteria, "criterion", nil, "a `CRITERION` that the review holds the work to")
	flags.StringArrayVar(&f.Checks, "check", nil, "a shell `COMMAND` that must exit 0")
	choiceFlag(cmd, &f.risks, "risk", board.Risks, "the `RISK` (default medium)")
	choiceFlag(cmd, &f.workflows, "workflow", board.Workflows, "the `WORKFLOW` (default reviewed)")
	flags.StringSliceVar(&f.after, "after", nil, "an `ITEM` that must be done first")
	flags.IntVar(&f.Priority, "priority", 0, "a higher `NUMBER` goes first")
	flags.BoolVar(&f.AutoMerge, "merge", false, "merge it as soon as it is accepted")
	flags.BoolVar(&f.approve, "approve", false, "approve it too")
	acceptFlag(cmd, &f.accept)
	completeFlag(cmd, "after", func(cmd *cobra.Command, _ []string, begun string) ([]string, cobra.ShellCompDirective) {
		return a.completeItems(cmd, nil, begun)
	})
}

// read finishes the draft from the flags that are not yet in its terms.
func (f *contractFlags) read() (err error) {
	if f.Goal == "-" {
		if f.Goal, err = readText(f.Goal); err != nil {
			return err
		}
	}
	f.Risk, f.Workflow = lastOf(f.risks), lastOf(f.workflows)
	var failed failures
	if f.After, failed = each(f.after, itemID); len(failed) > 0 {
		return failed
	}
	return nil
}

// lastOf is the value of a flag that may have been given again.
func lastOf[T any](given []T) (last T) {
	if len(given) > 0 {
		last = given[len(given)-1]
	}
	return last
}

func (a *app) workAddCommand() *cobra.Command {
	var f contractFlags
	cmd := &cobra.Command{
		Use: "add TITLE", Short: "Draft an item, and print its id", SuggestFor: []string{"new", "create"},
		Long: `Draft an item, and print its id. Nothing runs until it is approved. Without a
goal, the title is the goal. --criterion, --check, --after and --attach can be
given several times.`,
		Example: `  muster work add "Add rate limits" --goal "100 requests a minute for each key" \
    --criterion "Answers 429 with Retry-After" --check "go test ./..." --approve`,
		Args: asInUse, ValidArgsFunction: cobra.NoFileCompletions,
		RunE: a.run(func(ctx context.Context, args []string) error {
			f.Title = args[0]
			return a.addItem(ctx, f)
		}),
	}
	a.contractFlags(cmd, &f)
	cmd.Flags().StringVar(&f.Dir, "dir", "", "the `DIRECTORY` to work on (default: this one)")
	baseFlag(cmd, &f.Base)
	cmd.Flags().StringArrayVar(&f.Attachments, "attach", nil, "a `FILE` for the agents, copied at once")
	completeFlag(cmd, "dir", cobra.FixedCompletions(nil, cobra.ShellCompDirectiveFilterDirs))
	return cmd
}

func baseFlag(cmd *cobra.Command, base *string) {
	cmd.Flags().StringVar(base, "base", "", "the `BRANCH` to start from (default: the current)")
}

func (a *app) addItem(ctx context.Context, f contractFlags) error {
	if err := f.read(); err != nil {
		return err
	}
	added, err := a.client.AddItem(ctx, f.Draft)
	if err != nil {
		return err
	}
	if err := a.printID(added.Item); err != nil {
		return err
	}
	if err := a.followUp(ctx, added.Item, f); err != nil {
		return fmt.Errorf("%s is a draft: %w", added.Item, err)
	}
	item, err := a.client.Item(ctx, added.Item)
	if err != nil {
		return err
	}
	return a.emit(item, func() { a.hint(itemStanding(item)) })
}

// followUp does what --approve and --accept ask for.
func (a *app) followUp(ctx context.Context, id board.ItemID, f contractFlags) error {
	switch {
	case f.approve:
		return a.approve(ctx, id, f.accept)
	case f.accept:
		return a.acceptForItem(ctx, id, true)
	}
	return nil
}

func (a *app) workEditCommand() *cobra.Command {
	var f contractFlags
	var revision int64
	cmd := &cobra.Command{
		Use: "edit ITEM", Short: "Change an item",
		Long: `Change an item. --criterion, --check and --after replace their whole list, and
an empty value clears it. If the goal or the criteria change, Runs that were told
the old ones are replaced. An acceptance does not outlast the contract it met.`,
		Example: `  muster work edit w4 --check "go vet ./..." --check "go test ./..."`,
	}
	a.onItem(cmd, func(ctx context.Context, id board.ItemID, _ []string) error {
		if err := f.read(); err != nil {
			return err
		}
		edit := f.edit(id, cmd.Flags().Changed)
		if edit == (board.EditItem{Item: id}) {
			return usageError{errors.New("no flag says what to change"), cmd.CommandPath()}
		}
		if err := cmp.Or(checkUTF8(f.Title, f.Goal), checkUTF8(f.Criteria...), checkUTF8(f.Checks...)); err != nil {
			return err
		}
		if _, err := a.client.DoAt(ctx, revision, edit); err != nil {
			return err
		}
		if err := a.followUp(ctx, id, f); err != nil {
			return err
		}
		return a.emitItem(ctx, id)
	})
	cmd.Flags().StringVar(&f.Title, "title", "", "the `TITLE`")
	a.contractFlags(cmd, &f)
	cmd.Flags().Int64Var(&revision, "revision", 0, "refuse unless the item is still at this `REVISION`")
	return cmd
}

// checkUTF8 refuses what JSON would quietly repair on its way to the rules.
func checkUTF8(texts ...string) error {
	if !utf8.ValidString(strings.Join(texts, " ")) {
		return board.Refuse(board.Invalid, "the text is not valid UTF-8")
	}
	return nil
}

func (f contractFlags) edit(id board.ItemID, given func(flag string) bool) board.EditItem {
	filled := func(list []string) []string {
		return slices.DeleteFunc(append([]string{}, list...), func(text string) bool { return text == "" })
	}
	return board.EditItem{
		Item: id, Title: only(given("title"), f.Title), Goal: only(given("goal"), f.Goal),
		Criteria: only(given("criterion"), filled(f.Criteria)), Checks: only(given("check"), filled(f.Checks)),
		Risk: only(given("risk"), f.Risk), Workflow: only(given("workflow"), f.Workflow),
		Priority: only(given("priority"), f.Priority), After: only(given("after"), list(f.After)),
		AutoMerge: only(given("merge"), f.AutoMerge),
	}
}

func only[T any](given bool, value T) *T {
	if !given {
		return nil
	}
	return &value
}
