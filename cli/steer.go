package cli

import (
	"context"
	"fmt"
	"os"
	"syscall"

	"github.com/spf13/cobra"

	"muster/board"
	"muster/internal/config"
	"muster/internal/home"
	"muster/internal/proc"
)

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

// onBoard returns a view, and the whole board around it.
func (a *app) onBoard(ctx context.Context, id board.ViewID) (*board.State, *board.View, error) {
	state, err := a.wholeBoard(ctx)
	if err != nil {
		return nil, nil, err
	}
	if state.View(id) == nil {
		return nil, nil, board.Refuse(board.NotFound, "there is no view %s", id)
	}
	return state, state.View(id), nil
}

// emitView prints what a command has done to a view.
func (a *app) emitView(ctx context.Context, id board.ViewID, past, hint string) error {
	view, err := a.client.Show(ctx, id.String())
	if err != nil {
		return err
	}
	return a.emit(view, func() {
		if a.printDone(view, past); hint != "" {
			a.hint(hint)
		}
	})
}

func (a *app) planCommand() *cobra.Command {
	return a.onView(&cobra.Command{
		Use: "plan VIEW TASK", Short: "Ask for a plan before any change",
		Long: `Ask for a plan before any change. A built-in agent is restarted in its read-only
mode, in the same conversation. When the plan is there the view needs you: send
changes any number of times, then approve. A TASK of "-" is read from standard
input.`,
		Example: `  muster plan v7 "Move sessions from cookies to tokens"
  muster wait v7 --state needs_input && muster show v7
  muster approve v7`,
	}, func(ctx context.Context, id board.ViewID, rest []string) error {
		task, err := readText(rest[0])
		if err != nil {
			return err
		}
		if _, err := a.client.Do(ctx, board.AskPlan{View: id, Task: task}); err != nil {
			return err
		}
		return a.emitView(ctx, id, "is planning", fmt.Sprintf("Read the plan with muster show %s, then: muster approve %[1]s", id))
	})
}

func (a *app) approveCommand() *cobra.Command {
	return a.onView(&cobra.Command{
		Use: "approve VIEW", Short: "Have an agent carry out its plan",
		Long: "Have an agent carry out its plan. It gets its own mode back.",
	}, func(ctx context.Context, id board.ViewID, _ []string) error {
		if _, err := a.client.Do(ctx, board.ApprovePlan{View: id}); err != nil {
			return err
		}
		return a.emitView(ctx, id, "is carrying out its plan", "")
	})
}

func (a *app) seenCommand() *cobra.Command {
	return a.verbCommand(verb{
		name: "seen", past: "read", short: "Clear the unread mark",
		long: "A view gets it when a turn ends with nobody attached.",
		do:   a.sends(func(id board.ViewID) board.Command { return board.Seen{View: id} }),
	})
}

// isItem tells an ITEM from a VIEW, which no name can be mistaken for.
func isItem(ref string) (board.ItemID, bool) {
	id, err := itemID(ref)
	return id, err == nil
}

func (a *app) shellCommand() *cobra.Command {
	return &cobra.Command{
		Use: "shell VIEW|ITEM", Short: "Open a shell in a view's or an item's directory",
		Long: "Open a shell in a view's or an item's directory. It is no session, and ends with\nthis command. With --json, only print the directory.",
		Args: asInUse, ValidArgsFunction: a.completeViewsAndItems,
		RunE: a.run(func(ctx context.Context, args []string) error {
			dir, err := a.directoryOf(ctx, args[0])
			if err != nil {
				return err
			}
			if err := os.Chdir(dir); err != nil {
				return board.Refuse(board.Invalid, "the directory of %s cannot be entered: %s", args[0], err)
			}
			if err := a.emit(struct {
				Dir string `json:"dir"`
			}{dir}, func() { a.hint("In " + home.Abbreviate(dir) + "; exit to come back.") }); err != nil || a.json {
				return err
			}
			return a.becomeShell(dir)
		}),
	}
}

func (a *app) directoryOf(ctx context.Context, ref string) (string, error) {
	id, ok := isItem(ref)
	if !ok {
		view, err := a.client.Show(ctx, ref)
		return view.Dir, err
	}
	state, err := a.stateOf(ctx, id)
	if err != nil {
		return "", err
	}
	place := state.Item(id).Place
	if _, err := os.Stat(place.Workspace().Dir); err != nil { // not begun, or cleared up
		return place.Dir, nil
	}
	return place.Workspace().Dir, nil
}

func (a *app) becomeShell(dir string) error {
	settings, err := config.Load(a.home.Config)
	if err != nil {
		return err
	}
	env := append(home.Unsetenv(os.Environ(), "PWD"), "PWD="+dir)
	shell, err := settings.Program(config.Choice{Agent: board.AgentShell}, dir, env)
	if err != nil {
		return err
	}
	program, err := proc.LookPath(shell.Argv[0], dir, os.Getenv("PATH"))
	if err != nil {
		return err
	}
	return syscall.Exec(program, shell.Argv, env)
}
