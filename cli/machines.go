package cli

import (
	"context"
	"fmt"
	"os"
	"slices"
	"sync"
	"time"

	"github.com/spf13/cobra"

	"muster/board"
	"muster/coordinator/api"
	"muster/internal/build"
	"muster/internal/home"
	"muster/internal/machines"
	"muster/internal/textutil"
)

// machineRow is a machine as commands print it. Scripts depend on these names.
type machineRow struct {
	Name string `json:"name"`
	machines.Status
}

func (a *app) machinesCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "machines", Short: "List the other machines, with their states and versions",
		Long: `List the other machines, with their states and versions. Each is tried now, for
up to 5 seconds, even if lists have been skipping it. A table [machines.NAME] in
the configuration adds one.`,
		Args: noSuchCommand, SuggestionsMinimumDistance: 2,
		RunE: a.run(func(ctx context.Context, _ []string) error {
			if err := a.machines.Barred(); err != nil {
				return err
			}
			asked := a.others()
			if a.on != nil {
				asked = append(asked, a.on)
			}
			rows := reachAll(ctx, asked)
			return a.emit(rows, func() { a.printMachines(rows) })
		}),
	}
	cmd.AddCommand(a.onMachine(&cobra.Command{
		Use: "install NAME", Short: "Put this muster on a machine",
		Long: `Put this muster on a machine that has the same system and processor. It goes
where the machine's "program" says, or else to ~/.local/bin/muster. The copy is
checked before it replaces anything. An older coordinator there then makes way
for it, and the sessions go on.`,
	}, (*machines.Machine).Install), a.onMachine(&cobra.Command{
		Use: "login NAME", Short: "Give ssh this terminal, to ask what it needs",
		Long: `Give ssh this terminal, to ask about a host key, a passphrase or a second factor.
The board and later commands share the connection that it makes.`,
	}, func(m *machines.Machine, ctx context.Context) error { return m.Login(ctx, os.Stdin, os.Stderr) }))
	return cmd
}

// onMachine completes a command that does something to a machine, and then prints how that stands.
func (a *app) onMachine(cmd *cobra.Command, do func(*machines.Machine, context.Context) error) *cobra.Command {
	cmd.Args, cmd.ValidArgsFunction = asInUse, a.completeMachines
	cmd.RunE = a.run(func(ctx context.Context, args []string) error {
		m, err := a.named(args[0])
		if err != nil {
			return err
		}
		if m == nil {
			return board.Refuse(board.Invalid, "%s is this machine", args[0])
		}
		if err := do(m, ctx); err != nil {
			return err
		}
		status, _ := m.Reach(ctx) // the row says what is still wrong
		row := machineRow{m.Name, status}
		return a.emit(row, func() { a.printMachines([]machineRow{row}) })
	})
	return cmd
}

func reachAll(ctx context.Context, all []*machines.Machine) []machineRow {
	ctx, cancel := context.WithTimeout(ctx, machines.ListPatience)
	defer cancel()
	rows := make([]machineRow, len(all))
	var asking sync.WaitGroup
	for i, m := range all {
		asking.Go(func() {
			status, _ := m.Reach(ctx) // the status says why
			rows[i] = machineRow{m.Name, status}
		})
	}
	asking.Wait()
	return rows
}

// advice is empty for a machine with which all is well.
func (r machineRow) advice() string {
	switch {
	case r.State != machines.Up:
		return r.Describe(r.Name)
	case r.Older:
		return fmt.Sprintf("its muster is older than this one, %s; `muster machines install %s` upgrades it", build.Version(), r.Name)
	}
	return ""
}

func (o *output) printMachines(all []machineRow) {
	if len(all) == 0 {
		o.hint(`No other machine yet. Add one to the configuration: [machines.box] ssh = "me@build-box"`)
		return
	}
	rows := [][]string{{o.paint(faint, "NAME"), o.paint(faint, "STATE"), o.paint(faint, "VERSION"), o.paint(faint, "PLATFORM"), ""}}
	for _, r := range all {
		state := o.cell(green, r.State)
		if r.State != machines.Up {
			state = o.cell(yellow, fmt.Sprintf("%s (%s)", r.State, textutil.Age(time.Since(r.Since))))
		}
		rows = append(rows, []string{o.cell(bold, r.Name), state, r.Version, r.Platform, r.advice()})
	}
	o.columns(rows)
}

// examineMachines only warns, since this machine works without the others.
func (a *app) examineMachines(ctx context.Context) (findings []api.Finding) {
	for _, r := range reachAll(ctx, a.others()) {
		finding := api.Sound("machine "+r.Name, fmt.Sprintf("muster %s on %s; `muster doctor --machine %s` checks it", r.Version, r.Platform, r.Name))
		if advice := r.advice(); advice != "" {
			finding.Status, finding.Detail = api.Warning, advice
		}
		findings = append(findings, finding)
	}
	return findings
}

func (a *app) completeMachines(_ *cobra.Command, args []string, _ string) (names []string, _ cobra.ShellCompDirective) {
	_ = a.inHome(func(home.Home) error { // without a home there are no choices
		_ = a.readSettings() // nor with a mistake in them
		for _, m := range a.machines.All() {
			names = append(names, m.Name)
		}
		return nil
	})
	return slices.DeleteFunc(names, func(string) bool { return len(args) > 0 }), cobra.ShellCompDirectiveNoFileComp
}
