package tui

import (
	"strings"
	"testing"
	"time"

	"muster/board"
	"muster/coordinator/api"
)

const (
	mergedAtNight board.ItemID = 11 + iota
	archivedAtNight
)

// morning is [workDay] after nine hours away.
func morning() scene {
	s, now := workDay(), time.Now()
	s.notes.Seen = now.Add(-9 * time.Hour)
	ready := s.Items[0]
	ready.Inspection = board.Inspection{
		Size:     board.ChangeSize{Files: 4, Added: 132, Removed: 9},
		Warnings: []board.Warning{{Kind: board.WarnTestsRemoved, Text: "the work skips tests: export_test.go"}},
	}
	ready.Runs[1].Report = &board.Report{Assessments: []board.Assessment{{Criterion: ready.Criteria[0], Result: board.Met}}}
	written := attempt(9, board.RoleImplement, "revise", board.RunSucceeded, "Added the exporter, which quotes"+controls+" commas.")
	written.View, written.Program = 21, program("claude")
	ready.Runs = append(ready.Runs, written)
	s.Views = append(s.Views,
		view(21, "w1-revise", "/trees/w1", time.Hour, ends(board.EndStopped, ""), func(v *board.View) {
			v.Item, v.Run, v.Usage = mergeable, 9, board.Usage{Input: 38_000, Cached: 1_240_000, Output: 6200}
		}),
		view(22, "old-orders", "/src/api", time.Hour, replied("They have no date yet.\nGo by order number?"), func(v *board.View) {
			v.Program, v.TurnEnded, v.Usage = program("codex"), v.Since, board.Usage{Input: 12_000, Output: 800}
			v.Windows = []board.UsageWindow{{UsedPercent: 62, Minutes: 300, Resets: now.Add(2 * time.Hour), At: v.Since}}
			v.Limited = board.Limited{At: now.Add(-5 * time.Hour), Until: now.Add(-3 * time.Hour)}
		}),
	)
	for id, title := range map[board.ItemID]string{mergedAtNight: "Daily total", archivedAtNight: "Retry the payment provider's webhooks with a growing pause"} {
		it := item(id, title, board.PhaseDone)
		it.Merging.Step, it.Archived, it.Since = board.MergeLanded, id == archivedAtNight, now.Add(time.Duration(id-15)*time.Hour)
		it.Inspection.Size = board.ChangeSize{Files: int(id) - 10, Added: int(id * id), Removed: 3}
		s.Items = append(s.Items, it)
	}
	return s
}

const digestTitle, listTitle, offer = "─ Digest ─", "─ Sessions ─", "T: while you were away"

// sleep moves the clock on in one step.
func (h *harness) sleep(d time.Duration) {
	<-time.After(d)
	h.drain()
}

func (h *harness) finishTurn(id board.ViewID) {
	h.change(id, func(v *board.View) { rests(v); v.Reply, v.TurnEnded = "All written.", time.Now() })
}

func TestKeysActOnTheDigestsEntries(t *testing.T) {
	play(t, 80, 24, morning, func(h *harness) {
		h.see(digestTitle, "implement asks: Which region?")
		h.wantAt(escalated)
		h.press("i")
		h.write("Europe, quickly")
		h.press("enter")
		h.wantAsked(board.Retry{Item: escalated, Action: "implement", Text: "Europe, quickly"})
		h.miss("Which region?")
		h.wantAt(escalated)
		h.press("g j j")
		h.wantAt(mergeable)
		h.press("D")
		h.see("limit.go")
		h.press("esc m y")
		h.wantAsked(board.Merge{Item: mergeable})
		h.see(digestTitle)
		h.press("esc")
		h.see(listTitle)
		h.wantAt(mergeable)
		h.press("T")
		h.see(digestTitle, "Since yesterday")
	})
}

func TestEveryLineOfTheDigestCanBeReached(t *testing.T) {
	play(t, 60, 12, morning, func(h *harness) {
		for _, key := range []string{"j", "k", "pgdown", "pgup"} {
			seen := map[int]bool{}
			for range len(h.digest.lines) + 1 {
				for y := range h.layout.list.Inside().Height {
					seen[h.digest.top+y] = true
				}
				h.press(key)
				h.wantAt(h.digest.at().id)
			}
			if len(seen) != len(h.digest.lines) {
				t.Errorf("%s shows %d lines of %d", key, len(seen), len(h.digest.lines))
			}
		}
	})
}

func TestTheDigestsCursorLeavesAnArchivedRowForTheNextEntry(t *testing.T) {
	play(t, 200, 50, morning, func(h *harness) {
		h.pick(mergedAtNight)
		h.press("x")
		h.wantAsked(board.ArchiveItem{Item: mergedAtNight})
		h.see(digestTitle, "Daily total")
		h.wantAt(board.ViewID(22))
	})
}

func TestTextNeverActsOnARowThatTheDigestHides(t *testing.T) {
	quiet := func() scene {
		return scene{Changes: board.Changes{Views: []*board.View{view(unread, "quiet", "/src/api", 72*time.Hour)}}}
	}
	play(t, 80, 24, quiet, func(h *harness) {
		h.press("T")
		h.see("nothing has finished")
		h.write(" and then x and d and q")
		h.wantAsked()
		h.see("nothing to act on")
		h.press("esc esc")
		h.see(listTitle)
	})
}

func TestTheDigestComesOnlyAfterAnAbsenceWithNews(t *testing.T) {
	for name, seen := range map[string]time.Duration{"just now": time.Minute, "after the last news": 31 * time.Minute} {
		t.Run(name, func(t *testing.T) {
			play(t, 80, 24, func() scene {
				s := morning()
				s.Items, s.Views, s.notes.Seen = s.Items[5:], nil, time.Now().Add(-seen)
				return s
			}, func(h *harness) { h.see(listTitle); h.miss(offer) })
		})
	}
}

func TestABoardThatIsLeftOpenShowsTheDigest(t *testing.T) {
	play(t, 80, 24, busyDay, func(h *harness) {
		h.pick(shell)
		h.sleep(time.Minute)
		h.press("j k")
		h.sleep(10 * time.Minute)
		h.finishTurn(working)
		h.sleep(19 * time.Minute)
		h.see(listTitle)
		h.sleep(2 * time.Minute)
		h.see(digestTitle)
		h.sleep(timeToRead)
		h.press("G")
		h.see("All written.")

		h.press("esc")
		asked := h.fake.digests
		h.sleep(9 * time.Hour)
		h.change(japanese, works("still at it"))
		h.see(listTitle)
		if h.fake.digests != asked {
			t.Error("a board on which nothing has happened has asked for the digest")
		}
		if h.fake.kept.Seen.IsZero() {
			t.Error("the next board will not know when the person left")
		}
	})
}

func TestAKeyThatMeetsTheDigestGoesToTheRowThatItWasMeantFor(t *testing.T) {
	play(t, 80, 24, busyDay, func(h *harness) {
		h.pick(unread)
		h.sleep(time.Hour)
		h.finishTurn(working)
		h.see(digestTitle)
		h.write(" go on")
		h.press("enter")
		h.wantAsked(board.Send{View: unread, Text: "go on"})
		h.see(listTitle, offer)
	})
}

func TestTheDigestIsOnlyOfferedToSomebodyWhoWasWriting(t *testing.T) {
	play(t, 80, 24, busyDay, func(h *harness) {
		h.pick(unread)
		h.write(" half a")
		h.sleep(time.Hour)
		h.finishTurn(working)
		h.sleep(time.Hour)
		h.see(offer)
		h.write(" sentence")
		h.press("enter")
		h.wantAsked(board.Send{View: unread, Text: "half a sentence"})
		h.press("T")
		h.miss(offer)
		if !strings.Contains(h.screen(), "Since "+time.Now().Add(-2*time.Hour).Format("15:04")) {
			t.Errorf("the digest is not of the absence:\n%s", h.screen())
		}
	})
}

func TestTheDigestStartsNoCoordinator(t *testing.T) {
	play(t, 80, 24, morning, func(h *harness) {
		asked := h.fake.digests
		h.send(api.Update{Offline: api.ErrShutDown})
		h.press("T T")
		h.sleep(time.Hour)
		if h.fake.digests != asked {
			t.Error("an offline board has asked for the digest")
		}
	})
}
