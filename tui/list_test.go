package tui

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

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
			h.send(api.Update{Snapshot: true, Changes: board.Changes{Views: h.fake.state.Views()}})
			if h.screen() != before {
				t.Fatalf("updates led to\n%s\nand a snapshot to\n%s", before, h.screen())
			}
		}
	})
}

func TestAnUpdateDerivesOnlyItsOwnRow(t *testing.T) {
	play(t, 80, 24, busyDay, func(h *harness) {
		other := h.row(japanese)
		h.change(working, asks)
		h.press("j k")
		if h.row(japanese) != other {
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
			h.elapse(5 * time.Minute)
			if h.frames > c.most {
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

func TestAnAgeNeverCountsSeconds(t *testing.T) {
	for d, want := range map[time.Duration]string{-time.Hour: "now", 59 * time.Second: "now", time.Minute: "1m"} {
		if got := age(d); got != want {
			t.Errorf("age(%v) = %q, want %q", d, got, want)
		}
	}
}

func TestUpdatesToItemsLeadToTheSameListAsASnapshot(t *testing.T) {
	play(t, 60, 15, workDay, func(h *harness) {
		random := rand.New(rand.NewPCG(3, 4))
		keys := strings.Fields("j j j k k tab right right left o A")
		for range 300 {
			h.alter(board.ItemID(random.IntN(int(cancelled))+1), func(it *board.Item) {
				it.Phase, it.Archived = board.Phases[random.IntN(len(board.Phases))], random.IntN(6) == 0
			})
			h.press(keys[random.IntN(len(keys))])
			before, state := h.screen(), h.fake.state
			h.send(api.Update{Snapshot: true, Changes: board.Changes{Views: state.Views(), Items: state.Items()}})
			if h.screen() != before {
				t.Fatalf("updates led to\n%s\nand a snapshot to\n%s", before, h.screen())
			}
		}
	})
}

func TestANewRowClosesTheTabOfTheOld(t *testing.T) {
	play(t, 200, 50, workDay, func(h *harness) {
		h.pick(underWay)
		h.press("] n a enter")
		h.see("Screen │ Queue")
	})
}

func TestAnEmptyArchiveSaysSo(t *testing.T) {
	play(t, 80, 24, workDay, func(h *harness) {
		h.press("A")
		h.see("Nothing is archived.")
	})
}
