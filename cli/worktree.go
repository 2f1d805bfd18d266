package cli

import (
	"bufio"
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
	"muster/coordinator/workspace"
	"muster/internal/home"
)

func acceptFlag(cmd *cobra.Command, accept *bool) {
	cmd.Flags().BoolVar(accept, "accept", false, "accept the commands in "+workspace.RecipeFile+" unasked")
}

// acceptForItem goes by the recipe that is stored on the item, which is the one that will run.
func (a *app) acceptForItem(ctx context.Context, id board.ItemID, accept bool) error {
	state, err := a.stateOf(ctx, id)
	if err != nil || state.Item(id).Phase != board.PhaseDraft {
		return err
	}
	return a.acceptRecipe(ctx, state.Desk(), state.Item(id).Recipe, state.Item(id).Place, accept)
}

// acceptForView has nothing to ask unless there is a setup: a view runs no checks.
func (a *app) acceptForView(ctx context.Context, start api.Start, accept bool) error {
	place, err := workspace.Locate(ctx, home.ExpandTilde(cmp.Or(start.Dir, ".")), start.Base, os.Environ())
	if err != nil || !place.Isolated() {
		return err
	}
	recipe, err := workspace.ReadRecipe(place)
	if err != nil || len(recipe.Setup) == 0 {
		return err
	}
	state, err := a.wholeBoard(ctx)
	if err != nil {
		return err
	}
	return a.acceptRecipe(ctx, state.Desk(), recipe, place, accept)
}

func (a *app) acceptRecipe(ctx context.Context, desk *board.Desk, recipe board.Recipe, place board.Place, accept bool) error {
	if desk.Accepts(recipe, place) {
		return nil
	}
	if !accept && !askToAccept(recipe, place) {
		return recipe.Unaccepted()
	}
	_, err := a.client.Do(ctx, board.AcceptRecipe{Seal: recipe.Seal(place)})
	return err
}

// askToAccept talks on standard error, since a script may be capturing the id.
func askToAccept(recipe board.Recipe, place board.Place) bool {
	if !term.IsTerminal(int(os.Stdin.Fd())) || !term.IsTerminal(int(os.Stderr.Fd())) {
		return false
	}
	fmt.Fprintf(os.Stderr, "%s in %s wants to run:\n", workspace.RecipeFile, board.Plain(home.Abbreviate(cmp.Or(place.Repo, place.Dir))))
	for _, command := range recipe.Commands() {
		if board.Plain(command) != command { // nothing in it may hide
			command = strconv.Quote(command)
		}
		fmt.Fprintln(os.Stderr, "  "+command)
	}
	fmt.Fprint(os.Stderr, "Accept these commands? [y/N] ")
	answer, _ := bufio.NewReader(os.Stdin).ReadString('\n') // no answer is a no
	answer = strings.ToLower(strings.TrimSpace(answer))
	return answer == "y" || answer == "yes"
}

// awaitWorktree has no time limit, because a repository's setup has its own.
func (a *app) awaitWorktree(ctx context.Context, view board.ViewID) error {
	_, err := a.await(ctx, view, forever, func(_ *board.State, v *board.View) (bool, error) {
		return v.Prepared || v.Session.Life != board.Launching, nil
	}, nil)
	return err
}

// awaitArchived waits for a view's session to end, and its worktree to be cleared up.
func (a *app) awaitArchived(ctx context.Context, view board.ViewID) (*board.State, error) {
	if _, err := a.awaitSettled(ctx, view); err != nil {
		return nil, err
	}
	return a.await(ctx, view, settleTimeout, func(_ *board.State, v *board.View) (bool, error) { return !v.Cleanup.Due, nil },
		func(state *board.State) string {
			return "the worktree of " + state.View(view).Name + " is still being cleared up"
		})
}
