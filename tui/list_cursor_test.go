package tui

import (
	"strings"
	"testing"
	"time"

	"muster/board"
)

// lineOf returns the first line of the screen that has a text, and its number.
func (h *harness) lineOf(text string) (string, int) {
	h.t.Helper()
	h.see(text)
	before, _, _ := strings.Cut(h.screen(), text)
	y := strings.Count(before, "\n")
	return strings.Split(h.screen(), "\n")[y], y
}

func TestFilteringTheArchive(t *testing.T) {
	play(t, 80, 24, busyDay, func(h *harness) {
		h.change(unread, func(v *board.View) { v.Archived = true })
		h.pick(shell)
		h.press("A /")
		h.write("flaky")
		h.see("/state:archived flaky", "1 of 1")
		h.wantSelected(unread)
		h.press("esc")
		h.see("flaky-test", "old-spike")
		h.press("A")
		h.wantSelected(shell)
	})
}

func TestTheCursorComesBackFromAFilter(t *testing.T) {
	play(t, 80, 24, busyDay, func(h *harness) {
		h.pick(shell)
		for _, keys := range []string{"/ d o c s esc", "/ z z z enter esc", "A j esc", "o o", "T T", "T esc"} {
			h.press(keys)
			h.wantSelected(shell)
		}
		h.press("/ d o c s enter esc") // which is how one goes to a row
		h.wantSelected(working)
	})
}

func TestARowThatIsPutAwayKeepsItsPlaceUntilTheCursorLeaves(t *testing.T) {
	for key, heading := range map[string]string{"d": "DONE 2", "h": "HELD 2"} {
		play(t, 200, 50, busyDay, func(h *harness) {
			h.pick(unread)
			_, y := h.lineOf("▸")
			for range 3 {
				h.press(key)
				if _, now := h.lineOf("▸"); now != y || h.selectedID() != unread {
					t.Fatalf("the cursor has left line %d:\n%s", y, h.screen())
				}
			}
			h.press("j")
			h.wantSelected(exited)
			h.see(heading, "IDLE 2")
		})
	}
}

func TestAnUnreadQuestionStandsOut(t *testing.T) {
	play(t, 200, 50, busyDay, func(h *harness) {
		v := view(20, "schema", "/src/api", time.Minute, replied("## Two ways\n\n**Drop the `id` column?**"))
		v.Unread = true
		h.publish(board.Changes{Views: []*board.View{v}})
		h.see("2 need you · 1 question ·", "4 idle")
		line, y := h.lineOf("asks: Drop the id column?")
		if _, other := h.lineOf("flaky-test"); y > other || !strings.Contains(line, "○ schema") || !strings.Contains(line, signAsks) || len(h.fake.signals) > 0 {
			t.Fatalf("it is not the first idle row that is unpinned, with its sign and no bell:\n%s", h.screen())
		}
		h.press("tab tab")
		h.wantSelected(v.ID)
		h.miss("1 question")
		h.miss(signAsks)
		if _, now := h.lineOf("▸"); now != y {
			t.Fatalf("reading it has moved it:\n%s", h.screen())
		}
		h.press("tab")
		h.wantSelected(unread)
	})
}

func TestTheSummaryHasItsRoomBeforeTheBranch(t *testing.T) {
	play(t, 80, 40, busyDay, func(h *harness) {
		h.change(unread, func(v *board.View) {
			v.Branch, v.Reference, v.Reply, v.Place.Base = "fix/the-flaky-watcher", "", "**Fixed** the race.", "main"
			v.Merging.Step, v.MergedAt = board.MergeLanded, time.Now()
		})
		h.see("merged into main · Fixed the race.")
		h.miss("fix/")
		h.change(unread, func(v *board.View) { v.Reply, v.TurnEnded = "Done.", time.Now().Add(time.Second) })
		h.see("fix/the-flaky-watcher")
		h.miss("merged")
	})
}

func TestARowNamesItsPullRequestOnce(t *testing.T) {
	play(t, 80, 24, workDay, func(h *harness) {
		h.alter(mergeable, func(it *board.Item) {
			it.Pull.PullStatus = board.PullStatus{URL: "https://example.com/a/b/pull/7", Number: 7, State: board.PullOpen, Checks: board.ChecksPassed, Review: board.ReviewNone}
		})
		if line, _ := h.lineOf("#7✓"); strings.Count(line, "#") != 1 || !strings.Contains(line, "ready to merge") {
			t.Errorf("got %s", line)
		}
	})
}
