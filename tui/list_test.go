package tui

import (
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	tea "charm.land/bubbletea/v2"

	"muster/board"
	"muster/coordinator/api"
)

func (h *harness) wantShown(want ...board.ViewID) {
	h.t.Helper()
	var got []board.ViewID
	for _, r := range h.list.shown {
		got = append(got, r.id.(board.ViewID))
	}
	if !slices.Equal(got, want) {
		h.t.Fatalf("the list shows %v, want %v", got, want)
	}
}

func TestRowsAreGroupedThenPinnedThenInOrderOfCreation(t *testing.T) {
	play(t, 80, 24, busyDay, func(h *harness) {
		h.wantShown(asking, failed, working, japanese, hostile, shell, unread, exited, held, done)
		h.change(hostile, works("something new"))
		h.wantShown(asking, failed, working, japanese, hostile, shell, unread, exited, held, done)
		h.change(asking, rests)
		h.wantShown(failed, working, japanese, hostile, shell, asking, unread, exited, held, done)
		h.wantSelected(asking)
	})
}

func TestUpdatesLeadToTheSameListAsASnapshot(t *testing.T) {
	const views = 60
	play(t, 60, 15, func() scene { return crowd(views) }, func(h *harness) {
		random := rand.New(rand.NewPCG(1, 2))
		changes := []func(*board.View){
			asks, rests, works("x"),
			func(v *board.View) { v.Pinned = !v.Pinned },
			func(v *board.View) { v.Archived = !v.Archived },
			func(v *board.View) { v.Verdict = []board.Verdict{"", board.VerdictDone}[random.IntN(2)] },
		}
		for range 500 {
			h.change(board.ViewID(random.IntN(views)+1), changes[random.IntN(len(changes))])
			h.press([]string{"j", "k", "tab", "pgdown", "pgup"}[random.IntN(5)])
			h.see("▸")
			before := h.screen()
			if h.send(api.Update{Snapshot: true, Changes: board.Changes{Views: h.fake.state.Views()}}); h.screen() != before {
				t.Fatalf("updates led to\n%s\nand a snapshot to\n%s", before, h.screen())
			}
		}
	})
}

func TestAnUpdateDerivesOnlyItsOwnRow(t *testing.T) {
	play(t, 80, 24, busyDay, func(h *harness) {
		other := h.list.byID[japanese]
		h.change(working, asks)
		if h.press("j k"); h.list.byID[japanese] != other {
			t.Error("a row was derived again for no reason")
		}
	})
}

func TestARowCountsAMessageThatHasGone(t *testing.T) {
	play(t, 80, 24, busyDay, func(h *harness) {
		h.publish(board.Changes{Forgotten: []board.MessageID{2}})
		h.see("+1")
	})
}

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
		if h.pick(unread); !h.list.selected.unread {
			t.Error("read, though only the list is in sight")
		}
		if h.press("z"); h.list.selected.unread || h.fake.state.View(unread).Unread {
			t.Error("still unread")
		}
	})
}

func TestFilter(t *testing.T) {
	for text, want := range map[string][]board.ViewID{
		"LOGIN":                 {asking},
		"readme":                {working},
		"日本語":                   {japanese},
		"src/web":               {japanese, shell, held, done},
		"shell":                 {shell},
		"v10":                   {exited},
		"state:needs_input":     {asking},
		"state:needs":           {asking, failed},
		"state:stopped":         {exited},
		"state:held,done":       {held, done},
		"state:working web":     {japanese},
		"state:archived":        {archived},
		"old-spike":             nil,
		"state:nonsense readme": nil,
	} {
		play(t, 80, 24, busyDay, func(h *harness) {
			h.press("/")
			h.write(text)
			h.press("enter")
			h.wantShown(want...)
			h.press("esc")
			h.miss(" /" + text + " ─")
			h.wantShown(asking, failed, working, japanese, hostile, shell, unread, exited, held, done)
		})
	}
}

func TestTheSelectedRowOutstaysTheFilterUntilItIsLeft(t *testing.T) {
	play(t, 80, 24, busyDay, func(h *harness) {
		h.press("/")
		h.write("state:needs")
		h.press("enter")
		h.change(asking, works(""))
		h.wantShown(failed, asking)
		h.wantSelected(asking)
		h.press("k")
		h.wantShown(failed)
	})
}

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

func TestNothingTicksUnlessAnAgeInSightChanges(t *testing.T) {
	for name, c := range map[string]struct {
		stage func() scene
		most  int
	}{
		"empty": {nothing, 0},
		"hours old": {func() scene {
			return scene{Changes: board.Changes{Views: []*board.View{view(1, "old", "/", 2*time.Hour)}}}
		}, 0},
		"a crowd": {func() scene { return crowd(30) }, 10},
	} {
		play(t, 200, 50, c.stage, func(h *harness) {
			h.frames = 0
			if h.elapse(5 * time.Minute); h.frames > c.most {
				t.Errorf("%s: %d frames in five minutes", name, h.frames)
			}
		})
	}
	play(t, 200, 50, busyDay, func(h *harness) {
		h.see(" now ")
		h.elapse(time.Minute + ageBeat)
		h.miss(" now ")
	})
}

func TestAge(t *testing.T) {
	for d, want := range map[time.Duration]string{
		-time.Hour: "now", 59 * time.Second: "now", time.Minute: "1m", 59 * time.Minute: "59m",
		23 * time.Hour: "23h", 99 * day: "99d", 140 * day: "20w", 800 * day: "2y",
	} {
		if got := age(d); got != want {
			t.Errorf("age(%v) = %q, want %q", d, got, want)
		}
	}
}
