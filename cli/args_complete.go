package cli

import (
	"errors"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"muster/board"
	"muster/coordinator/api"
	"muster/internal/config"
	"muster/internal/home"
)

func (*app) completionCommand() *cobra.Command {
	return &cobra.Command{
		Use: "completion SHELL", Short: "Print the completion script for bash, zsh or fish",
		Long: "Print the completion script for bash, zsh or fish. It completes commands, flags,\nviews, items, messages and agents. In bash it needs the bash-completion package.",
		Example: `  source <(muster completion bash)
  muster completion zsh > "${fpath[1]}/_muster"
  muster completion fish > ~/.config/fish/completions/muster.fish`,
		Args: asInUse, ValidArgs: []string{"bash", "zsh", "fish"},
		RunE: func(cmd *cobra.Command, args []string) error {
			switch root := cmd.Root(); args[0] {
			case "bash":
				return ran(root.GenBashCompletionV2(os.Stdout, true))
			case "zsh":
				return ran(root.GenZshCompletion(os.Stdout))
			case "fish":
				return ran(root.GenFishCompletion(os.Stdout, true))
			}
			return errors.New("the shells are bash, zsh and fish")
		},
	}
}

func completeFlag(cmd *cobra.Command, flag string, complete cobra.CompletionFunc) {
	cobra.CheckErr(cmd.RegisterFlagCompletionFunc(flag, complete))
}

// completeFrom is [app.completeWith] with choices from the board, without its archive.
func (a *app) completeFrom(cmd *cobra.Command, args []string, choose func(*board.State) []string) ([]string, cobra.ShellCompDirective) {
	return a.completeWith(cmd, args, func() ([]string, error) {
		state, err := a.client.Live(cmd.Context())
		if err != nil {
			return nil, err
		}
		return choose(state), nil
	})
}

// completeWith offers choices for a command's first argument, and for any other
// that repeats it. A failure offers none: a shell has nowhere to show it.
func (a *app) completeWith(cmd *cobra.Command, args []string, choose func() ([]string, error)) (choices []string, _ cobra.ShellCompDirective) {
	if repeats := len(strings.Fields(cmd.Use)) == 2 && strings.HasSuffix(cmd.Use, "..."); len(args) == 0 || repeats {
		_ = a.inHome(func(home.Home) (err error) {
			if a.client.Used() && a.completesHere() {
				choices, err = choose()
			}
			return err
		})
	}
	return choices, cobra.ShellCompDirectiveNoFileComp
}

// completesHere is false with --machine: completion never connects.
func (a *app) completesHere() bool { return a.only == "" || a.only == config.ThisMachine }

// completeViews offers the views on the board or, to unarchive, the archived ones.
func (a *app) completeViews(cmd *cobra.Command, args []string, begun string) ([]string, cobra.ShellCompDirective) {
	return a.completeWith(cmd, args, func() ([]string, error) {
		if cmd.Name() == "unarchive" {
			views, err := a.client.ListWithArchived(cmd.Context(), begun)
			return viewChoices(views, true, begun), err
		}
		views, err := a.client.List(cmd.Context(), false)
		return viewChoices(views, false, begun), err
	})
}

// viewChoices offers names, and ids where a name would not do or one is begun.
func viewChoices(views []api.View, archived bool, begun string) (choices []string) {
	bearers := map[string]int{}
	for _, v := range views {
		bearers[v.Name]++
	}
	for _, v := range views {
		switch about := string(v.State) + ", " + v.Agent; {
		case v.Archived != archived:
		case bearers[v.Name] == 1 && strings.HasPrefix(v.Name, begun):
			choices = append(choices, cobra.CompletionWithDesc(v.Name, about))
		case strings.HasPrefix(v.ID.String(), begun):
			choices = append(choices, cobra.CompletionWithDesc(v.ID.String(), v.Name+", "+about))
		}
	}
	return choices
}

func (a *app) completeMessages(cmd *cobra.Command, args []string, _ string) ([]string, cobra.ShellCompDirective) {
	return a.completeFrom(cmd, args, func(state *board.State) (choices []string) {
		for _, v := range state.Views() {
			for _, m := range state.Queue(v.ID) {
				choices = append(choices, cobra.CompletionWithDesc(m.ID.String(), v.Name+": "+board.Summarize(m.Text)))
			}
		}
		return choices
	})
}

func (a *app) completeAgents(cmd *cobra.Command, _ []string, _ string) (choices []string, _ cobra.ShellCompDirective) {
	_ = a.inHome(func(home.Home) (err error) { // without a home there are no choices
		if a.completesHere() {
			choices, err = a.client.Agents(cmd.Context())
		}
		return err
	})
	return choices, cobra.ShellCompDirectiveNoFileComp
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

func (a *app) completeRuns(cmd *cobra.Command, args []string, _ string) ([]string, cobra.ShellCompDirective) {
	return a.completeFrom(cmd, args, func(state *board.State) (choices []string) {
		for _, v := range state.Views() {
			if v.Run != 0 && !v.Archived {
				choices = append(choices, cobra.CompletionWithDesc(v.Run.String(), v.Name))
			}
		}
		return choices
	})
}
