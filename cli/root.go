package cli

import (
	"context"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"muster/internal/build"
	"muster/internal/home"
)

func (a *app) root() *cobra.Command {
	cobra.EnableCommandSorting = false
	var version bool
	root := &cobra.Command{
		Use:   "muster",
		Short: "A board for many coding agents",
		Long: `A board for many coding agents. Without a command, muster opens the board.

VIEW is an id such as v7, or a name that only one view has. MESSAGE is an id
such as m12, and ITEM one such as w4. Durations are written 30s or 2h.`,
		Args:          noSuchCommand,
		SilenceErrors: true, SilenceUsage: true,
		SuggestionsMinimumDistance: 2,
		CompletionOptions:          cobra.CompletionOptions{DisableDefaultCmd: true},
		RunE: func(cmd *cobra.Command, args []string) error {
			if version {
				return ran(a.printVersion())
			}
			return a.run(func(ctx context.Context, _ []string) error { return a.Board(ctx, a.home) })(cmd, args)
		},
	}
	root.PersistentFlags().BoolVar(&a.json, "json", false, "print JSON, for scripts")
	root.Flags().BoolVar(&version, "version", false, "print the version")

	group := func(title string, commands ...*cobra.Command) {
		root.AddGroup(&cobra.Group{ID: title, Title: title + ":"})
		for _, cmd := range commands {
			cmd.GroupID = title
			root.AddCommand(cmd)
		}
	}
	group("Start and look", a.newCommand(), a.forkCommand(), a.adoptCommand(),
		a.lsCommand(), a.showCommand(), a.peekCommand(), a.activityCommand(), a.waitCommand())
	group("Talk to an agent", a.sendCommand(), a.queueCommand(), a.planCommand(), a.approveCommand(), a.attachCommand(), a.keysCommand())
	group("Review changes", a.diffCommand(), a.commentCommand(), a.shellCommand(), a.mergeCommand(), a.prCommand())
	group("Manage views", append(a.verbCommands(), a.seenCommand(), a.renameCommand())...)
	group("Hand work over", a.workCommand(), a.reportCommand())
	group("Manage muster", a.eventsCommand(), a.statusCommand(), a.doctorCommand(), a.demoCommand(), a.shutdownCommand(), a.completionCommand())
	root.SetHelpCommandGroupID("Manage muster")
	return root
}

// run is the RunE of most commands.
func (a *app) run(act action) func(*cobra.Command, []string) error {
	return a.runRegardless(a.configured(act))
}

// runRegardless is the RunE of a command that must work with a broken configuration.
func (a *app) runRegardless(act action) func(*cobra.Command, []string) error {
	return func(cmd *cobra.Command, args []string) error {
		return ran(a.inHome(func(home.Home) error { return act(cmd.Context(), unmarked(args...)) }))
	}
}

func (a *app) printVersion() error {
	version := struct {
		Version string `json:"version"`
	}{build.Version()}
	return a.emit(version, func() { a.println("muster", version.Version) })
}

func noSuchCommand(cmd *cobra.Command, args []string) error {
	if len(args) == 0 {
		return nil
	}
	if near := cmd.SuggestionsFor(args[0]); len(near) > 0 {
		return fmt.Errorf("there is no command %q; did you mean %q?", args[0], near[0])
	}
	return fmt.Errorf("there is no command %q", args[0])
}

// asInUse accepts the arguments that a command's Use names: each one that is not
// in brackets, and any number more after "...".
func asInUse(cmd *cobra.Command, args []string) error {
	names := strings.Fields(cmd.Use)[1:]
	switch n := len(args); {
	case n < len(names) && !strings.HasPrefix(names[n], "["):
		return fmt.Errorf("%s is missing", strings.TrimSuffix(names[n], "..."))
	case n > len(names) && !strings.HasSuffix(cmd.Use, "..."):
		return tooMany(args[len(names)])
	}
	return nil
}

func tooMany(arg string) error {
	return fmt.Errorf("%.40q is one argument too many; a text with spaces needs quotes", unmarked(arg)[0])
}
