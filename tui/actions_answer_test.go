package tui

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"muster/board"
	"muster/host/protocol"
)

func asksToRun(id, text string) func(*board.View) {
	return func(v *board.View) {
		asks(v)
		v.Session.Dialog = &board.Dialog{ID: id, First: id, Kind: board.ReasonPermission, Text: text, Options: []board.Option{
			{Label: "Yes", Allows: true}, {Label: "Yes, and don't ask again for commands that start with npm"},
			{Label: "Other", Description: "Say what", Writes: true}, {Label: "No", Denies: true},
		}}
	}
}

func (h *harness) wantChosen(want ...board.Choice) {
	h.t.Helper()
	if !slices.Equal(h.fake.chosen, want) {
		h.t.Fatalf("chosen: %+v, want %+v\n%s", h.fake.chosen, want, h.screen())
	}
	h.fake.chosen = nil
}

func TestTheKeysThatAnswer(t *testing.T) {
	play(t, 80, 24, busyDay, func(h *harness) {
		h.press("y")
		h.see("an older muster")
		h.change(asking, asksToRun("d1", "npm test"))
		h.press("y X 2 5 3")
		h.write("red")
		h.press("enter E")
		h.write("use yarn")
		h.press("enter")
		h.wantChosen(board.Choice{Dialog: "d1", Option: 1}, board.Choice{Dialog: "d1"}, board.Choice{Dialog: "d1", Option: 2},
			board.Choice{Dialog: "d1", Option: 3, Text: "red"}, board.Choice{Dialog: "d1", Text: "use yarn"})
		h.wantTyped()
	})
}

func TestAKeyOrAReasonIsForTheDialogThatWasSeen(t *testing.T) {
	play(t, 80, 24, busyDay, func(h *harness) {
		h.change(asking, asksToRun("d1", "npm test"))
		h.change(asking, asksToRun("d2", "npm test"))
		h.press("y")
		h.see("only just come")
		h.elapse(time.Second)
		h.press("E")
		h.write("use yarn")
		h.change(asking, asksToRun("d3", "npm publish"))
		h.fake.fail = board.ErrDialogGone
		h.press("enter")
		h.wantChosen(board.Choice{Dialog: "d2", Text: "use yarn"})
		h.see("has closed or changed")
		h.elapse(time.Second)
		h.press("E")
		h.see("use yarn")
	})
}

func TestTheWholeOfALongCommandIsInSightBeforeItIsAllowed(t *testing.T) {
	var files []string
	for i := range 300 {
		files = append(files, fmt.Sprintf("file%d.txt", i))
	}
	for _, size := range []board.Size{{Cols: 80, Rows: 24}, {Cols: 40, Rows: 24}, {Cols: 60, Rows: 15}} {
		play(t, size.Cols, size.Rows, busyDay, func(h *harness) {
			h.change(asking, asksToRun("d1", "rm "+strings.Join(files, " ")))
			seen := []string{h.screen()}
			h.press("J")
			seen = append(seen, h.screen())
			h.press("K")
			for presses := 0; len(h.fake.chosen) == 0 && presses < 30; presses++ {
				seen = append(seen, h.screen())
				h.press("y")
			}
			h.wantChosen(board.Choice{Dialog: "d1", Option: 1})
			if at := slices.IndexFunc(files, func(file string) bool { return !strings.Contains(strings.Join(seen, ""), file) }); at >= 0 {
				t.Errorf("%v: %s was never in sight", size, files[at])
			}
			h.change(asking, works(""))
			h.see("WORKING")
		})
	}
}

func TestARunsDialogIsReachedFromItsItem(t *testing.T) {
	play(t, 80, 24, workDay, func(h *harness) {
		h.pick(underWay)
		h.change(limiter, asksToRun("d1", "npm ci"))
		h.press("y")
		h.see("npm ci")
		h.wantChosen()
		h.press("y")
		h.wantChosen(board.Choice{Dialog: "d1", Option: 1})
	})
}

func TestASentenceThatGoesOnAfterAnAnswerGoesToTheComposer(t *testing.T) {
	for name, next := range map[string]func(*board.View){"a turn": works(""), "the next dialog": asksToRun("d2", "npm publish")} {
		t.Run(name, func(t *testing.T) {
			play(t, 80, 24, busyDay, func(h *harness) {
				h.change(asking, asksToRun("d1", "npm test"))
				h.press("i enter")
				h.change(asking, next)
				h.elapse(time.Second)
				h.write("do xyz quickly")
				h.see("Follow-up to", "do xyz quickly")
				h.wantTyped(protocol.Key{Name: "Enter"})
				h.wantChosen()
			})
		})
	}
	play(t, 80, 24, busyDay, func(h *harness) { // before the board has heard
		h.press("i enter")
		h.fake.fail = board.Refuse(board.Busy, "the dialog has closed")
		for _, r := range " and " {
			h.deliver(keyPress(string(r)))
		}
		h.write("docs")
		h.see("Follow-up to", "and docs")
		h.wantAsked()
	})
}
