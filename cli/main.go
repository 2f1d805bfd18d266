// Package cli is muster's commands. Like the board, it is a client of the
// coordinator and of the hosts, and decides nothing itself.
//
// A command prints through [output.emit] and fails by returning an error, so
// that --json and the exit codes mean the same everywhere.
//
// root.go lists the commands. Most are in a file named for their subject and themselves,
// such as message_send.go or work_show.go. Those that differ only in a word are tables, in
// view_verbs.go and work_verbs.go. They share args*.go and input.go for what they are
// given, and output*.go and exit.go for what they print. args_machine.go points a command at
// the machine of its rows, and args_gather.go asks them all for a list.
//
// docs/commands.md is generated from their help.
package cli

import (
	"context"
	"io"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"muster/board"
	"muster/coordinator/api"
	"muster/host/viewer"
	"muster/internal/config"
	"muster/internal/demo"
	"muster/internal/home"
	"muster/internal/machines"
	"muster/internal/proc"
	"muster/internal/relay"
)

// Parts are the rest of the binary, which the commands hand over to.
type Parts struct {
	Board, Tour func(context.Context, home.Home, *api.Client, viewer.Hosts) error
	Coordinator func(home.Home) error
	CheckKeys   func(configFile string) error
	Answer      func(context.Context, home.Home, api.Request) api.Response
	Host        func(home.Home, board.SessionID) error
	Hook        func(stdin io.Reader)
}

// app is what every command works with.
type app struct {
	Parts
	output
	// home has this client's own configuration. The machine is behind client and hosts.
	home   home.Home
	client *api.Client
	hosts  viewer.Hosts
	// Those two are of the machine on, which is nil for this one. It is the usual one, but for a list of rows of several.
	on, usual *machines.Machine
	here      *api.Client
	hostsHere viewer.Hosts
	machines  *machines.Set
	// located is set once the arguments have lost their machine's name.
	located bool
	// only is the value of --machine.
	only string
	// timeout is the value of --timeout, if that is given.
	timeout *time.Duration
	// warned are the obstacles that this command has already named.
	warned []api.Obstacle
}

// Main runs a command line, and returns its exit code.
func Main(args []string, parts Parts) int {
	a := &app{Parts: parts, output: newOutput()}
	if role := a.role(args); role != nil {
		return a.exit(role())
	}
	if err := checkUTF8(args); err != nil {
		a.json = asksForJSON(args)
		return a.exit(err)
	}
	root := a.root(slices.Contains(args, "work"))
	checkHelpTopics(root)
	setArgs(root, args)
	cmd, err := root.ExecuteContextC(context.Background())
	if err != nil && isUsage(err) {
		a.json = a.json || asksForJSON(args)
		err = usageError{err, cmd.CommandPath()}
	}
	return a.exit(err)
}

// role returns the process that muster starts for itself with these arguments,
// if any. Hooks run at every step of an agent, so none builds the command tree.
func (a *app) role(args []string) func() error {
	switch {
	case len(args) > 0 && args[0] == "hook":
		return func() error { a.Hook(os.Stdin); return nil }
	case len(args) > 3 && args[0] == proc.LimitedRole:
		return func() error { return proc.ExecLimited(args[1], args[2], args[3:]) }
	case len(args) == 1 && args[0] == "coordinator":
		return func() error { return a.inHome(a.Coordinator) }
	case len(args) == 1 && args[0] == api.StandbyRole:
		return func() error { return a.inHome(api.StandBy) }
	case slices.Equal(args, relay.Role):
		return func() error {
			return a.inHome(func(home.Home) error { return relay.Serve(a.local(), os.Stdin, os.Stdout) })
		}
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
	a.hosts = viewer.Local{Home: a.home}
	a.here, a.hostsHere, a.machines = api.NewClient(a.local()), a.hosts, new(machines.Set)
	a.use(nil)
	defer func() { a.machines.Close(); a.here.Close() }()
	return run(a.home)
}

func (a *app) local() api.Local { return api.Local{Home: a.home, Answer: a.Answer} }

// action is the work of a command whose arguments have been accepted.
type action func(ctx context.Context, args []string) error

// readSettings finds the other machines. With a mistake in the configuration there are none.
func (a *app) readSettings() error {
	settings, err := config.Load(a.home.Config)
	if a.machines = machines.Open(a.home, settings); a.timeout != nil {
		a.machines.Hurry(*a.timeout)
	}
	return err
}

// run is the RunE of most commands. It fails on a broken configuration: the coordinator
// would go on with its last good one, and the mistake would go unnoticed.
func (a *app) run(act action) func(*cobra.Command, []string) error { return a.runIf(false, act) }

// runRegardless is the RunE of a command that must work with a broken configuration.
func (a *app) runRegardless(act action) func(*cobra.Command, []string) error {
	return a.runIf(true, act)
}

func (a *app) runIf(regardless bool, act action) func(*cobra.Command, []string) error {
	return func(cmd *cobra.Command, args []string) error {
		return ran(a.inHome(func(home.Home) error {
			if err := a.readSettings(); err != nil && (!regardless || a.only != "" && a.only != config.ThisMachine) {
				return err
			}
			return a.routed(cmd, args, act)
		}))
	}
}
