package cli

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"muster/board"
	"muster/coordinator/api"
)

func (a *app) runCommand() *cobra.Command {
	var accept, stop bool
	cmd := &cobra.Command{
		Use: "run VIEW|ITEM", Short: "Start the project in a row's worktree, and print its address",
		Long: `Start the run command of .muster.toml in a view's or an item's worktree, and
print its address. It gets the worktree's first port as MUSTER_PORT and PORT.
It is a view beneath its row, which --json prints, and which peek and attach
show. If it is running already, it is left as it is.`,
		Args: asInUse, ValidArgsFunction: a.completeViewsAndItems,
		RunE: a.run(func(ctx context.Context, args []string) error {
			row, err := a.owner(ctx, args[0])
			if err != nil {
				return err
			}
			if stop {
				return a.stopServer(ctx, row)
			}
			return a.startServer(ctx, row, accept)
		}),
	}
	acceptFlag(cmd, &accept)
	cmd.Flags().BoolVar(&stop, "stop", false, "stop it")
	return cmd
}

func (a *app) owner(ctx context.Context, ref string) (row board.Owner, err error) {
	if id, ok := isItem(ref); ok {
		return board.Owner{Item: id}, nil
	}
	row.View, err = a.viewID(ctx, ref)
	return row, err
}

// openSidecar returns its view once that has started.
func (a *app) openSidecar(ctx context.Context, open board.OpenSidecar) (api.View, error) {
	opened, err := a.client.Do(ctx, open)
	if err != nil {
		return api.View{}, err
	}
	state, err := a.client.AwaitStarted(ctx, opened.View)
	if err != nil {
		return api.View{}, err
	}
	return describeView(state, opened.View), nil
}

func (a *app) startServer(ctx context.Context, row board.Owner, accept bool) error {
	found, err := a.client.RunCommand(ctx, row)
	if err != nil {
		return err
	}
	state, err := a.client.Live(ctx)
	if err != nil {
		return err
	}
	if err := a.acceptRepoConfig(ctx, state.Controls(), found.RepoConfig.ToRun(), found.Place, accept); err != nil {
		return err
	}
	view, err := a.openSidecar(ctx, board.OpenSidecar{Owner: row, Sidecar: board.SidecarServer})
	if err != nil {
		return err
	}
	return a.emit(view, func() {
		if view.Address == "" {
			a.println("it has ended already: " + board.Plain(view.Summary))
		} else {
			a.println(view.Address)
		}
		a.hint("muster peek " + a.id(view.ID) + " shows its output.")
	})
}

func (a *app) stopServer(ctx context.Context, row board.Owner) error {
	state, err := a.client.Live(ctx)
	if err != nil {
		return err
	}
	site, err := state.SiteOf(row)
	if err != nil {
		return err
	}
	server := state.ServerOf(site.Owner)
	if server == nil {
		return board.Refuse(board.Invalid, "the project of %s is not running", site.Owner)
	}
	if _, err := a.client.Do(ctx, board.Stop{View: server.ID}); err != nil {
		return err
	}
	if state, err = a.client.AwaitSettled(ctx, server.ID); err != nil {
		return err
	}
	return a.emit(describeView(state, server.ID), func() { a.println("stopped " + a.id(server.ID)) })
}

func portsText(first int, address string) string {
	if first == 0 {
		return ""
	}
	text := fmt.Sprintf("%d to %d", first, first+board.PortsPerWorktree-1)
	if address != "" {
		text += "; running at " + board.Plain(address)
	}
	return text
}
