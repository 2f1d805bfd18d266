package tui

import (
	"testing"

	"muster/board"
)

func TestKeysOnARow(t *testing.T) {
	playKeys(t, busyDay, []keyCase{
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
	})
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
		h.change(working, func(v *board.View) { rests(v); v.Session.Status.Input = board.InputDraft })
		h.pick(working)
		h.see("u release")
		h.press("u")
		h.wantAsked()
		h.press("y")
		h.wantAsked(board.Release{View: working})
	})
}

func TestWhatIsTypedAfterARefusedKeyDoesNotActOnTheBoard(t *testing.T) {
	playKeys(t, busyDay, []keyCase{
		{exited, "i d x", "R resumes it", nil},
		{working, "] k e j x", "this one is delivered", nil},
	})
	playKeys(t, workDay, []keyCase{{underWay, "enter j f W", "plan has no session", nil}})
}

func TestAQuestionThatCannotBeDrawnCannotBeAccepted(t *testing.T) {
	play(t, 20, 5, busyDay, func(h *harness) {
		h.press("s y y")
		h.wantAsked()
	})
}

func TestTheStatusRepeatsNoWordAndCutsNone(t *testing.T) {
	play(t, 200, 50, busyDay, func(h *harness) {
		h.pick(unread)
		h.change(unread, replied("idleTimeout is 30 now"))
		h.see("○ idle · idleTimeout is 30 now")
	})
}

func TestAShellsCommandsAreNotReadAsMarkdown(t *testing.T) {
	play(t, 200, 50, busyDay, func(h *harness) {
		h.pick(shell)
		h.press("[")
		h.see("Fixed the **race** in `watch.go`")
	})
}
