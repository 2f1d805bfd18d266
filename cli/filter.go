package cli

import (
	"context"
	"slices"
	"strings"

	"muster/board"
	"muster/coordinator/api"
	"muster/internal/home"
)

const archivedGroup = "archived"

// groups are the board's, for the states that are not a group's name.
var groups = map[board.ViewState]string{
	board.StateNeedsInput: "needs you", board.StateFailed: "needs you", board.StateStarting: "working", board.StateStopped: "idle",
}

// listViews returns the views that the board's filter would show.
func (a *app) listViews(ctx context.Context, words []string, all bool) ([]api.View, error) {
	filter := board.ParseFilter(strings.Join(words, " "))
	views, err := a.client.List(ctx, all || filter.Names(archivedGroup))
	return slices.DeleteFunc(views, func(v api.View) bool {
		state, group := string(v.State), groups[v.State]
		if v.Archived {
			group = archivedGroup
		}
		text := strings.Join([]string{v.ID.String(), v.Name, v.Summary, home.Abbreviate(v.Dir), v.Branch, v.Agent, v.Reference}, " ")
		return !filter.Allows(state, group) || !filter.Finds(strings.ToLower(text))
	}), err
}
