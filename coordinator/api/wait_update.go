package api

import (
	"errors"

	"muster/board"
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
