package tui

import (
	"strings"
	"testing"

	tea "charm.land/bubbletea/v2"

	"muster/board"
)

func TestSeveralRowsThatRefuseStaySelected(t *testing.T) {
	play(t, 200, 50, busyDay, func(h *harness) {
		h.pick(hostile)
		h.press("v v v d")
		h.wantAsked(board.Done{View: hostile}, board.Done{View: shell}, board.Done{View: unread})
		h.see("marked 2 of 3 rows done", "in the middle of a turn", "1 selected")
		h.pick(working)
		h.press("V")
		h.send(tea.PasteMsg{Content: "all"})
		h.press("enter")
		h.wantAsked(board.Send{View: working, Text: "all"}, board.Send{View: japanese, Text: "all"}, board.Send{View: hostile, Text: "all"})
		h.miss("selected")
	})
}

func TestAKeyForOneRowDoesNotHitTheRowBelowSeveral(t *testing.T) {
	for keys := range strings.FieldsSeq("h p ! s") {
		play(t, 200, 50, busyDay, func(h *harness) {
			h.press("v v " + keys)
			h.wantSelected(working)
			h.see(keys + " acts on one row")
			h.press("d y esc")
			h.wantAsked()
			h.see("2 selected")
			h.press("b")
			h.see("history")
		})
	}
}

func TestAFollowUpToSeveralKeepsItsTargets(t *testing.T) {
	play(t, 200, 50, busyDay, func(h *harness) {
		h.pick(working)
		release := h.hold()
		h.press("v d v space h i")
		release() // the first row refuses, and is selected again
		h.see("Follow-up to 1 row")
		h.press("enter")
		h.wantAsked(board.Done{View: working}, board.Send{View: japanese, Text: "hi"})
	})
}
