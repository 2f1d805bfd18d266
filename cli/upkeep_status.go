package cli

import (
	"context"
	"strconv"

	"github.com/spf13/cobra"

	"muster/board"
	"muster/coordinator/api"
	"muster/internal/home"
	"muster/internal/textutil"
)

// machineStatus is a coordinator's status as the command prints it.
type machineStatus struct {
	api.Status
	Machine string `json:"machine,omitempty"`
	// Machines are the others that answered.
	Machines []machineStatus `json:"machines,omitempty"`
}

func (a *app) statusCommand() *cobra.Command {
	return &cobra.Command{
		Use: "status", Short: "Describe the coordinator", Args: asInUse, ValidArgsFunction: cobra.NoFileCompletions,
		RunE: a.run(func(ctx context.Context, _ []string) error {
			all, err := gather(ctx, a, func(ctx context.Context, client *api.Client) (api.Status, error) { return client.Status(ctx) })
			if err != nil {
				return err
			}
			status := machineStatus{Status: all[0].value, Machine: a.machine}
			for _, other := range all[1:] {
				status.Machines = append(status.Machines, machineStatus{Status: other.value, Machine: other.on.Name})
			}
			return a.emit(status, func() { a.printStatus(status) })
		}),
	}
}

func (o *output) printStatus(status machineStatus) {
	counts := func(s machineStatus) string {
		return textutil.Count(s.Views, "view") + ", " + textutil.Count(s.Sessions, "session")
	}
	fields := []field{
		{"machine", status.Machine},
		{"version", board.Plain(status.Version)},
		{"coordinator", "pid " + strconv.Itoa(status.CoordinatorPID)},
		{"board", counts(status)},
		{"database", home.Abbreviate(status.Database)},
		{"configuration", home.Abbreviate(status.Config)},
	}
	for _, other := range status.Machines {
		fields = append(fields, field{"on " + other.Machine, counts(other) + ", version " + board.Plain(other.Version)})
	}
	o.fields(fields...)
}
