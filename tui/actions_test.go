package tui

import (
	"slices"
	"strings"
	"testing"

	tea "charm.land/bubbletea/v2"

	"muster/board"
	"muster/host/protocol"
)

func TestKeysOnARow(t *testing.T) {
	for _, c := range []struct {
		view board.ViewID
		keys string
		says string
		want board.Command
	}{
		{unread, "d", "marked flaky-test done", board.Done{View: unread}},
		{done, "d", "reopened", board.Reopen{View: done}},
		{working, "d", "in the middle of a turn", board.Done{View: working}},
		{done, "h", "marked csv-export held", board.Hold{View: done}},
		{held, "h", "reopened", board.Reopen{View: held}},
		{unread, "p", "★", board.Pin{View: unread}},
		{shell, "p", "bash", board.Unpin{View: shell}},
		{working, "!", "its follow-ups are paused", board.Interrupt{View: working}},
		{unread, "!", "no turn to interrupt", nil},
		{held, "u", "reopen it first", board.Release{View: held}},
		{unread, "u", "no paused follow-ups", nil},
		{working, "s", "2 follow-ups will be left unsent", nil},
		{working, "s enter d n", "docs-pass", nil},
		{working, "s y", "stopped docs-pass", board.Stop{View: working}},
		{exited, "s", "is not running", nil},
		{shell, "x", "cannot carry on later", nil},
		{shell, "x y", "archived bash", board.Archive{View: shell}},
		{exited, "x", "archived make", board.Archive{View: exited}},
		{archived, "x", "back on the board", board.Unarchive{View: archived}},
		{exited, "R y", "resuming make", board.Resume{View: exited}},
		{working, "R", "already running", nil},
		{exited, "i", "R resumes it", nil},
		{shell, "r 2 enter", "bash2", board.Rename{View: shell, Name: "bash2"}},
		{shell, "r ctrl+u v 7 enter", "│ v7 ", board.Rename{View: shell, Name: "v7"}},
		{shell, "r 2 esc", "bash ", nil},
	} {
		play(t, 200, 50, busyDay, func(h *harness) {
			h.pick(c.view)
			h.press(c.keys)
			if h.see(c.says); c.want == nil {
				h.wantAsked()
			} else {
				h.wantAsked(c.want)
			}
		})
	}
}

func TestNoKeyBreaksAnyScreen(t *testing.T) {
	for _, shot := range shots {
		var bound keyTable
		play(t, 60, 15, shot.stage, func(h *harness) {
			shot.act(h)
			bound = slices.DeleteFunc(newKeyTable(), func(b binding) bool { return !slices.Contains(h.scopes(), b.scope) })
		})
		for _, b := range bound {
			play(t, 60, 15, shot.stage, func(h *harness) {
				shot.act(h)
				if h.press(b.keys[0]); h.flaw() != "" {
					t.Fatalf("%s, then %s: %s\n%s", shot.name, b.keys[0], h.flaw(), h.screen())
				}
			})
		}
	}
}

func TestAQuestionKeepsItsTarget(t *testing.T) {
	play(t, 80, 24, busyDay, func(h *harness) {
		h.press("s")
		h.change(asking, func(v *board.View) { v.Archived = true })
		h.wantSelected(failed)
		h.press("y")
		h.wantAsked(board.Stop{View: asking})
	})
}

func TestReleasingOverAPossibleDraftAsksFirst(t *testing.T) {
	play(t, 80, 24, busyDay, func(h *harness) {
		h.change(working, func(v *board.View) { rests(v); v.Session.Status.Gate = board.GateDraft })
		h.pick(working)
		h.see("u release")
		h.press("u")
		h.wantAsked()
		h.press("y")
		h.wantAsked(board.Release{View: working})
	})
}

func TestTheQueueTab(t *testing.T) {
	play(t, 200, 50, busyDay, func(h *harness) {
		h.pick(working)
		h.press("] j e ! enter K J k x")
		h.wantAsked(
			board.Edit{Message: 3, Text: "run the link checker!"},
			board.Move{Message: 3, Position: 1}, board.Move{Message: 3, Position: 2}, board.Drop{Message: 2},
		)
		h.see("dropped on request", "1 queued")
		h.press("e")
		h.see("this one is dropped")
		h.press("j r")
		h.see("this one is queued")

		lost := *h.fake.state.Message(3)
		lost.Stage, lost.Note = board.Unknown, "the host died"
		h.publish(board.Changes{Messages: []*board.Message{&lost}})
		h.see("may not have arrived: the host died")
		h.press("r y")
		h.wantAsked(board.Resend{Message: 3})
	})
}

func TestAMessageThatIsDeliveredUnderTheCursor(t *testing.T) {
	play(t, 200, 50, busyDay, func(h *harness) {
		h.pick(working)
		h.press("] e !")
		gone := *h.fake.state.Message(2)
		gone.Stage, gone.Finished = board.Confirmed, true
		h.publish(board.Changes{Messages: []*board.Message{&gone}})
		h.see("too late")
		h.press("enter")
		h.see("kept as a draft")
		if h.press("x"); h.fake.state.Message(3).Finished {
			t.Error("the key dropped the next message")
		}
		h.press("space")
		h.see("new flag!")
	})
}

func TestOnlyTheSessionInSightIsWatched(t *testing.T) {
	play(t, 80, 24, busyDay, func(h *harness) {
		if h.press("j j"); !slices.Equal(h.fake.watching, []board.ViewID{working}) {
			t.Errorf("watching %v", h.fake.watching)
		}
		if h.send(tea.WindowSizeMsg{Width: 60, Height: 15}); len(h.fake.watching) > 0 {
			t.Errorf("watching %v with no side pane", h.fake.watching)
		}
	})
}

func TestCrop(t *testing.T) {
	for _, c := range []struct {
		name            string
		cursor          protocol.Cursor
		used, left, top int
	}{
		{"a few lines", protocol.Cursor{Y: 2, Visible: true}, 3, 0, 0},
		{"a full screen", protocol.Cursor{Y: 39, Visible: true}, 39, 0, 30},
		{"a status line below the cursor", protocol.Cursor{Y: 20, Visible: true}, 23, 0, 13},
		{"an editor", protocol.Cursor{Y: 12, Visible: true}, 40, 0, 7},
		{"a long line", protocol.Cursor{X: 70, Visible: true}, 1, 40, 0},
		{"the last column", protocol.Cursor{X: 119, Visible: true}, 1, 80, 0},
		{"a hidden cursor", protocol.Cursor{X: 119}, 25, 0, 15},
	} {
		screen := protocol.Screen{Size: board.Size{Cols: 120, Rows: 40}, Rows: make([]string, 40), Cursor: c.cursor}
		if left, top := crop(screen, c.used, 40, 10); left != c.left || top != c.top {
			t.Errorf("%s: the window is at %d,%d, want %d,%d", c.name, left, top, c.left, c.top)
		}
	}
}

func TestAShortPaneShowsWhatWasSaidAboveAnInputBoxAtTheBottom(t *testing.T) {
	play(t, 80, 24, func() scene {
		s, rows := busyDay(), make([]string, 40)
		rows[1], rows[3], rows[38], rows[39] = "> the question", "The reply.", "❯ ", "a status line"
		s.screens[shell] = protocol.Screen{Rows: rows, Cursor: protocol.Cursor{X: 2, Y: 38, Visible: true}}
		return s
	}, func(h *harness) {
		h.pick(shell)
		h.see("> the question", "The reply.", "a status line")
		h.press("i")
		if line := strings.Split(h.screen(), "\n")[h.View().Cursor.Y]; !strings.Contains(line, "❯") {
			t.Errorf("the cursor is on %q", line)
		}
	})
}

func TestTheSidePaneSaysWhyTheQueueWaits(t *testing.T) {
	play(t, 80, 24, busyDay, func(h *harness) {
		h.press("space a enter")
		h.see("queue waits: a dialog is open")
		h.pick(held)
		h.see("queue paused: the view was marked held")
	})
}

func TestScrollingAndSearchingAHistory(t *testing.T) {
	play(t, 60, 15, busyDay, func(h *harness) {
		h.pick(shell)
		h.press("b g")
		h.see("output 000")
		h.press("/")
		h.write("error")
		h.press("enter")
		h.see("the last error", "match 3 of 3")
		h.press("n")
		h.see("a far error")
		h.press("n")
		h.see("an Error early on")
		h.press("/")
		h.write("ERROR")
		h.see("no match")
		h.press("esc G")
		h.see("output 198")
		h.press("esc")
		h.see("NEEDS YOU")
	})
}

func (h *harness) wantTyped(want ...protocol.Key) {
	h.t.Helper()
	if !slices.Equal(h.fake.typed, want) {
		h.t.Fatalf("the session got %v, want %v", h.fake.typed, want)
	}
	h.wantAsked()
}

func TestTypingIntoThePreview(t *testing.T) {
	play(t, 80, 24, busyDay, func(h *harness) {
		h.pick(shell)
		h.press("i q space ctrl+c shift+tab alt+b f5 esc")
		h.send(tea.PasteMsg{Content: "a\nb"})
		h.change(shell, ends(board.EndKilled, "killed"))
		h.press("x d")
		h.see("the session has ended")
		h.wantTyped(
			protocol.Key{Text: "q"}, protocol.Key{Text: " "}, protocol.Key{Name: "C-c"}, protocol.Key{Name: "S-Tab"},
			protocol.Key{Name: "M-b"}, protocol.Key{Name: "F5"}, protocol.Key{Name: "Escape"}, protocol.Key{Paste: "a\nb"},
		)
	})
}

func TestAnsweringEndsWithTheDialog(t *testing.T) {
	play(t, 80, 24, busyDay, func(h *harness) {
		h.press("i down enter")
		h.change(asking, works(""))
		h.miss("answering")
		h.press("j")
		if h.wantTyped(protocol.Key{Name: "Down"}, protocol.Key{Name: "Enter"}); h.fake.answered != 2 {
			t.Error("the keys were not marked as for the dialog alone")
		}
	})
}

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
		if h.wantTyped(); len(h.fake.attached) > 0 {
			t.Error("attached after the detach key")
		}
	})
}
