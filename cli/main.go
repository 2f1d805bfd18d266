// Package cli is muster's commands. Like the board, it is a client of the
// coordinator and of the hosts, and decides nothing itself.
//
// A command prints through [output.emit] and fails by returning an error, so
// that --json and the exit codes mean the same everywhere.
package cli

import (
	"context"
	"io"
	"os"
	"slices"
	"strings"

	"muster/board"
	"muster/coordinator/api"
	"muster/internal/config"
	"muster/internal/demo"
	"muster/internal/home"
)

// Parts are the rest of the binary, which the commands hand over to.
type Parts struct {
	Board         func(context.Context, home.Home) error
	Coordinator   func(home.Home) error
	CheckDatabase func(home.Home) error
	Host          func(home.Home, board.SessionID) error
	Hook          func(stdin io.Reader)
}

// app is what every command works with.
type app struct {
	Parts
	output
	home   home.Home
	client *api.Client
}

// Main runs a command line, and returns its exit code.
func Main(args []string, parts Parts) int {
	a := &app{Parts: parts, output: newOutput()}
	if role := a.role(args); role != nil {
		return a.exit(role())
	}
	root := a.root()
	root.SetArgs(markTexts(root, args))
	cmd, err := root.ExecuteContextC(context.Background())
	if err != nil && isUsage(err) {
		// The flags may not have been read as far as this one.
		flags, _ := splitAtDashes(args)
		a.json = a.json || slices.Contains(flags, "--json")
		err = usageError{err, cmd.CommandPath()}
	}
	return a.exit(err)
}

func splitAtDashes(args []string) (before, after []string) {
	if i := slices.Index(args, "--"); i >= 0 {
		return args[:i], args[i+1:]
	}
	return args, nil
}

// role returns the process that muster starts for itself with these arguments,
// if any. Hooks run at every step of an agent, so none builds the command tree.
func (a *app) role(args []string) func() error {
	switch {
	case len(args) > 0 && args[0] == "hook":
		return func() error { a.Hook(os.Stdin); return nil }
	case len(args) == 1 && args[0] == "coordinator":
		return func() error { return a.inHome(a.Coordinator) }
	case len(args) == 3 && args[0] == "host":
		return func() error {
			session, err := board.ParseSessionID(strings.Join(args[1:], "."))
			if err != nil {
				return err
			}
			return a.inHome(func(h home.Home) error { return a.Host(h, session) })
		}
	}
	return demo.Role(args)
}

// inHome finds the home, and runs something there with a client at hand.
func (a *app) inHome(run func(home.Home) error) (err error) {
	if a.home, err = home.Find(); err != nil {
		return err
	}
	a.client = api.NewClient(a.home)
	defer a.client.Close()
	return run(a.home)
}

// action is the work of a command whose arguments have been accepted.
type action func(ctx context.Context, args []string) error

// configured makes an action fail on a broken configuration. The coordinator
// would go on with its last good one, and the mistake would go unnoticed.
func (a *app) configured(act action) action {
	return func(ctx context.Context, args []string) error {
		if _, err := config.Load(a.home.Config); err != nil {
			return err
		}
		return act(ctx, args)
	}
}
