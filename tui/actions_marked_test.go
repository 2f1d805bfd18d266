package tui

import (
	"testing"

	tea "charm.land/bubbletea/v2"

	"muster/board"
)

func TestSeveralRowsThatRefuseStaySelected(t *testing.T) {
	play(t, 200, 50, busyDay, func(h *harness) {
		h.pick(hostile)
		h.press("v v v d")
		h.wantAsked(board.Done{View: hostile}, board.Done{View: shell}, board.Done{View: unread})
		h.see("marked done 2 of 3", "in the middle of a turn", "1 selected")
		h.pick(working)
		h.press("V")
		h.send(tea.PasteMsg{Content: "all"})
		h.press("enter")
		h.wantAsked(board.Send{View: working, Text: "all"}, board.Send{View: japanese, Text: "all"}, board.Send{View: hostile, Text: "all"})
		h.miss("selected")
	})
}
