package cli

import (
	"cmp"
	"context"
	"os"
	"syscall"

	"github.com/spf13/cobra"

	"muster/board"
	"muster/coordinator/api"
	"muster/internal/config"
	"muster/internal/home"
	"muster/internal/proc"
)

func (a *app) shellCommand() *cobra.Command {
	return &cobra.Command{
		Use: "shell VIEW|ITEM", Short: "Open a shell in a view's or an item's directory",
		Long: "Open a shell in a view's or an item's directory. The shell ends with this\ncommand. On another machine it is a session on the board until then. With\n--json, only print the directory.",
		Args: asInUse, ValidArgsFunction: a.completeViewsAndItems,
		RunE: a.run(func(ctx context.Context, args []string) error {
			dir, err := a.directoryOf(ctx, args[0])
			if err != nil {
				return err
			}
			if !a.json && a.on != nil {
				return a.farShell(ctx, dir)
			}
			if !a.json {
				if err := os.Chdir(dir); err != nil {
					return board.Refuse(board.Invalid, "the directory of %s cannot be entered: %s", args[0], err)
				}
			}
			place := struct {
				Dir string `json:"dir"`
			}{dir}
			err = a.emit(place, func() { a.hint("In " + home.Abbreviate(dir) + "; exit to come back.") })
			if err != nil || a.json {
				return err
			}
			return a.becomeShell(dir)
		}),
	}
}

func (a *app) directoryOf(ctx context.Context, ref string) (string, error) {
	var dirs []string
	if id, ok := isItem(ref); ok {
		state, err := a.client.StateOfItem(ctx, id)
		if err != nil {
			return "", err
		}
		place := state.Item(id).Place
		dirs = []string{place.Workspace().Dir, place.Dir} // it may not have begun, or have been cleared up
	} else {
		view, err := a.client.Show(ctx, ref)
		if err != nil {
			return "", err
		}
		dirs = []string{view.Dir}
	}
	dir, err := a.client.FirstDirectory(ctx, dirs...)
	if err == nil && dir == "" {
		err = board.Refuse(board.Invalid, "the directory of %s cannot be entered: %s is gone", ref, dirs[len(dirs)-1])
	}
	return dir, err
}

// farShell is a session, which outlives a break in the link and can only draw on this terminal.
func (a *app) farShell(ctx context.Context, dir string) error {
	if err := a.checkAttach(); err != nil {
		return err
	}
	made, err := a.client.Start(ctx, api.Start{Choice: config.Choice{Agent: board.AgentShell}, Dir: dir, Size: terminal().Size()})
	if err != nil {
		return err
	}
	state, err := a.client.AwaitStarted(ctx, made.View)
	if err == nil {
		err = a.attach(describeView(state, made.View).SessionID())
	}
	_, unarchived := a.client.Do(ctx, board.Archive{View: made.View})
	return cmp.Or(err, unarchived)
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
