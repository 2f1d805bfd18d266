package api

import (
	"time"

	"muster/board"
)

// BaseFacts are what a view and an item both print of their base. Scripts depend on these names.
type BaseFacts struct {
	Behind int `json:"behind"`
	// BaseWarning says why the base may not be the latest.
	BaseWarning string `json:"base_warning,omitempty"`
	// BaseAsOf is when a base that could not be fetched was last known to be current.
	BaseAsOf time.Time `json:"base_as_of,omitzero"`
}

func baseFactsOf(place board.Place, drift board.Drift, behind int) BaseFacts {
	facts := BaseFacts{Behind: behind, BaseWarning: drift.Warning(place.Base)}
	if drift.Fetch.Failure != "" {
		facts.BaseAsOf = drift.Fetch.AsOf
	}
	return facts
}
