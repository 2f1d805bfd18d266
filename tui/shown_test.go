package tui

import (
	"errors"
	"testing"

	"muster/board"
)

func TestAMergeConflictsOnlyWithAChangeThatMatters(t *testing.T) {
	for name, c := range map[string]struct {
		change func(*board.Item)
		want   string
	}{
		"a pull request": {func(it *board.Item) { it.Reference = "https://example.invalid/pull/1" }, "merging"},
		"a remark":       {func(it *board.Item) { it.Conversation = []board.Remark{{Text: "It is ready."}} }, "merging"},
		"a commit":       {func(it *board.Item) { it.Head = "later" }, "nothing was done"},
		"the checks":     {func(it *board.Item) { it.Checks = []string{"true"} }, "nothing was done"},
		"a warning": {func(it *board.Item) {
			it.Inspection.Warnings = []board.Warning{{Kind: board.WarnFinding, Text: "look"}}
		}, "nothing was done"},
	} {
		t.Run(name, func(t *testing.T) {
			play(t, 200, 50, workDay, func(h *harness) {
				h.alter(mergeable, func(it *board.Item) { it.RowVersion = 1 }) // zero would stand for any
				h.pick(mergeable)
				h.press("m")
				h.alter(mergeable, func(it *board.Item) { c.change(it); it.RowVersion++ })
				h.press("y")
				h.see(c.want)
			})
		})
	}
}

func TestAChangeAfterARefusedEditIsSomebodyElses(t *testing.T) {
	play(t, 200, 50, workDay, func(h *harness) {
		h.pick(mergeable)
		h.fake.fail = errors.New("the disk is full")
		h.press("e")
		h.write("!")
		h.press("enter")
		h.see("the disk is full")
		if h.shown.editing != 0 {
			t.Errorf("the next change to %s would still count as the person's own", h.shown.editing)
		}
	})
}
