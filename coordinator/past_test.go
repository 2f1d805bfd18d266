package coordinator

import (
	"testing"
	"testing/synctest"

	"muster/board"
	"muster/store"
)

// archivedView has a dropped message and a paused one.
func (b *bench) archivedView() board.ViewID {
	view := b.newView()
	b.must(board.Drop{Message: b.must(board.Send{View: view, Text: "dropped", Key: "k"}).Message})
	b.must(board.Send{View: view, Text: "paused"})
	b.must(board.Archive{View: view})
	synctest.Wait()
	return view
}

func (b *bench) expectNothingLive() {
	b.t.Helper()
	b.check(b.read(func() error {
		if len(b.state.Views()) > 0 || b.state.Message(1) != nil || b.state.Message(2) != nil {
			b.t.Error("the live state still has some of the past")
		}
		return nil
	}))
}

func TestThePastLeavesAgainAfterEachUse(t *testing.T) {
	onBench(t, func(b *bench) {
		view := b.archivedView()
		b.expectNothingLive()
		b.check(b.read(func() error { _, err := b.state.Find("first"); return err }))
		b.expectNothingLive()
		if repeat := b.must(board.Send{View: view, Text: "other", Key: "k"}); repeat.Message != 1 || !repeat.OtherText {
			b.t.Errorf("a repeated key gives %+v", repeat)
		}
		b.expectNothingLive()
		b.must(board.Unarchive{View: view})
		b.expectQueue(view, "paused")
	})
}

func TestAPrunedRowIsNotReadBackWithinItsCommit(t *testing.T) {
	onBench(t, func(b *bench) {
		view := b.archivedView()
		prune := board.Prune{Rows: board.Rows{Views: []board.ViewID{view}}}
		mend := b.failCommits()
		if b.together(person("", prune))[0].err == nil {
			b.t.Fatal("it was stored")
		}
		mend()
		answers := b.together(
			person("", board.Rename{View: view, Name: "last"}), person("", prune),
			person("", board.Unarchive{View: view}), person("", board.Drop{Message: 2}), person("", prune),
		)
		for i, want := range []board.Code{"", "", board.NotFound, board.NotFound, board.VersionConflict} {
			if a := answers[i]; a.err != nil || board.CodeOf(a.result.Err()) != want {
				b.t.Errorf("command %d got %+v, want the code %q", i, a, want)
			}
		}
		b.expectNothingLive()
		if census, err := b.store.Census(); err != nil || census.Views+census.Messages > 0 {
			b.t.Errorf("the store has %+v (%v)", census, err)
		}
	})
}

func TestPruneIsRefusedWholeIfARowHasComeBack(t *testing.T) {
	onBench(t, func(b *bench) {
		stays, back := b.archivedView(), b.archivedView()
		b.must(board.Unarchive{View: back})
		result, err := b.do(person("", board.Prune{Rows: board.Rows{Views: []board.ViewID{stays, back}}}))
		if err != nil || board.CodeOf(result.Err()) != board.VersionConflict {
			b.t.Fatalf("got %+v (%v)", result, err)
		}
		b.must(board.Unarchive{View: stays})
		b.expectQueue(stays, "paused")
	})
}

func TestTheNextCoordinatorKnowsARepeatedCommand(t *testing.T) {
	onBench(t, func(b *bench) {
		view := b.newView()
		for _, id := range []board.CommandID{"plain", "two\nlines"} {
			send := person(id, board.Send{View: view, Text: "once"})
			first, err := b.do(send)
			b.check(err)
			db, err := store.Open(b.home.Database())
			b.check(err)
			defer db.Close()
			next, err := newCoordinator(b.t.Context(), b.home, db)
			b.check(err)
			if again, err := next.apply(send); err != nil || again.Result != first || !again.Changes.Empty() {
				b.t.Errorf("%q again gives %+v (%v), want only %+v", id, again, err, first)
			}
		}
	})
}
