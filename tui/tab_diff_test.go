package tui

import (
	"context"
	"errors"
	"reflect"
	"slices"
	"strings"
	"testing"

	"muster/board"
	"muster/tui/diff"
)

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
		if !reflect.DeepEqual(first, second) || !strings.Contains(first.Text, "limit.go:71: b!\n> + return burst(token, 20)") || len(h.memory.Comments) > 0 {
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

func TestCommentsCanBeReadAndRemovedOnceTheDiffIsGone(t *testing.T) {
	play(t, 200, 50, busyDay, func(h *harness) {
		h.pick(working)
		h.press("D n j j j c w h y enter")
		h.fake.diff, h.fake.diffErr = "", errors.New("the worktree has been removed")
		h.press("r")
		h.see("the worktree has been removed", "✎ why")
		h.press("G x")
		h.miss("✎")
		h.see("the worktree has been removed")
	})
}

func TestLookingAtACommentLeavesNoDraft(t *testing.T) {
	play(t, 200, 50, busyDay, func(h *harness) {
		h.pick(working)
		h.press("D n j j j c a")
		h.see("enter keep")
		h.press("enter j c esc")
		if len(h.memory.Drafts) > 0 {
			t.Errorf("the drafts are %v", h.memory.Drafts)
		}
		h.press("c b esc c")
		h.see("│ ab ")
	})
}

func TestADiffPansNoFurtherThanItsLinesReach(t *testing.T) {
	play(t, 80, 24, busyDay, func(h *harness) {
		h.fake.diff = strings.Replace(someDiff, "token, 20", strings.Repeat(".", 100)+"far", 1)
		h.press("D")
		h.miss("far)")
		h.press("l l l l l l l l")
		h.see("far)")
		h.press("h h")
		h.see("return burst")
	})
}

// Read takes a file's text for its version.
func (w *fakeWorld) Read(_ context.Context, _ board.ViewID, _ board.ItemID, asked board.Look) (text string, files []board.ChangedFile, err error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.diffErr == nil {
		w.read = slices.DeleteFunc(append(w.read, asked.Mark...), func(version string) bool { return slices.Contains(asked.Unmark, version) })
	}
	for _, part := range strings.Split(w.diff, "diff --git ")[1:] {
		part = "diff --git " + part
		f := board.ChangedFile{Path: diff.Parse(part).Files[0].Path, Version: part, State: board.ReadNone}
		if slices.Contains(w.read, part) {
			f.State = board.ReadAll
		} else if slices.ContainsFunc(w.read, func(read string) bool { return diff.Parse(read).Files[0].Path == f.Path }) {
			f.State = board.ReadEarlier
		}
		if files = append(files, f); !asked.New || f.State != board.ReadAll {
			text += part
		}
	}
	return text, files, w.diffErr
}

func TestTheDiffRemembersWhatWasReadFileByFile(t *testing.T) {
	play(t, 120, 40, busyDay, func(h *harness) {
		h.pick(working)
		h.press("D n j j v")
		h.see("limit.go  ✓ read", "1 read of 3 files", "▸A logo.png ─")
		h.miss("burst")
		h.press("v v")
		h.see("3 read of 3 files")
		h.press("g j v")
		h.see("2 read of 3 files")
		h.press("V .")
		h.see("Nothing is new since you read it")

		h.fake.diff = strings.Replace(someDiff, "token, 20", "token, 30", 1)
		h.press("esc D")
		h.see("only what is new · 1 file", "token, 30")
		h.press(".")
		h.see("limit.go  • changed since you read it", "2 read of 3 files")

		h.fake.diffErr = errNoAnswer
		h.press("g v")
		h.see("lost the coordinator")
		h.miss("limit.go  ✓ read")
	})
}

func TestMarkingAllLeavesOutAFileThatIsCut(t *testing.T) {
	play(t, 120, 40, busyDay, func(h *harness) {
		h.fake.diff = someDiff + "\n[9 bytes left out]\n"
		h.pick(working)
		h.press("D V")
		h.see("2 read of 3 files")
	})
}
