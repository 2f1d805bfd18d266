package cli

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"strconv"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"muster/board"
	"muster/coordinator/api"
	"muster/internal/home"
)

func acceptFlag(cmd *cobra.Command, accept *bool) {
	cmd.Flags().BoolVar(accept, "accept", false, "accept "+board.RepoConfigFile+"'s commands without asking")
}

// acceptForItem goes by the repo config that is stored on the item, which is the one that will run.
func (a *app) acceptForItem(ctx context.Context, id board.ItemID, accept bool) error {
	state, err := a.client.StateOfItem(ctx, id)
	if err != nil || state.Item(id).Phase != board.PhaseUnapproved {
		return err
	}
	return a.acceptRepoConfig(ctx, state.Controls(), state.Item(id).RepoConfig, state.Item(id).Place, accept)
}

// acceptForView has nothing to ask unless there is a setup: checks wait for a merge.
func (a *app) acceptForView(ctx context.Context, start api.Start, accept bool) error {
	found, err := a.client.Survey(ctx, start.Dir, start.Base)
	if err != nil || !found.Place.Isolated() || len(found.RepoConfig.Setup) == 0 {
		return err
	}
	state, err := a.client.Live(ctx)
	if err != nil {
		return err
	}
	return a.acceptRepoConfig(ctx, state.Controls(), found.RepoConfig, found.Place, accept)
}

func (a *app) acceptRepoConfig(ctx context.Context, controls *board.WorkControls, repoConfig board.RepoConfig, place board.Place, accept bool) error {
	if controls.Accepts(repoConfig, place) {
		return nil
	}
	if !accept && !askToAccept(repoConfig, place) {
		return repoConfig.Unaccepted()
	}
	_, err := a.client.Do(ctx, board.AcceptRepoConfig{Fingerprint: repoConfig.Fingerprint(place)})
	return err
}

// askToAccept talks on standard error, since a script may be capturing the id.
func askToAccept(repoConfig board.RepoConfig, place board.Place) bool {
	if !term.IsTerminal(int(os.Stdin.Fd())) || !term.IsTerminal(int(os.Stderr.Fd())) {
		return false
	}
	fmt.Fprintf(os.Stderr, "%s in %s wants to run:\n", board.RepoConfigFile, board.Plain(home.Abbreviate(cmp.Or(place.Repo, place.Dir))))
	for _, command := range repoConfig.Commands() {
		if board.Plain(command) != command { // nothing in it may hide
			command = strconv.Quote(command)
		}
		fmt.Fprintln(os.Stderr, "  "+command)
	}
	fmt.Fprint(os.Stderr, "Accept these commands? [y/N] ")
	answer := strings.ToLower(readAnswer())
	return answer == "y" || answer == "yes"
}
