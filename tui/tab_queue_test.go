package tui

import (
	"testing"

	"muster/board"
)

func TestTheQueueTab(t *testing.T) {
	play(t, 200, 50, busyDay, func(h *harness) {
		h.pick(working)
		h.press("] j e ! enter K J k x")
		h.wantAsked(
			board.Edit{Message: 3, Text: "run the link checker!"},
			board.Move{Message: 3, Position: 1}, board.Move{Message: 3, Position: 2}, board.Drop{Message: 2},
		)
		h.see("dropped on request", "1 queued")
		h.press("e")
		h.see("this one is dropped")
		h.press("esc j r")
		h.see("this one is queued")

		lost := *h.fake.state.Message(3)
		lost.Stage, lost.Note = board.Unknown, "the host died"
		h.publish(board.Changes{Messages: []*board.Message{&lost}})
		h.see("may not have arrived: the host died")
		h.press("r y")
		h.wantAsked(board.Resend{Message: 3})
	})
}

func TestAMoveGoesByTheQueueThatIsShown(t *testing.T) {
	play(t, 200, 50, busyDay, func(h *harness) {
		h.pick(working)
		h.press("]")
		// The tab's subscription has a move that the board's has yet to bring.
		h.fake.state.Apply(board.Request{Source: board.SourceUser, Policy: board.DefaultPolicy(), Command: board.Move{Message: 2, Position: 2}})
		h.send(outcome(func(m *model) { m.top().(*queueTab).state = h.fake.state }))
		h.see("▸  2 ")
		h.press("J")
		h.wantAsked(board.Move{Message: 2, Position: 3})
	})
}

func TestAMessageThatIsDeliveredUnderTheCursor(t *testing.T) {
	play(t, 200, 50, busyDay, func(h *harness) {
		h.pick(working)
		h.press("] e !")
		gone := *h.fake.state.Message(2)
		gone.Stage, gone.Finished = board.Confirmed, true
		h.publish(board.Changes{Messages: []*board.Message{&gone}})
		h.see("too late")
		h.press("enter")
		h.see("kept as a draft")
		h.press("x")
		if h.fake.state.Message(3).Finished {
			t.Error("the key dropped the next message")
		}
		h.press("space")
		h.see("new flag!")
	})
}

func TestTheSidePaneSaysWhyTheQueueWaits(t *testing.T) {
	play(t, 80, 24, busyDay, func(h *harness) {
		h.press("space a enter")
		h.see("queue waits: a dialog is open")
		h.pick(held)
		h.see("queue paused: the view was marked held")
	})
}
