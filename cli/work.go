package cli

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"muster/board"
	"muster/coordinator/api"
)

func (a *app) workCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "work", Short: "Ask for a result: built, checked, reviewed and merged",
		Long: `Ask for a result. muster has agents build it on a branch of its own, runs your
checks, has it reviewed, and comes back when it is ready to merge or stuck.`,
		Example: `  muster work add "Add rate limits" --check "go test ./..." --approve
  muster work wait w4 --phase accepted,escalated
  muster work merge w4`,
		Args: noSuchCommand, SuggestionsMinimumDistance: 2,
		RunE: func(cmd *cobra.Command, _ []string) error { return ran(cmd.Help()) },
	}
	cmd.AddCommand(a.workAddCommand(), a.workEditCommand(), a.workApproveCommand(),
		a.workLsCommand(), a.workShowCommand(), a.workDiffCommand(), a.workBriefCommand(), a.workWaitCommand(),
		a.workSayCommand(), a.workRetryCommand(), a.workMergeCommand(), a.workPRCommand())
	cmd.AddCommand(a.workVerdictCommands()...)
	cmd.AddCommand(
		a.deskCommand("pause", "Start no more Runs, checks or merges; those under way go on", board.PauseWork{}, "work is paused"),
		a.deskCommand("resume", "Undo pause", board.ResumeWork{}, "work goes on"))
	return cmd
}

func itemID(ref string) (id board.ItemID, err error) {
	if err = id.UnmarshalText([]byte(ref)); err == nil && id == 0 {
		err = board.Refuse(board.NotFound, "the item's id is empty")
	}
	return id, err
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

func (a *app) completeItems(cmd *cobra.Command, args []string, _ string) ([]string, cobra.ShellCompDirective) {
	return a.completeFrom(cmd, args, func(state *board.State) (choices []string) {
		for _, it := range state.Items() {
			if !it.Archived {
				choices = append(choices, cobra.CompletionWithDesc(it.ID.String(), board.Summarize(it.Title)+", "+string(it.Phase)))
			}
		}
		return choices
	})
}

func (a *app) completeViewsAndItems(cmd *cobra.Command, args []string, begun string) ([]string, cobra.ShellCompDirective) {
	views, _ := a.completeViews(cmd, args, begun)
	items, directive := a.completeItems(cmd, args, begun)
	return append(views, items...), directive
}

// itemCondition is what a wait for an item is for. An error ends the wait.
type itemCondition func(*board.State, *board.Item) (bool, error)

func (a *app) awaitItem(ctx context.Context, id board.ItemID, limit time.Duration, done itemCondition) (*board.State, error) {
	return awaitWithin(ctx, a.client.AwaitItem, id, limit, done, func(state *board.State) string {
		return itemStanding(describeItem(state, id))
	})
}

// stateOf returns a state that has an item's own record, and its Runs' views.
func (a *app) stateOf(ctx context.Context, id board.ItemID) (*board.State, error) {
	return a.awaitItem(ctx, id, forever, func(*board.State, *board.Item) (bool, error) { return true, nil })
}

func describeItem(state *board.State, id board.ItemID) api.Item {
	return api.ItemOf(state, state.Item(id))
}

// itemStanding says where an item stands, and why.
func itemStanding(it api.Item) string {
	standing := fmt.Sprintf("%s is %s", it.ID, it.Phase)
	if why := itemReason(it); why != "" {
		standing += ": " + why
	}
	return standing
}

// itemReason says what the phase alone does not.
func itemReason(it api.Item) string {
	switch summary := strings.TrimPrefix(strings.TrimPrefix(it.Summary, string(it.Phase)+": "), string(it.Phase)+", "); {
	case summary == string(it.Phase):
		return it.Reason
	case it.Reason == "":
		return summary
	case it.Summary == board.Summarize(it.Reason):
		return it.Reason
	default:
		return summary + "; " + it.Reason
	}
}

// emitItem prints how an item stands after a command.
func (a *app) emitItem(ctx context.Context, id board.ItemID) error {
	item, err := a.client.Item(ctx, id)
	if err != nil {
		return err
	}
	return a.emit(item, func() { a.printItemStanding(item) })
}

func (o *output) printItemStanding(it api.Item) { o.println(board.Plain(itemStanding(it))) }

func (a *app) workWaitCommand() *cobra.Command {
	var phases []board.Phase
	var limit time.Duration
	cmd := a.onItem(&cobra.Command{
		Use: "wait ITEM", Short: "Wait until an item is in a phase",
		Long:    "Wait until an item is in one of the phases, and print which. The command fails\nat once if the item is done or cancelled instead.",
		Example: "  muster work wait w4 --phase accepted,escalated --timeout 2h",
	}, func(ctx context.Context, id board.ItemID, _ []string) error {
		state, err := a.awaitItem(ctx, id, limit, func(state *board.State, it *board.Item) (bool, error) {
			reached := slices.Contains(phases, it.Phase)
			if !reached && it.Phase.Over() {
				return false, errors.New(itemStanding(api.ItemOf(state, it)))
			}
			return reached, nil
		})
		if err != nil {
			return err
		}
		item := describeItem(state, id)
		return a.emit(item, func() { a.println(item.Phase) })
	})
	choiceFlag(cmd, &phases, "phase", board.Phases, "the `PHASES` to wait for, with commas")
	timeoutFlag(cmd, &limit)
	cobra.CheckErr(cmd.MarkFlagRequired("phase"))
	return cmd
}

func (a *app) deskCommand(name, short string, command board.Command, outcome string) *cobra.Command {
	return &cobra.Command{
		Use: name, Short: short, Args: asInUse, ValidArgsFunction: cobra.NoFileCompletions,
		RunE: a.run(func(ctx context.Context, _ []string) error {
			if _, err := a.client.Do(ctx, command); err != nil {
				return err
			}
			status, err := a.client.Status(ctx)
			if err != nil {
				return err
			}
			return a.emit(status, func() { a.println(outcome) })
		}),
	}
}
