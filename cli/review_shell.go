package cli

import (
	"context"
	"os"
	"strconv"
	"syscall"

	"github.com/spf13/cobra"

	"muster/board"
	"muster/internal/config"
	"muster/internal/home"
	"muster/internal/proc"
)

func (a *app) shellCommand() *cobra.Command {
	var keep bool
	cmd := &cobra.Command{
		Use: "shell VIEW|ITEM", Short: "Open a shell in a view's or an item's directory",
		Long: `Open a shell in a view's or an item's directory. The shell ends with this
command. With --json, only print the directory.

With --keep, and always on another machine, attach to the row's own shell, as t
does on the board. You can detach from that one and come back. With --keep and
--json, only start it and print its view.`,
		Args: asInUse, ValidArgsFunction: a.completeViewsAndItems,
		RunE: a.run(func(ctx context.Context, args []string) error {
			if keep || !a.json && a.on != nil {
				return a.keptShell(ctx, args[0])
			}
			dir, port, err := a.directoryOf(ctx, args[0])
			if err != nil {
				return err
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
			return a.becomeShell(dir, port)
		}),
	}
	cmd.Flags().BoolVar(&keep, "keep", false, "use the shell that stays on the board, beneath its row")
	return cmd
}

func (a *app) directoryOf(ctx context.Context, ref string) (dir string, port int, err error) {
	var dirs []string
	if id, ok := isItem(ref); ok {
		state, err := a.client.StateOfItem(ctx, id)
		if err != nil {
			return "", 0, err
		}
		place := state.Item(id).Place
		port = state.Item(id).Ports.First
		dirs = []string{place.Workspace().Dir, place.Dir} // it may not have begun, or have been cleared up
	} else {
		view, err := a.client.Show(ctx, ref)
		if err != nil {
			return "", 0, err
		}
		dirs, port = []string{view.Dir}, view.Port
	}
	dir, err = a.client.FirstDirectory(ctx, dirs...)
	if err == nil && dir == "" {
		err = board.Refuse(board.Invalid, "the directory of %s cannot be entered: %s is gone", ref, dirs[len(dirs)-1])
	}
	return dir, port, err
}

// keptShell is a session, which outlives a break in the link and can only draw on this terminal.
func (a *app) keptShell(ctx context.Context, ref string) error {
	row, err := a.owner(ctx, ref)
	if err != nil {
		return err
	}
	open := board.OpenSidecar{Owner: row, Sidecar: board.SidecarShell}
	if !a.json {
		if err := a.checkAttach(); err != nil {
			return err
		}
		size := terminal().Size()
		open.Size = board.Size{Cols: min(size.Cols, board.MaxCols), Rows: min(size.Rows, board.MaxRows)}
	}
	view, err := a.openSidecar(ctx, open)
	if err != nil {
		return err
	}
	if a.json {
		return a.emit(view, func() {})
	}
	return a.attach(view.SessionID())
}

func (a *app) becomeShell(dir string, port int) error {
	settings, err := config.Load(a.home.Config)
	if err != nil {
		return err
	}
	env := append(home.Unsetenv(os.Environ(), "PWD", home.EnvPort), "PWD="+dir)
	if port != 0 {
		env = append(env, home.EnvPort+"="+strconv.Itoa(port))
	}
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
