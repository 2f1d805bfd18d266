package board_test

import (
	"fmt"
	"reflect"
	"slices"

	"muster/board"
)

// shadow is a state that leaves the past out. It follows a whole one, which stands in for
// the store, and must decide every request in the same way.
type shadow struct{ whole, live *board.State }

// beside has the world's requests decided twice.
func (s *shadow) beside(w *world, differs func(error)) {
	decide := w.decide
	w.decide = func(r board.Request) board.Outcome {
		if s.whole != w.state { // at first, and after a restart
			s.start(w.state)
		}
		got := s.live.Apply(r)
		for s.live.Lacking() {
			s.recall()
			got = s.live.Apply(r)
		}
		s.live.Shed()
		want := decide(r)
		if got, want := visible(got), visible(want); !reflect.DeepEqual(got, want) {
			differs(fmt.Errorf("without the past, %s leads to\n%s\nnot\n%s", r.Command.Kind(), asJSON(got), asJSON(want)))
		}
		return want
	}
}

func (s *shadow) start(whole *board.State) {
	live := board.Changes{Controls: whole.Controls()}
	for _, v := range whole.Views() {
		if !v.Archived || v.Session.Life != board.Over || v.Cleanup.Due {
			live.Add(board.Changes{Views: []*board.View{v}, Messages: whole.Queue(v.ID)})
		}
	}
	live.Items = slices.DeleteFunc(whole.Items(), func(it *board.Item) bool { return it.Archived && !it.Cleanup.Due })
	s.whole, s.live = whole, board.NewLiveState(live, whole.Last())
	s.recall()
}

// recall gives no more than was wanted.
func (s *shadow) recall() {
	for s.live.Lacking() {
		var past board.Changes
		for _, w := range s.live.TakeWants() {
			if m := s.whole.Message(w.Message); m != nil {
				past.Messages, w.View = append(past.Messages, m), m.View
			}
			if v := s.whole.View(w.View); v != nil {
				past.Add(board.Changes{Views: []*board.View{v}, Messages: s.whole.Queue(v.ID)})
			}
			if it := s.whole.Item(w.Item); it != nil {
				past.Items = append(past.Items, it)
			}
			past.Messages = append(past.Messages, s.whole.Finished(w.FinishedOf)...)
		}
		s.live.Recall(past)
	}
}

// visible is an outcome without the means to undo it.
func visible(o board.Outcome) board.Outcome {
	return board.Outcome{Result: o.Result, Changes: o.Changes, Events: o.Events, Effects: o.Effects, Notices: o.Notices, Unstored: o.Unstored, Repeated: o.Repeated}
}
