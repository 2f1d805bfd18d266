package tui

import (
	"slices"
	"testing"

	"muster/board"
	"muster/coordinator/api"
	"muster/internal/config"
)

func TestTabVisitsBlockedRowsAndThenUnreadOnes(t *testing.T) {
	play(t, 200, 50, busyDay, func(h *harness) {
		h.pick(shell)
		for _, want := range []board.ViewID{asking, failed, unread, exited, asking, failed, asking} {
			h.press("tab")
			h.wantSelected(want)
		}
		h.change(asking, works(""))
		h.change(failed, func(v *board.View) { v.Failure = board.Failure{} })
		h.press("tab")
		h.see("nothing needs you")
	})
}

func TestATurnIsUnreadUntilItsScreenHasBeenInSight(t *testing.T) {
	play(t, 60, 15, busyDay, func(h *harness) {
		h.pick(unread)
		if !h.list.selected.unread {
			t.Error("read, though only the list is in sight")
		}
		h.press("z")
		if h.list.selected.unread || h.fake.state.View(unread).Unread {
			t.Error("still unread")
		}
	})
}

func TestHoppingGoesToDialogsAndStopsAtWhatHasNoSession(t *testing.T) {
	play(t, 200, 50, workDay, func(h *harness) {
		h.fake.hops = 2
		h.pick(working)
		h.press("enter")
		if want := []board.SessionID{{View: working, Instance: 1}, {View: asking, Instance: 1}}; !slices.Equal(h.fake.attached, want) {
			t.Errorf("attached to %v", h.fake.attached)
		}
		h.wantAt(mergeable)
	})
}

func TestTheTerminalRingsOncePerOccasion(t *testing.T) {
	alert := func(text string) func(*board.View) {
		return func(v *board.View) { v.Alert = board.Alert{Occasion: board.OccasionNeedsYou, Text: text} }
	}
	play(t, 80, 24, busyDay, func(h *harness) {
		h.fake.signals = nil
		h.change(asking, alert("one"))
		h.change(asking, alert("one"))
		h.send(api.Update{Snapshot: true, Changes: board.Changes{Views: h.fake.state.Views()}})
		h.ring = config.RingOSC
		h.change(hostile, alert("two"))
		h.ring = config.RingOff
		h.change(asking, alert("three"))
		if want := []string{"\a", "\x1b]9;muster: evilname: two\a"}; !slices.Equal(h.fake.signals, want) {
			t.Errorf("the terminal got %q", h.fake.signals)
		}
	})
}

func TestTabLooksPastTheFilter(t *testing.T) {
	for _, filter := range []string{"readme", "nothing-has-this"} {
		play(t, 200, 50, busyDay, func(h *harness) {
			h.press("/")
			h.write(filter)
			h.press("enter")
			h.see("tab next")
			for _, want := range []board.ViewID{asking, failed, unread} {
				h.press("tab")
				h.wantSelected(want)
			}
			h.miss("fix-login") // the filter still holds for the rows that were left
		})
	}
}

func TestATurnThatEndsBehindASuspendedBoardIsStillUnread(t *testing.T) {
	play(t, 200, 50, busyDay, func(h *harness) {
		h.pick(working)
		release := h.hold()
		h.press("ctrl+z")
		h.change(working, func(v *board.View) { rests(v); v.Unread = true })
		if h.seen != nil && h.seen.ID == working {
			t.Error("read, while a shell had the terminal")
		}
		release()
		if h.fake.state.View(working).Unread {
			t.Error("still unread, with its screen in sight")
		}
	})
}
