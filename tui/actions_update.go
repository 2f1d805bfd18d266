package tui

import (
	"strings"

	"muster/board"
	"muster/coordinator/api"
	"muster/internal/textutil"
)

func (m *model) updateView(v *board.View)  { m.do(board.Update{View: v.ID}, "") }
func (m *model) updateItem(it *board.Item) { m.do(board.Update{Item: it.ID}, "") }

// tellUpdate says how an update has ended, if this change is its end.
func (m *model) tellUpdate(id rowID, before, after board.Updating, base string, drift board.Drift) {
	switch {
	case after.UnderWay || !before.UnderWay && before.Epoch == after.Epoch:
	case after.Failure.Message != "":
		m.complain("%s was not updated: %s", m.nameOf(id), board.Summarize(after.Failure.Message))
	default:
		m.tell("%s %s", m.nameOf(id), strings.TrimSuffix(board.Plain(api.UpdateOutcome(after, base))+"; "+api.BaseWarning(drift, base), "; "))
	}
}

// tellDrift says why the base may not be the latest, if that is news.
func (m *model) tellDrift(id rowID, before, after board.Drift, base string) {
	if before.Fetch.Failure != after.Fetch.Failure && after.Fetch.Failure != "" {
		m.tell("%s: %s", m.nameOf(id), api.BaseWarning(after, base))
	}
}

// baseFacts say how an item stands to its base.
func baseFacts(t *pageText, it *board.Item) {
	if behind := it.Behind(); behind > 0 {
		t.fact("behind", "by "+textutil.Count(behind, "commit"))
	}
	if !it.Phase.Over() {
		t.fact("base", api.BaseWarning(it.Drift, it.Place.Base))
	}
}
