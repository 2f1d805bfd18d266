package tui

import (
	"slices"
	"testing"

	tea "charm.land/bubbletea/v2"

	"muster/board"
)

func TestMouse(t *testing.T) {
	play(t, 200, 50, busyDay, func(h *harness) {
		click := func(x, y int) { h.send(tea.MouseClickMsg{X: x, Y: y, Button: tea.MouseLeft}) }
		click(10, 7)
		h.wantSelected(working)
		click(10, 6) // a heading
		click(10, 5) // the gap above it
		click(10, 40)
		h.wantSelected(working)
		h.send(tea.MouseWheelMsg{X: 10, Y: 10, Button: tea.MouseWheelDown})
		h.wantSelected(japanese)

		click(h.layout.side.X+h.theme.Width("╭─ Screen │ "), 1)
		h.see("No follow-ups.")
		click(10, 12)
		h.send(tea.MouseWheelMsg{X: 150, Y: 10, Button: tea.MouseWheelUp})
		h.see("line 197 of 200")
		h.send(tea.MouseWheelMsg{X: 150, Y: 10, Button: tea.MouseWheelDown})
		h.miss("of 200")

		h.press("space")
		click(10, 3)
		h.wantSelected(shell)
		h.press("esc")
		click(10, 3)
		click(10, 3)
		if !slices.Equal(h.fake.attached, []board.SessionID{{View: asking, Instance: 1}}) {
			t.Errorf("a double click attached to %v", h.fake.attached)
		}
	})
}

func TestAThirdClickIsAFirst(t *testing.T) {
	play(t, 200, 50, workDay, func(h *harness) {
		for range 3 {
			h.send(tea.MouseClickMsg{X: 10, Y: 4, Button: tea.MouseLeft})
		}
		h.wantAt(mergeable)
		h.see("├ ✓ implement")
	})
}

func TestAClickOnTheTabInFrontKeepsItsPlace(t *testing.T) {
	play(t, 200, 50, busyDay, func(h *harness) {
		h.press("D G")
		before := h.screen()
		h.send(tea.MouseClickMsg{X: h.layout.side.X + h.theme.Width("╭─ Screen │ Queue │ "), Y: 1, Button: tea.MouseLeft})
		if h.screen() != before {
			t.Errorf("the screen went from\n%s\nto\n%s", before, h.screen())
		}
	})
}
