package cli

import (
	"context"
	"errors"

	"github.com/spf13/cobra"

	"muster/internal/build"
)

// Tree returns the commands for a generator of documentation. They cannot be run.
func Tree() *cobra.Command { return new(app).root(true) }

// root can leave out the commands under `work`, which take as long to make as all the others.
func (a *app) root(withWork bool) *cobra.Command {
	cobra.EnableCommandSorting = false
	var version bool
	root := &cobra.Command{
		Use:   "muster",
		Short: "A board for many coding agents",
		Long: `A board for many coding agents. Without a command, muster opens the board.

VIEW is an id such as v7, or a name that only one view has. MESSAGE is an id
such as m12, and ITEM one such as w4. On another machine they begin with its
name, as in box/v7. Durations are written 30s or 2h.`,
		Args:          noSuchCommand,
		SilenceErrors: true, SilenceUsage: true,
		SuggestionsMinimumDistance: 2,
		CompletionOptions:          cobra.CompletionOptions{DisableDefaultCmd: true},
		RunE: func(cmd *cobra.Command, args []string) error {
			if version {
				return ran(a.printVersion())
			}
			if cmd.Flags().Changed("machine") {
				return errors.New("the board shows every machine; --machine goes with a command")
			}
			return a.run(func(ctx context.Context, _ []string) error { return a.Board(ctx, a.home, a.client, a.hosts) })(cmd, args)
		},
	}
	root.PersistentFlags().BoolVar(&a.json, "json", false, "print JSON, for scripts")
	a.machineFlag(root)
	root.Flags().BoolVar(&version, "version", false, "print the version")

	group := func(title string, commands ...*cobra.Command) {
		root.AddGroup(&cobra.Group{ID: title, Title: title + ":"})
		for _, cmd := range commands {
			cmd.GroupID = title
			root.AddCommand(cmd)
		}
	}
	group("Start and look", a.newCommand(), a.forkCommand(), a.adoptCommand(),
		a.lsCommand(), a.digestCommand(), a.showCommand(), a.peekCommand(), a.activityCommand(), a.searchCommand(), a.waitCommand())
	group("Talk to an agent", a.sendCommand(), a.askCommand(), a.queueCommand(), a.planCommand(), a.approveCommand(), a.answerCommand(), a.attachCommand(), a.keysCommand())
	group("Review changes", a.diffCommand(), a.commentCommand(), a.shellCommand(), a.runCommand(), a.fetchCommand(), a.updateCommand(), a.mergeCommand(), a.prCommand())
	group("Manage views", append(a.verbCommands(), a.renameCommand())...)
	work := workCommand()
	if withWork {
		a.addWorkCommands(work)
	}
	group("Hand work over", work, a.reportCommand())
	group("Manage muster", a.eventsCommand(), a.statusCommand(), a.machinesCommand(), a.doctorCommand(), a.pruneCommand(),
		a.relocateCommand(), a.demoCommand(), a.skillCommand(), a.shutdownCommand(), a.completionCommand())
	root.SetHelpCommandGroupID("Manage muster")
	return root
}

func (a *app) printVersion() error {
	version := struct {
		Version string `json:"version"`
	}{build.Version()}
	return a.emit(version, func() { a.println("muster", version.Version) })
}
