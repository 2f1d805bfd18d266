package tui

import (
	"testing"

	"muster/board"
	"muster/host/protocol"
)

func TestKeysThatFollowEnterGoToTheSession(t *testing.T) {
	for _, id := range []board.ViewID{working, exited} {
		play(t, 80, 24, busyDay, func(h *harness) {
			h.pick(id)
			release := h.hold()
			h.press("enter x d q")
			release()
			h.wantTyped(protocol.Key{Text: "x"}, protocol.Key{Text: "d"}, protocol.Key{Text: "q"})
			if len(h.fake.attached) != 1 || h.exited || h.top() != nil {
				t.Errorf("attached to %v, exited: %v, left in %T", h.fake.attached, h.exited, h.top())
			}
		})
	}
}

func TestKeysForASessionThatNeverCameBecomeADraft(t *testing.T) {
	play(t, 80, 24, busyDay, func(h *harness) {
		h.pick(exited)
		release := h.hold()
		h.press("enter x d")
		h.see("Waiting for make to start")
		h.press("ctrl+q")
		release()
		h.press("space")
		h.see("│ xd ")
		h.wantTyped()
		if len(h.fake.attached) > 0 {
			t.Error("attached after the detach key")
		}
	})
}
