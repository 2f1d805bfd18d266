package tui

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	tea "charm.land/bubbletea/v2"

	"muster/board"
	"muster/coordinator/api"
	"muster/internal/config"
)

// alter changes an item behind the board's back.
func (h *harness) alter(id board.ItemID, change func(*board.Item)) {
	it := *h.fake.state.Item(id)
	change(&it)
	h.publish(board.Changes{Items: []*board.Item{&it}})
}

func (h *harness) wantAt(id rowID) {
	h.t.Helper()
	if h.selectedID() != id {
		h.t.Fatalf("%v is selected, want %v:\n%s", h.selectedID(), id, h.screen())
	}
}

func TestKeysOnAnItem(t *testing.T) {
	title := "Dark mode!"
	for _, c := range []struct {
		item board.ItemID
		keys string
		says string
		want board.Command
	}{
		{mergeable, "m", "Merge w1 CSV export into main?", nil},
		{mergeable, "m y", "merging w1", board.Merge{Item: mergeable}},
		{mergeable, "a", "has passed already", nil},
		{mergeable, "d", "not merged, and stays on the branch muster/w1", nil},
		{mergeable, "d y", "marked w1 done", board.Complete{Item: mergeable}},
		{mergeable, "O y", "opened https://example.com/o/r/pull/7", nil},
		{mergeable, "e tab ! enter", "pass the checks and the review anew", nil},
		{mergeable, "e enter", "enter actions", nil},
		{underWay, "m", "only accepted work", nil},
		{underWay, "O", "still at work", nil},
		{underWay, "c", "This cuts off limiter.", nil},
		{underWay, "c y", "cancelled w2", board.Cancel{Item: underWay}},
		{underWay, "R", "failed or is blocked", nil},
		{underWay, "space h i enter", "waits its turn", board.Say{Item: underWay, Text: "hi"}},
		{underWay, "enter j j space h i enter", "queued for w2-limiter", board.Send{View: limiter, Text: "hi"}},
		{underWay, "enter j j s", "This fails the attempt", nil},
		{underWay, "enter j j ] ] ]", "The brief of r4", nil},
		{underWay, "enter j enter", "plan has no session", nil},
		{underWay, "enter j j left", "▸● w2", nil},
		{underWay, "enter v v", "2 selected", nil},
		{escalated, "i e u enter", "retrying w3 implement", board.Retry{Item: escalated, Action: "implement", Text: "eu"}},
		{escalated, "enter j space enter", "retrying", board.Retry{Item: escalated, Action: "implement"}},
		{escalated, "a", "goes on", board.Approve{Item: escalated}},
		{drafted, "a n", "draft", nil},
		{drafted, "enter", "no Actions yet", nil},
		{drafted, "e ! enter", "changed w4", board.EditItem{Item: drafted, Title: &title}},
		{drafted, "e ! esc e", "not saved yet: Title", nil},
		{drafted, "e shift+tab x enter", "not an id", nil},
		{drafted, "x", "Cancel and archive", nil},
		{cancelled, "x", "archived w5", board.ArchiveItem{Item: cancelled}},
		{cancelled, "space x W", "w5 is cancelled", nil},
		{cancelled, "W", "work paused", board.PauseWork{}},
	} {
		play(t, 200, 50, workDay, func(h *harness) {
			h.pick(c.item)
			h.press(c.keys)
			if h.see(c.says); c.want == nil {
				h.wantAsked()
			} else {
				h.wantAsked(c.want)
			}
		})
	}
}

func TestARunShowsOnlyUnderItsItemWhichItsDialogMoves(t *testing.T) {
	play(t, 200, 50, workDay, func(h *harness) {
		h.miss("w2-limiter")
		h.pick(underWay)
		h.change(limiter, asks)
		h.see("NEEDS YOU 4", "limiter: Bash: npm test")
		h.press("i")
		h.wantAt(stepID{item: underWay, action: "limiter"})
		h.see("answering", "NEEDS YOU 4")
		h.change(limiter, works("going on"))
		h.see("WORKING 2", "codex: going on")
		h.wantAt(stepID{item: underWay, action: "limiter"})
	})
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
			if h.send(api.Update{Snapshot: true, Changes: board.Changes{Views: state.Views(), Items: state.Items()}}); h.screen() != before {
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

func TestAnyKeysAmidAnyChangesLeaveAWholeFrame(t *testing.T) {
	for seed := range uint64(8) {
		play(t, 120, 24, workDay, func(h *harness) {
			random := rand.New(rand.NewPCG(seed, 5))
			for range 400 {
				bound := slices.DeleteFunc(slices.Clone(h.keys), func(b binding) bool { return !slices.Contains(h.scopes(), b.scope) })
				switch random.IntN(20) {
				case 0:
					h.change(limiter, []func(*board.View){asks, works("x"), ends(board.EndKilled, "")}[random.IntN(3)])
				case 1:
					h.alter(board.ItemID(random.IntN(int(cancelled))+1), func(it *board.Item) { it.Archived = !it.Archived })
				case 2:
					h.send(tea.MouseClickMsg{X: random.IntN(120), Y: random.IntN(24), Button: tea.MouseLeft})
				case 3:
					h.send(tea.MouseWheelMsg{X: random.IntN(120), Y: 9, Button: tea.MouseWheelUp})
				case 4:
					h.send(tea.PasteMsg{Content: "text"})
				default:
					h.press(bound[random.IntN(len(bound))].keys[0])
				}
				if flaw := h.flaw(); flaw != "" {
					t.Fatalf("seed %d: %s\n%s", seed, flaw, h.screen())
				}
			}
		})
	}
}

func TestCommandsAreAcceptedOnlyOnceAllHaveBeenInSight(t *testing.T) {
	play(t, 60, 15, workDay, func(h *harness) {
		h.alter(drafted, func(it *board.Item) { it.Recipe.Setup = strings.Fields("a b c d e f last") })
		h.pick(drafted)
		h.press("a")
		h.miss("$ last")
		h.press("y")
		h.see("$ last")
		h.wantAsked()
		h.press("y")
		it := h.state.Item(drafted)
		h.wantAsked(board.AcceptRecipe{Seal: it.Recipe.Seal(it.Place)}, board.Approve{Item: drafted})
	})
}

func TestTheWorkFormKeepsItsTextUntilTheItemExists(t *testing.T) {
	var kept notes
	play(t, 80, 24, nothing, func(h *harness) {
		h.fake.fail = errNoAnswer
		h.press("w t tab g tab a ctrl+j ctrl+j b enter")
		h.see("not added: lost the coordinator")
		h.press("esc")
		h.elapse(2 * keepDelay)
		kept = h.fake.kept
	})
	play(t, 80, 24, func() scene { return scene{notes: kept} }, func(h *harness) {
		h.fake.site.recipe.Setup = []string{"npm ci"}
		release := h.hold()
		h.press("w")
		h.see("$ npm ci")
		h.press("ctrl+s y")
		release()
		if got := h.fake.drafts[0]; got.Title != "t" || got.Goal != "g" || !slices.Equal(got.Criteria, []string{"a", "b"}) || !slices.Equal(got.Checks, []string{"go test ./..."}) {
			t.Errorf("drafted %+v", got)
		}
		h.see("Accept these commands?") // the y that was typed ahead has not answered
		h.press("y")
		h.see("approved w1 t")
		h.press("w")
		h.see("What do you want?")
	})
}

func TestEditingDoesNotSplitACheckOfSeveralLines(t *testing.T) {
	play(t, 200, 50, workDay, func(h *harness) {
		h.alter(drafted, func(it *board.Item) { it.Checks = []string{"cd web\nnpm test"} })
		h.pick(drafted)
		h.press("e tab tab tab s enter")
		h.see("which this form would split")
		h.wantAsked()
	})
}

func TestAMessageKeepsItsItemAndSurvivesARefusal(t *testing.T) {
	play(t, 80, 24, workDay, func(h *harness) {
		h.pick(underWay)
		h.press("space h i")
		h.alter(underWay, func(it *board.Item) { it.Phase, it.Archived = board.PhaseCancelled, true })
		h.press("enter")
		h.wantAsked(board.Say{Item: underWay, Text: "hi"})
		if h.see("kept as a draft"); h.memory.Drafts["w2"].Text != "hi" {
			t.Errorf("the drafts are %v", h.memory.Drafts)
		}
	})
}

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

func TestCommentsFollowTheirLinesAndAreKeptUntilTheyAreSent(t *testing.T) {
	play(t, 200, 50, busyDay, func(h *harness) {
		h.pick(working)
		h.press("D c")
		h.see("move to a line of code")
		h.press("esc n j j j c a enter j j c b enter j c ! enter")
		h.see("2 comments", "✎ b!")

		h.fake.diff = strings.NewReplacer("+7,5", "+70,5", "token, 10", "token, 11").Replace(someDiff)
		h.change(working, works("editing limit.go"))
		h.see("limit.go, removed line 8 has changed since you wrote")
		if _, after, _ := strings.Cut(h.screen(), "71 +"); !strings.Contains(strings.Split(after, "\n")[1], "✎ b!") {
			t.Errorf("the comment has left its line:\n%s", h.screen())
		}

		h.fake.fail = errNoAnswer
		h.press("S")
		h.see("2 comments")
		h.fake.fail = nil
		h.press("S")
		h.see("queued 2 comments")
		first, second := h.fake.asked[0].(board.Send), h.fake.asked[1].(board.Send)
		if first != second || !strings.Contains(first.Text, "limit.go:8: b!\n> + return burst(token, 20)") || len(h.memory.Comments) > 0 {
			t.Errorf("sent %+v, then %+v, and kept %v", first, second, h.memory.Comments)
		}
	})
}

func TestOnlyTheChangedWordIsEmphasised(t *testing.T) {
	play(t, 200, 50, workDay, func(h *harness) {
		h.press("D")
		if frame, inserted := h.View().Content, h.theme.Good+h.theme.Inserted; !strings.Contains(frame, inserted.Paint("20")) || strings.Count(frame, string(inserted)) != 1 {
			t.Errorf("the frame is %q", frame)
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

func TestAShellFallsBackOnThePersonsDirectory(t *testing.T) {
	play(t, 80, 24, workDay, func(h *harness) {
		h.pick(drafted)
		if h.press("t"); !slices.Equal(h.fake.shells, []string{"/trees/w4", "/src/api"}) {
			t.Errorf("offered %q", h.fake.shells)
		}
	})
}
