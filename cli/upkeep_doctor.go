package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strconv"
	"sync"

	"github.com/spf13/cobra"

	"muster/board"
	"muster/coordinator/api"
	"muster/internal/config"
	"muster/internal/home"
	"muster/internal/textutil"
)

var healthStyles = map[api.Health]style{api.Healthy: green, api.Absent: faint, api.Warning: yellow, api.Faulty: red}

func (a *app) doctorCommand() *cobra.Command {
	var setup []string
	cmd := &cobra.Command{
		Use: "doctor", Short: "Check the agents and muster itself",
		Long: `Check the agents, git, the configuration, muster's files, the disk, the database,
the coordinator and the hosts, and give each fault its remedy. Then show what
the home holds: its rows, its size, and the worktrees and files that were kept.
The exit code is 1 if there is a fault. Nothing is changed, except by --setup.`,
		Args: asInUse, ValidArgsFunction: cobra.NoFileCompletions,
		RunE: a.runRegardless(func(ctx context.Context, _ []string) error {
			if err := a.setUp(ctx, setup); err != nil {
				return err
			}
			findings, err := a.examine(ctx)
			if err != nil {
				return err
			}
			if err := a.emit(findings, func() { a.printFindings(findings) }); err != nil {
				return err
			}
			if slices.ContainsFunc(findings, func(f api.Finding) bool { return f.Status == api.Faulty }) {
				return errReported
			}
			return nil
		}),
	}
	choicesFlag(cmd, &setup, "setup", config.AgentsWithSetup(), "take the one-time step that doctor offers for an `AGENT`")
	return cmd
}

func (o *output) printFindings(findings []api.Finding) {
	var rows [][]string
	for _, f := range findings {
		rows = append(rows, []string{o.cell(healthStyles[f.Status], f.Status), o.cell(bold, f.Check), board.Plain(f.Detail)})
		if f.Remedy != "" {
			rows = append(rows, []string{"", "", o.cell(cyan, "→ "+f.Remedy)})
		}
	}
	o.columns(rows)
}

func (a *app) setUp(ctx context.Context, agents []string) error {
	for _, name := range agents {
		changed, err := a.client.SetUp(ctx, name)
		if err != nil {
			return err
		}
		if changed {
			fmt.Fprintln(os.Stderr, "muster: set up", name)
		}
	}
	return nil
}

// examine adds to the machine's findings those that only a client can make:
// whether its keys are sound, and whether the coordinator and the hosts answer it.
func (a *app) examine(ctx context.Context) ([]api.Finding, error) {
	findings, err := a.client.Examine(ctx)
	for i, f := range slices.Clone(findings) {
		switch {
		case f.Check == api.CheckConfiguration && f.Status != api.Faulty:
			if err := a.CheckKeys(a.home.Config); err != nil {
				findings[i] = api.Fault(f.Check, err, "correct the file; until then the board does not open")
			}
		case f.Check == api.CheckDatabase && f.Status == api.Healthy:
			processes, loggedOut := a.checkProcesses(ctx)
			warnOfLogins(findings, loggedOut)
			findings = append(findings, processes...)
		}
	}
	return append(findings, a.examineMachines(ctx)...), err
}

func (a *app) checkProcesses(ctx context.Context) ([]api.Finding, []board.LoginFailure) {
	status, err := a.client.Status(ctx)
	var views []api.View
	if err == nil {
		views, err = a.client.List(ctx, false)
	}
	if err != nil {
		return []api.Finding{api.Fault("coordinator", err, "read "+home.Abbreviate(a.client.Log())+"; sessions go on meanwhile")}, nil
	}
	views = slices.DeleteFunc(views, func(v api.View) bool { return v.AgentPID == 0 })
	sessions := make([]api.Finding, len(views))
	var checks sync.WaitGroup
	for i, v := range views {
		checks.Go(func() { sessions[i] = a.checkSession(v) })
	}
	checks.Wait()
	troubled := slices.DeleteFunc(sessions, func(f api.Finding) bool { return f.Status == api.Healthy })
	if len(troubled) == 0 {
		troubled = []api.Finding{api.Sound("hosts", textutil.Count(len(views), "session")+" running")}
	}
	coordinator := api.Sound("coordinator", "pid "+strconv.Itoa(status.CoordinatorPID)+", version "+status.Version)
	return slices.Concat([]api.Finding{coordinator}, troubled, a.describeHome(ctx)), status.LoggedOut
}

func (a *app) checkSession(v api.View) api.Finding {
	check := "session " + a.id(v.ID)
	socket, err := a.hosts.Dial(v.SessionID())
	if err == nil {
		socket.Close()
		_, err = a.viewer(v.SessionID()).Peek(false)
	}
	remedy := fmt.Sprintf("muster stop %s, then muster resume %[1]s", a.id(v.ID))
	switch {
	case errors.Is(err, os.ErrDeadlineExceeded):
		return api.Fault(check, fmt.Errorf("the host of %s (pid %d) does not answer", v.Name, v.HostPID), remedy)
	case err != nil:
		return api.Fault(check, fmt.Errorf("the host of %s does not answer: %w", v.Name, err), remedy)
	case v.Degraded != "":
		return api.Finding{
			Check: check, Status: api.Warning, Detail: v.Name + " is degraded: " + v.Degraded, StateSource: v.StateSource,
			Remedy: "see that the agent's settings allow hooks, or go back to its tested version; then stop and resume the view",
		}
	}
	return api.Sound(check, v.Name)
}
