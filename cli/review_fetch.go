package cli

import (
	"context"

	"github.com/spf13/cobra"

	"muster/board"
	"muster/internal/machines"
)

func (a *app) fetchCommand() *cobra.Command {
	return &cobra.Command{
		Use: "fetch VIEW|ITEM", Short: "Bring a far row's branch into the repository here",
		Long: `Bring the branch of a view or item on another machine into the repository that
holds this directory, and print its name. Only what is committed comes. It
arrives as a remote-tracking branch, such as box/muster/w4-limits, and as a
branch of its own name unless that is in use here or has commits of yours.`,
		Args: asInUse, ValidArgsFunction: cobra.NoFileCompletions,
		RunE: a.run(func(ctx context.Context, args []string) error {
			if a.on == nil {
				return board.Refuse(board.Invalid, "%s is not on another machine, as box/%[1]s would be; there is nothing to fetch", args[0])
			}
			repo, branch, err := a.branchOf(ctx, args[0])
			if err != nil {
				return err
			}
			if branch == "" {
				return board.Refuse(board.Invalid, "%s has no branch", args[0])
			}
			fetched, err := a.on.Fetch(ctx, repo, branch)
			if err != nil {
				return err
			}
			return a.emit(fetched, func() { a.printFetched(fetched, branch) })
		}),
	}
}

func (a *app) branchOf(ctx context.Context, ref string) (repo, branch string, err error) {
	if id, ok := isItem(ref); ok {
		state, err := a.client.StateOfItem(ctx, id)
		if err != nil {
			return "", "", err
		}
		place := state.Item(id).Place
		return place.Repo, place.Branch, nil
	}
	id, err := a.viewID(ctx, ref)
	if err != nil {
		return "", "", err
	}
	state, err := a.client.StateOfView(ctx, id)
	if err != nil {
		return "", "", err
	}
	if place := state.PlaceOf(state.View(id)); place.Branch != "" {
		return place.Repo, place.Branch, nil
	}
	// It works in the person's own checkout, on whatever is checked out now.
	found, err := a.client.Survey(ctx, state.View(id).Dir, "")
	if found.Place.Repo != "" {
		err = nil // a mistake in the repo config does not matter here
	}
	return found.Place.Repo, found.Place.Base, err
}

func (o *output) printFetched(f machines.Fetched, name string) {
	if f.Branch != "" {
		o.println(f.Branch)
		return
	}
	o.println(f.Ref)
	o.hint("Your own " + name + " stays as it was.")
}
