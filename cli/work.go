package cli

import (
	"context"

	"github.com/spf13/cobra"

	"muster/board"
	"muster/coordinator/api"
)

func workCommand() *cobra.Command {
	return &cobra.Command{
		Use: "work", Short: "Ask for a result: built, checked, reviewed and merged",
		Long: `Ask for a result. muster has agents build it on a branch of its own, runs your
checks, has it reviewed, and comes back when it is ready to merge or stuck.`,
		Example: `  muster work add "Add rate limits" --check "go test ./..." --approve
  muster work wait w4 --phase accepted,escalated
  muster work merge w4`,
		Args: noSuchCommand, SuggestionsMinimumDistance: 2,
		RunE: func(cmd *cobra.Command, _ []string) error { return ran(cmd.Help()) },
	}
}

func (a *app) addWorkCommands(cmd *cobra.Command) {
	cmd.AddCommand(a.workAddCommand(), a.workImportCommand(), a.workEditCommand(), a.workApproveCommand(),
		a.workLsCommand(), a.workShowCommand(), a.workDiffCommand(), a.workBriefCommand(), a.workWaitCommand(),
		a.workSayCommand(), a.workRetryCommand(), a.workNoteCommand(), a.workAllowCommand(), a.workOverruleCommand(), a.workUpdateCommand(), a.workMergeCommand(), a.workPRCommand())
	cmd.AddCommand(a.workVerdictCommands()...)
	cmd.AddCommand(
		a.controlsCommand("pause", "Start no more Runs, checks or merges; those under way go on", board.PauseWork{}, "work is paused"),
		a.controlsCommand("resume", "Undo pause", board.ResumeWork{}, "work goes on"))
}

// emitItem prints how an item stands after a command.
func (a *app) emitItem(ctx context.Context, id board.ItemID) error {
	item, err := a.client.Item(ctx, id)
	if err != nil {
		return err
	}
	return a.emit(item, func() { a.printItemStanding(item) })
}

func (o *output) printItemStanding(it api.Item) { o.println(o.sentence(it.Stands())) }

func (a *app) controlsCommand(name, short string, command board.Command, outcome string) *cobra.Command {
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
