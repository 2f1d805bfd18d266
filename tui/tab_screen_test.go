package tui

import (
	"errors"
	"slices"
	"strings"
	"testing"
	"time"

	tea "charm.land/bubbletea/v2"

	"muster/board"
	"muster/host/protocol"
)

func TestOnlyTheSessionInSightIsWatched(t *testing.T) {
	play(t, 80, 24, busyDay, func(h *harness) {
		h.press("j j")
		if !slices.Equal(h.fake.watching, []board.ViewID{working}) {
			t.Errorf("watching %v", h.fake.watching)
		}
		h.send(tea.WindowSizeMsg{Width: 60, Height: 15})
		if len(h.fake.watching) > 0 {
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

func TestFindingAcrossWrappedRows(t *testing.T) {
	history := newHistoryText([]string{"a \x1b[1mNee\x1b[m", "dle", "in", "hay nee", "dle 日", "本"}, map[int]int{0: 0, 1: 1, 4: 0})
	for query, want := range map[string][]int{"needle in": {0}, "Needle": {0}, "NEEDLE": nil, "dle": {1, 4}, "inhay": nil, "日本": {4}} {
		if got := history.find(query).rows(); !slices.Equal(got, want) {
			t.Errorf("%q begins in rows %v, want %v", query, got, want)
		}
	}
	for row, want := range []int{1, 1, 1, 0, 0, 0} {
		if got := history.find("needle in").touching(history.row(row)); len(got) != want {
			t.Errorf("row %d has parts of %v", row, got)
		}
	}
}

func TestASmallIFindsADottedCapital(t *testing.T) {
	if got := newHistoryText([]string{"Ankara", "İstanbul"}, nil).find("istanbul").rows(); !slices.Equal(got, []int{1}) {
		t.Errorf("it begins in rows %v, want the second", got)
	}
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

func TestAnsweringEndsSoonAfterTheDialog(t *testing.T) {
	play(t, 80, 24, busyDay, func(h *harness) {
		h.press("i down enter")
		h.change(asking, works(""))
		h.miss("answering")
		h.elapse(afterDialog + time.Second)
		h.press("j")
		h.wantSelected(working)
		h.wantTyped(protocol.Key{Name: "Down"}, protocol.Key{Name: "Enter"})
		if h.fake.answered != 2 {
			t.Error("the keys were not marked as for the dialog alone")
		}
	})
}

func TestAHistoryThatCannotBeReadLeavesTheLiveScreen(t *testing.T) {
	play(t, 80, 24, busyDay, func(h *harness) {
		h.pick(shell)
		h.fake.fail = errors.New("the host is gone")
		h.press("b")
		h.see("cannot read the history of bash: the host is gone", "output 198")
	})
}
