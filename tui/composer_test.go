package tui

import (
	"reflect"
	"strings"
	"testing"

	tea "charm.land/bubbletea/v2"

	"muster/board"
	"muster/coordinator/api"
)

func TestTheComposerKeepsItsTargetWhateverMoves(t *testing.T) {
	play(t, 80, 24, busyDay, func(h *harness) {
		h.press("space")
		h.write("for the ")
		h.see("waits: a dialog is open")
		h.change(asking, rests)
		h.change(working, asks)
		h.see("Follow-up to fix-login", "goes straight in")
		h.write("first row")
		h.press("enter")
		h.wantAsked(board.Send{View: asking, Text: "for the first row"})
	})
}

func TestWhatGoesAsACommand(t *testing.T) {
	for _, c := range []struct {
		view       board.ViewID
		text, keys string
		command    bool
	}{
		{working, "/compact now", "", true},
		{working, "/compact now", "ctrl+o", false},
		{working, "/etc/hosts is wrong", "", false},
		{working, "!ls", "", false},
		{working, "!ls", "ctrl+o", true},
		{working, "plain", "ctrl+o", false},
		{shell, "/bin", "", false},
	} {
		play(t, 80, 24, busyDay, func(h *harness) {
			h.pick(c.view)
			h.press("space")
			h.write(c.text)
			h.press(c.keys)
			if strings.Contains(h.screen(), "runs as a command") != c.command {
				t.Errorf("%+v is labelled wrongly:\n%s", c, h.screen())
			}
			h.press("ctrl+s")
			h.wantAsked(board.Send{View: c.view, Text: c.text, Command: c.command, Now: true})
		})
	}
}

func TestTextSurvivesEscapeAndTheBoardItself(t *testing.T) {
	var kept notes
	play(t, 80, 24, busyDay, func(h *harness) {
		h.press("n")
		h.write("half a task")
		h.press("esc space")
		h.write("half a thought")
		h.press("esc j space")
		h.miss("half a thought")
		h.write("still open")
		h.elapse(2 * keepDelay)
		kept = h.fake.kept
	})
	play(t, 80, 24, func() scene { s := busyDay(); s.notes = kept; return s }, func(h *harness) {
		h.press("space")
		h.see("half a thought")
		h.press("esc j space")
		h.see("still open")
		h.press("esc n")
		h.see("half a task")
	})
}

func TestTextThatGotNoAnswerIsKeptAndCannotArriveTwice(t *testing.T) {
	play(t, 80, 24, busyDay, func(h *harness) {
		h.send(api.Update{Offline: errNoAnswer})
		h.fake.fail = errNoAnswer
		h.press("space")
		h.write("once")
		h.press("enter")
		h.see("Offline", "your text is kept")
		h.fake.fail = nil
		h.press("space enter")
		h.miss("Offline")
		h.press("space up enter")
		first, again, anew := h.fake.asked[0].(board.Send), h.fake.asked[1].(board.Send), h.fake.asked[2].(board.Send)
		if first.Key == "" || !reflect.DeepEqual(again, first) || anew.Text != "once" || anew.Key == first.Key {
			t.Errorf("sent %+v, then %+v, then %+v", first, again, anew)
		}
	})
}

func TestRefusedTextJoinsWhatHasBeenWrittenSince(t *testing.T) {
	play(t, 80, 24, busyDay, func(h *harness) {
		h.fake.fail = errNoAnswer
		release := h.hold()
		h.press("space 1 enter space 2")
		release()
		h.fake.fail, h.fake.asked = nil, nil
		h.press("enter")
		h.wantAsked(board.Send{View: asking, Text: "1\n\n2"})
	})
}

func TestTextThatCannotBeAMessageStaysInTheComposer(t *testing.T) {
	play(t, 80, 24, busyDay, func(h *harness) {
		h.press("space space enter")
		h.see("the text is empty", "Follow-up to")
		h.send(tea.PasteMsg{Content: strings.Repeat("x", board.MaxMessageBytes+1)})
		h.press("enter")
		h.see("longer than the limit", "⟦text 1")
		h.wantAsked()
	})
}

func TestFollowUpsGoInOrderAndQuittingWaitsForThem(t *testing.T) {
	play(t, 80, 24, busyDay, func(h *harness) {
		release := h.hold()
		var want []board.Command
		for text := range strings.FieldsSeq("a b c d e f g h") {
			h.press("space " + text + " enter")
			want = append(want, board.Send{View: asking, Text: text})
		}
		h.press("q")
		if h.exited {
			t.Fatal("quit with follow-ups unanswered")
		}
		release()
		if !h.exited {
			t.Fatal("did not quit")
		}
		h.wantAsked(want...)
	})
}

func TestQuittingIsCalledOffByAFailureAndForcedByASecondKey(t *testing.T) {
	play(t, 80, 24, busyDay, func(h *harness) {
		h.fake.fail = errNoAnswer
		release := h.hold()
		h.press("space a enter q")
		release()
		if h.exited {
			t.Fatal("quit without showing that the follow-up was not queued")
		}
		defer h.hold()()
		h.press("p q q")
		if !h.exited {
			t.Fatal("did not quit")
		}
	})
}

func TestKeysTypedAfterQuitDoNotActOnTheBoard(t *testing.T) {
	play(t, 80, 24, busyDay, func(h *harness) {
		h.press("q p")
		h.wantAsked()
	})
	play(t, 80, 24, busyDay, func(h *harness) {
		release := h.hold()
		h.press("space a enter q p")
		h.see("waiting for the coordinator")
		release()
		h.wantAsked(board.Send{View: asking, Text: "a"})
	})
}

func TestHistoryPasteAndEditor(t *testing.T) {
	play(t, 80, 24, busyDay, func(h *harness) {
		h.press("space a enter space b ctrl+j c enter space d up up up")
		h.see("│ a ")
		h.press("down down enter")
		h.send(tea.PasteMsg{Content: "pasted\r\n\ton the list"})
		h.press("ctrl+e enter")
		h.wantAsked(
			board.Send{View: asking, Text: "a"}, board.Send{View: asking, Text: "b\nc"}, board.Send{View: asking, Text: "d"},
			board.Send{View: asking, Text: "pasted\n\ton the list, edited"},
		)

		h.press("space z up enter space up up up")
		h.see("│ z ") // it was left for an earlier text, and is not lost
		h.fake.fail = errNoAnswer
		h.press("ctrl+e")
		h.see("│ z ", "the text is unchanged")
	})
}

func TestTheHistoryIsBounded(t *testing.T) {
	var n notes
	for i := range keptTexts + 5 {
		n.addText(strings.Repeat("x", i+1))
	}
	if len(n.Texts) != keptTexts {
		t.Errorf("kept %d texts", len(n.Texts))
	}
	n.addText(strings.Repeat("y", keptTextBytes))
	if len(n.Texts) != 1 {
		t.Errorf("kept %d texts beside one that fills the history", len(n.Texts))
	}
}
