package tui

import (
	"reflect"
	"testing"

	"muster/internal/home"
)

// keeper is a board that has only its notes.
type keeper struct {
	*realTerminal
	memory memory
}

func openKeepers(t *testing.T, h home.Home) (a, b *keeper, stored func() notes) {
	t.Helper()
	open := func() *keeper { w := &realTerminal{home: h}; return &keeper{w, newMemory(w.recall())} }
	return open(), open(), func() notes { return *open().memory.notes }
}

func (k *keeper) change(t *testing.T, change func(*notes)) {
	t.Helper()
	change(k.memory.notes)
	if err := k.Keep(k.memory.snapshot()); err != nil {
		t.Fatal(err)
	}
}

func TestEachBoardChangesOnlyItsOwnPartOfADraft(t *testing.T) {
	a, b, stored := openKeepers(t, home.At(t.TempDir()))
	for _, step := range []struct {
		board      *keeper
		text, want string
	}{
		{a, "one", "one"},
		{b, "two", "one\n\ntwo"},
		{a, "one\n\nmore", "one\n\nmore\n\ntwo"},
		{b, "two words", "one\n\nmore\n\ntwo words"},
		{a, "", "two words"},
		{b, "", ""},
	} {
		step.board.change(t, func(n *notes) { n.keepText("v1", step.text); n.setTask(step.text) })
		if got := stored(); got.Drafts["v1"].Text != step.want || got.Task != step.want {
			t.Fatalf("after %q: the draft is %q and the task %q, want %q", step.text, got.Drafts["v1"].Text, got.Task, step.want)
		}
	}
}

func TestWhatOneBoardSentIsNotBroughtBackByAnother(t *testing.T) {
	h := home.At(t.TempDir())
	earlier, _, _ := openKeepers(t, h)
	old, fresh := comment{Text: "old"}, comment{Text: "fresh"}
	earlier.change(t, func(n *notes) { n.keepText("v1", "sent soon"); n.addComment("v1", old) })

	a, b, stored := openKeepers(t, h)
	a.change(t, func(n *notes) {
		n.keepText("v1", "")
		n.addText("sent soon")
		n.dropComments("v1", old)
		n.useDir("/a")
	})
	unanswered := draft{Text: "tried", Key: "key"}
	b.change(t, func(n *notes) {
		n.setDraft("v2", unanswered)
		n.addText("tried")
		n.addComment("v1", fresh)
		n.useDir("/b")
	})
	want := *newMemory(notes{
		machineNotes: machineNotes{Drafts: map[string]draft{"v2": unanswered}, Comments: map[string][]comment{"v1": {fresh}}, Dirs: []string{"/b", "/a"}},
		Texts:        []string{"sent soon", "tried"},
	}).notes
	if got := stored(); !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, want %+v", got, want)
	}
}
