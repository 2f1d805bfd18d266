package api

import (
	"fmt"
	"time"

	"muster/board"
	"muster/internal/textutil"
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
	facts := BaseFacts{Behind: behind, BaseWarning: BaseWarning(drift, place.Base)}
	if drift.Fetch.Failure != "" {
		facts.BaseAsOf = drift.Fetch.AsOf
	}
	return facts
}

// BaseWarning says why the base that the work has may not be the latest, or is "".
func BaseWarning(d board.Drift, base string) string {
	if age := BaseAge(d); age != "" {
		return board.Plain(fmt.Sprintf("%s could not be fetched, and is %s old: %s", base, age, d.Fetch.Failure))
	}
	return LagWarning(d.Lag, base)
}

// BaseAge says how old the base was when it could not be fetched, or is "" if it could.
func BaseAge(d board.Drift) string {
	if d.Fetch.Failure == "" {
		return ""
	}
	return textutil.Age(d.Fetch.At.Sub(d.Fetch.AsOf))
}

// LagWarning says that a local base is behind its upstream, or is "".
func LagWarning(l board.Lag, base string) string {
	if l.Commits == 0 {
		return ""
	}
	return board.Plain(fmt.Sprintf("%s is %s behind %s; pull it, or start from %[3]s", base, textutil.Count(l.Commits, "commit"), l.Upstream))
}
