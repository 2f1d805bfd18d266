package api

import (
	"errors"

	"muster/board"
	"muster/internal/textutil"
)

// ViewUpdated holds once a view's update has ended, and fails if that has.
func ViewUpdated(_ *board.State, v *board.View) (bool, error) { return updated(v.Updating) }

// ItemUpdated is [ViewUpdated] for an item.
func ItemUpdated(_ *board.State, it *board.Item) (bool, error) { return updated(it.Updating) }

func updated(u board.Updating) (bool, error) {
	switch {
	case u.Failure.Code != "":
		return false, &u.Failure
	case u.Failure.Message != "":
		return false, errors.New(u.Failure.Message)
	}
	return !u.UnderWay, nil
}

// UpdateOutcome says how an update that has not failed has ended. The row's name goes before it.
func UpdateOutcome(u board.Updating, base string) string {
	switch conflict := "conflicts with " + base + " in " + board.NameFiles(u.Conflicts); {
	case u.HandedOver:
		return conflict + "; its agent is to resolve that"
	case len(u.Conflicts) > 0:
		return conflict + "; resolve that in its worktree"
	case u.Commits > 0:
		return "has taken in " + textutil.Count(u.Commits, "commit") + " of " + base
	case u.Changed:
		return "has followed " + base + ", which was rewritten"
	}
	return "is up to date with " + base
}
