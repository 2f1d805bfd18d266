package tui

import (
	"strings"
	"testing"

	"muster/board"
)

func TestKeysOnAnItem(t *testing.T) {
	title := "Dark mode!"
	playKeys(t, workDay, []keyCase{
		{mergeable, "m", "Merge w1 CSV export into main?", nil},
		{mergeable, "m y", "merging w1", board.Merge{Item: mergeable}},
		{mergeable, "a", "is accepted already", nil},
		{mergeable, "d", "not merged, and stays on the branch muster/w1", nil},
		{mergeable, "d y", "marked w1 done", board.Complete{Item: mergeable}},
		{mergeable, "O", "Accountants retype them", nil},
		{mergeable, "O ! esc O", "Export orders as CSV!", nil},
		{mergeable, "O ! tab tab right enter", "pushing w1", board.OpenPull{Item: mergeable, PullChoice: board.PullChoice{Title: new(proposed.Title + "!"), Body: &proposed.Body, Draft: true}}},
		{mergeable, "e tab ! enter", "pass the checks and the review anew", nil},
		{mergeable, "e enter", "enter actions", nil},
		{underWay, "m", "only accepted work", nil},
		{underWay, "O", "still at work", nil},
		{underWay, "c", "This cuts off limiter.", nil},
		{underWay, "c y", "cancelled w2", board.Cancel{Item: underWay}},
		{underWay, "R", "failed or is blocked", nil},
		{underWay, "space h i enter", "waits its turn", board.Say{Item: underWay, Text: "hi"}},
		{underWay, "enter j j space h i enter", "queued for w2-limiter", board.Send{View: limiter, Text: "hi"}},
		{underWay, "enter j j j j j j j", "space note", nil},
		{underWay, "enter j j j j j j j space h i enter", "noted for w2 review", board.Note{Item: underWay, Action: "review", Text: "hi"}},
		{underWay, "enter j j j j j j space", "muster does verify itself", nil},
		{underWay, "enter j j s", "This counts as a failed attempt", nil},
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
	})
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

func TestCommandsAreAcceptedOnlyOnceAllHaveBeenInSight(t *testing.T) {
	play(t, 60, 15, workDay, func(h *harness) {
		h.alter(drafted, func(it *board.Item) { it.RepoConfig.Setup = strings.Fields("a b c d e f last") })
		h.pick(drafted)
		h.press("a")
		h.miss("$ last")
		h.press("y")
		h.see("$ last")
		h.wantAsked()
		h.press("y")
		it := h.state.Item(drafted)
		h.wantAsked(board.AcceptRepoConfig{Fingerprint: it.RepoConfig.Fingerprint(it.Place)}, board.Approve{Item: drafted})
	})
}

func TestAMessageKeepsItsItemAndSurvivesARefusal(t *testing.T) {
	play(t, 80, 24, workDay, func(h *harness) {
		h.pick(underWay)
		h.press("space h i")
		h.alter(underWay, func(it *board.Item) { it.Phase, it.Archived = board.PhaseCancelled, true })
		h.press("enter")
		h.wantAsked(board.Say{Item: underWay, Text: "hi"})
		h.see("kept as a draft")
		if h.memory.Drafts["w2"].Text != "hi" {
			t.Errorf("the drafts are %v", h.memory.Drafts)
		}
	})
}

func TestWorkOnARemoteBaseIsOfferedAPullRequestAndNoMerge(t *testing.T) {
	play(t, 80, 24, workDay, func(h *harness) {
		h.alter(mergeable, func(it *board.Item) { it.Place.Base, it.Place.Remote = "origin/main", "origin" })
		h.pick(mergeable)
		h.see("O pull request", "ready for a pull request")
		h.miss("m merge")
		h.press("m")
		h.see("never pushes to origin/main; O opens a pull request")
		h.wantAsked()
	})
}
