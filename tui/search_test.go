package tui

import (
	"context"
	"regexp"
	"strings"
	"testing"
	"time"

	"muster/board"
	"muster/coordinator/api"
	"muster/internal/search"
)

// somePassages are of [busyDay] and [workDay], newest first.
func somePassages() []board.Passage {
	return []board.Passage{
		{View: unread, Kind: board.PassageReply, Text: "Fixed the **race** in `watch.go` (競合状態)."},
		{View: archived, Kind: board.PassagePrompt, Text: strings.Repeat("Look again. ", 12) + controls + "Is it a race?"},
		{Item: mergeable, Kind: board.PassageFinding, Text: "A quokka is missing."},
	}
}

func (w *fakeWorld) Search(_ context.Context, text string, _ int) (hits []api.Hit, _ error) {
	w.pass()
	query, _ := search.Parse(text)
	for i, p := range somePassages() {
		if len(query.Find(p.Text, 1)) > 0 {
			at := time.Now().Add(-time.Duration(i+1) * time.Hour)
			hits = append(hits, api.Hit{Subject: p.Subject(), Name: "name" + controls, Archived: p.View == archived, Kind: p.Kind, At: at, Text: p.Text, Passage: board.PassageID(i)})
		}
	}
	return hits, w.fail
}

func (w *fakeWorld) Passage(_ context.Context, id board.PassageID) (board.Passage, error) {
	return somePassages()[id], w.fail
}

func (h *harness) wantHighlighted(text string) {
	h.t.Helper()
	if !strings.Contains(h.View().Content, h.theme.Match.Paint(text)) {
		h.t.Fatalf("%q is not highlighted:\n%s", text, h.screen())
	}
}

func TestAHitOpensItsConversationAtThatPlace(t *testing.T) {
	play(t, 80, 24, busyDay, func(h *harness) {
		h.press("S")
		h.write("RACE")
		h.see("1 of 2 hits", "Is it a race?")
		h.press("enter")
		h.wantSelected(unread)
		h.see("Fixed the race")
		h.wantHighlighted("race")
		h.miss("Found")

		// The same hits come back. This one is archived, and its transcript lacks it.
		h.press("S down enter")
		h.wantSelected(archived)
		h.see("Found", "race?")

		h.press("S")
		h.write("競合")
		h.press("enter")
		h.wantSelected(unread)
		h.wantHighlighted("競合")
		h.wantAsked()
	})
	play(t, 200, 50, workDay, func(h *harness) {
		h.press("S")
		h.write("quokka")
		h.press("enter")
		h.wantAt(mergeable)
		h.wantHighlighted("quokka")
	})
}

func TestEnterWaitsForTheHitsOfWhatWasTyped(t *testing.T) {
	play(t, 80, 24, busyDay, func(h *harness) {
		h.press("S")
		h.write("race")
		release := h.hold()
		h.press("ctrl+u")
		h.write("look")
		h.press("enter")
		h.see("Search conversations")
		release()
		h.wantSelected(archived)

		h.fake.fail = errNoAnswer
		h.press("S")
		h.see("this machine is left out: lost the coordinator")
	})
}

func TestViewsStandBeneathTheViewThatStartedThem(t *testing.T) {
	family := func() scene {
		of := func(parent board.ViewID) func(*board.View) { return func(v *board.View) { v.Parent = parent } }
		return scene{Changes: board.Changes{Views: []*board.View{
			view(1, "lead", "/src", 0), view(2, "other", "/src", 0), view(3, "api", "/src", 0, of(1), works("editing")),
			view(4, "cli", "/src", 0, of(1)), view(5, "tests", "/src", 0, of(3)),
		}}}
	}
	play(t, 80, 40, family, func(h *harness) {
		want := func(list string) {
			h.t.Helper()
			var got []string
			for _, line := range regexp.MustCompile(`(?m)^│(?: ([A-Z ]+ \d)|.( *↳ )?. (lead|other|api|cli|tests) )`).FindAllStringSubmatch(h.screen(), -1) {
				got = append(got, line[1]+line[2]+line[3])
			}
			if strings.Join(got, ",") != list {
				h.t.Fatalf("the list is %q, want %q\n%s", got, list, h.screen())
			}
		}
		want("IDLE 4,lead,↳ api,  ↳ tests,↳ cli,other")
		h.pick(board.ViewID(5))
		h.change(1, works("leading"))
		want("WORKING 2,lead,↳ api,  ↳ tests,↳ cli,IDLE 1,other")
		h.change(3, asks)
		want("NEEDS YOU 1,api,↳ tests,WORKING 1,lead,↳ cli,IDLE 1,other")
		h.change(3, works("editing"))
		h.change(1, func(v *board.View) { v.Verdict = board.VerdictDone })
		want("WORKING 1,api,↳ tests,IDLE 2,other,cli,DONE 1,lead")
		h.wantSelected(5)

		// One that is put away waits, with its family, until the cursor has passed them all.
		h.change(3, func(v *board.View) { *v = *view(3, "api", "/src", 0); v.Parent, v.Verdict = 1, board.VerdictDone })
		h.change(5, func(v *board.View) { v.Verdict = board.VerdictDone })
		h.change(1, func(v *board.View) { *v = *view(1, "lead", "/src", 0) })
		h.pick(board.ViewID(1))
		h.press("d")
		const waiting = "IDLE 2,lead,↳ api,  ↳ tests,other,cli"
		want(waiting)
		h.press("j j")
		h.wantSelected(5)
		h.change(1, func(v *board.View) { v.Reply = "More." })
		h.change(3, func(v *board.View) { v.Reply = "More." })
		want(waiting)
		h.press("j")
		h.wantSelected(2)
		want("IDLE 2,other,cli,DONE 3,lead,↳ api,  ↳ tests")
	})
}
