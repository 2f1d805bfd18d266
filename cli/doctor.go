package cli

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strconv"

	"github.com/spf13/cobra"

	"muster/board"
	"muster/coordinator/api"
	"muster/host/viewer"
	"muster/internal/config"
	"muster/internal/home"
	"muster/internal/human"
)

// finding is the result of one of doctor's checks.
type finding struct {
	Check  string `json:"check"`
	Status health `json:"status"`
	Detail string `json:"detail"`
	Remedy string `json:"remedy,omitempty"`

	// These are about an agent.
	Version     string         `json:"version,omitempty"`
	Tested      string         `json:"tested,omitempty"`
	StateSource board.Evidence `json:"state_source,omitempty"`
}

type health string

const (
	healthy health = "ok"
	absent  health = "absent"
	warning health = "warning" // muster works, at a lower level or untested
	faulty  health = "fault"
)

var healthStyles = map[health]style{healthy: green, absent: faint, warning: yellow, faulty: red}

func sound(check, detail string) finding {
	return finding{Check: check, Status: healthy, Detail: detail}
}

func fault(check string, err error, remedy string) finding {
	return finding{Check: check, Status: faulty, Detail: err.Error(), Remedy: remedy}
}

func (a *app) doctorCommand() *cobra.Command {
	var setup []string
	cmd := &cobra.Command{
		Use: "doctor", Short: "Check the agents and muster itself",
		Long: `Check the agents, git, the configuration, muster's files, the disk, the database,
the coordinator and the hosts, and give each fault its remedy. The exit code is
1 if there is a fault. Nothing is changed, except by --setup.`,
		Args: asInUse, ValidArgsFunction: cobra.NoFileCompletions,
		RunE: a.runRegardless(func(ctx context.Context, _ []string) error {
			if err := setUp(setup); err != nil {
				return err
			}
			findings := a.examine(ctx)
			if err := a.emit(findings, func() { a.printFindings(findings) }); err != nil {
				return err
			}
			if slices.ContainsFunc(findings, func(f finding) bool { return f.Status == faulty }) {
				return errReported
			}
			return nil
		}),
	}
	choicesFlag(cmd, &setup, "setup", agentsWithSetup(), "take the one-time step that doctor offers for an `AGENT`")
	return cmd
}

func (o *output) printFindings(findings []finding) {
	var rows [][]string
	for _, f := range findings {
		rows = append(rows, []string{o.cell(healthStyles[f.Status], f.Status), o.cell(bold, f.Check), board.Plain(f.Detail)})
		if f.Remedy != "" {
			rows = append(rows, []string{"", "", o.cell(cyan, "→ "+f.Remedy)})
		}
	}
	o.columns(rows)
}

func (a *app) examine(ctx context.Context) []finding {
	settings, err := config.Load(a.home.Config)
	findings := append(checkAgents(ctx, settings), checkGit(ctx), a.checkConfig(err))
	findings = slices.Concat(findings, a.checkFiles(), a.checkDisk())
	if !a.used() {
		return append(findings, finding{Check: "database", Status: absent, Detail: "the first session will make it"})
	}
	if err := a.CheckDatabase(a.home); err != nil {
		// A new database beside the old sessions and worktrees would give out their ids again.
		return append(findings, fault("database", err, fmt.Sprintf("to start afresh, run muster shutdown, delete %s to end the sessions, and move all of %s away",
			home.Abbreviate(a.home.Sessions()), home.Abbreviate(a.home.Dir))))
	}
	findings = append(findings, sound("database", home.Abbreviate(a.home.Database())+" passes its integrity check"))
	return append(findings, a.checkProcesses(ctx)...)
}

func (a *app) checkConfig(mistake error) finding {
	path := home.Abbreviate(a.home.Config)
	if mistake != nil {
		return fault("configuration", mistake, "correct the file; until then only doctor and shutdown work")
	}
	if err := a.CheckKeys(a.home.Config); err != nil {
		return fault("configuration", err, "correct the file; until then the board does not open")
	}
	if _, err := os.Stat(a.home.Config); err != nil {
		return finding{Check: "configuration", Status: absent, Detail: "the defaults apply; the file would be " + path}
	}
	return sound("configuration", path)
}

// checkFiles lets others see into the home itself, since all that is in it is private.
func (a *app) checkFiles() (findings []finding) {
	const othersWrite, othersUse fs.FileMode = 0o022, 0o077
	h := a.home
	for _, path := range []string{h.Dir, h.Database(), h.Environments(), h.Sessions(), h.Run} {
		forbidden, letters := othersUse, "go="
		if path == h.Dir {
			forbidden, letters = othersWrite, "go-w"
		}
		switch info, err := os.Stat(path); {
		case os.IsNotExist(err):
		case err != nil:
			return []finding{fault("files", err, "set "+home.EnvHome+" to a directory of your own")}
		case info.Mode()&forbidden != 0:
			findings = append(findings, fault("files", fmt.Errorf("%s is open to other users", path), commandLine([]string{"chmod", letters, path})))
		}
	}
	if err := h.CheckRun(); err != nil && !os.IsNotExist(err) {
		findings = append(findings, fault("files", err, commandLine([]string{"rm", h.Run})))
	}
	if findings == nil {
		return []finding{sound("files", "state in "+home.Abbreviate(h.Dir)+", sockets in "+home.Abbreviate(h.Run))}
	}
	return findings
}

func (a *app) checkProcesses(ctx context.Context) []finding {
	status, err := a.client.Status(ctx)
	var views []api.View
	if err == nil {
		views, err = a.client.List(ctx, false)
	}
	if err != nil {
		return []finding{fault("coordinator", err, "read "+home.Abbreviate(a.home.Log())+"; sessions go on meanwhile")}
	}
	views = slices.DeleteFunc(views, func(v api.View) bool { return v.AgentPID == 0 })
	troubled := slices.DeleteFunc(inParallel(views, a.checkSession), func(f finding) bool { return f.Status == healthy })
	if len(troubled) == 0 {
		troubled = []finding{sound("hosts", human.Count(len(views), "session")+" running")}
	}
	return append([]finding{sound("coordinator", "pid "+strconv.Itoa(status.CoordinatorPID)+", version "+status.Version)}, troubled...)
}

func (a *app) checkSession(v api.View) finding {
	check := "session " + v.ID.String()
	socket, err := viewer.Dial(a.home, v.SessionID())
	if err == nil {
		socket.Close()
		_, err = a.viewer(v.SessionID()).Peek(false)
	}
	remedy := fmt.Sprintf("muster stop %s, then muster resume %[1]s", v.ID)
	switch {
	case errors.Is(err, os.ErrDeadlineExceeded):
		return fault(check, fmt.Errorf("the host of %s (pid %d) does not answer", v.Name, v.HostPID), remedy)
	case err != nil:
		return fault(check, fmt.Errorf("the host of %s does not answer: %w", v.Name, err), remedy)
	case v.Degraded != "":
		return finding{
			Check: check, Status: warning, Detail: v.Name + " is degraded: " + v.Degraded, StateSource: v.StateSource,
			Remedy: "see that the agent's settings allow hooks, or go back to its tested version; then stop and resume the view",
		}
	}
	return sound(check, v.Name)
}
