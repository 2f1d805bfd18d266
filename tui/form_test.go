package tui

import (
	"slices"
	"testing"

	"muster/board"
)

func TestTheFormStartsASessionAndKeysTypedAheadReachItsRow(t *testing.T) {
	play(t, 80, 24, busyDay, func(h *harness) {
		h.press("/ v 1 enter n")
		h.write("a task")
		h.press("tab right tab ctrl+u")
		h.write("/src/z")
		h.press("right down")
		h.write("mine")
		release := h.hold()
		h.press("enter space x d enter")
		release()

		const made = archived + 1
		h.wantSelected(made)
		if got := h.fake.starts[0]; got.Agent != "codex" || got.Dir != "/src/zebra/" || got.Name != "mine" || got.Prompt != "a task" {
			t.Errorf("started %+v", got)
		}
		h.fake.asked = h.fake.asked[1:]
		h.wantAsked(board.Send{View: made, Text: "xd"})
		h.press("n")
		h.see("● codex", "/src/zebra/", "What should it do?", "taken from the task")
	})
}

func TestTheFormKeepsItsTextAfterAnError(t *testing.T) {
	play(t, 80, 24, nothing, func(h *harness) {
		h.fake.fail = errNoAnswer
		release := h.hold()
		h.press("n a b enter space x")
		release()
		h.see("not started: lost the coordinator", " ab  ")

		defer h.hold()()
		h.press("enter x ctrl+c")
		h.miss("New session")
		h.miss("there is no session here")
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
		h.fake.survey.RepoConfig.Setup = []string{"npm ci"}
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

func TestTheFormSetsACeilingOfTokens(t *testing.T) {
	play(t, 200, 50, workDay, func(h *harness) {
		h.pick(drafted)
		h.press("e")
		for form := h.top().(*editItemForm); form.focused() != form.tokens; {
			h.press("tab")
		}
		h.write("5000k")
		h.press("enter")
		h.see("must be a whole number")
		h.press("backspace enter")
		h.wantAsked(board.EditItem{Item: drafted, MaxTokens: new(int64(5000))})
	})
}
