package tui

import (
	"context"
	"iter"
	"os"

	"muster/board"
	"muster/coordinator/api"
	"muster/internal/machines"
)

// fakeFar is a world behind a link that the test sets up and down.
type fakeFar struct {
	*fakeWorld
	h        *harness
	on       *model
	statuses chan machines.Status
	// logins and retries count what was asked of the link.
	logins, retries int
	// deaf has commands carried out, and their answers lost.
	deaf bool
}

// addMachine puts a machine on the board, which is yet to be reached.
func (h *harness) addMachine(name string, s scene) *fakeFar {
	f := &fakeFar{h: h, statuses: make(chan machines.Status, 1)}
	f.fakeWorld = &fakeWorld{messages: h.fake.messages, updates: make(chan api.Update, 1000), state: board.NewState(s.Changes), screens: s.screens, diff: someDiff}
	f.survey = h.fake.survey
	h.send(outcome(func(m *model) { f.on = m.addFar(name, f, f) }))
	return f
}

func (h *harness) reachMachine(name string, s scene) *fakeFar {
	f := h.addMachine(name, s)
	f.become(machines.Up)
	return f
}

func (f *fakeFar) become(state machines.State) {
	f.statuses <- machines.Status{State: state}
	f.h.drain()
}

func (f *fakeFar) pick(id rowID) {
	f.h.send(outcome(func(m *model) { m.list.selectRow(f.on.row(id)) }))
}

// change alters a view there, and tells a board that is listening.
func (f *fakeFar) change(id board.ViewID, alter func(*board.View)) {
	v := *f.state.View(id)
	v.RowVersion++
	alter(&v)
	f.state.Merge(board.Changes{Views: []*board.View{&v}})
	f.updates <- api.Update{Changes: board.Changes{Views: []*board.View{&v}}}
	f.h.drain()
}

// wantAsked also checks that this machine was asked nothing.
func (f *fakeFar) wantAsked(want ...board.Command) {
	f.h.t.Helper()
	f.h.wantAsked()
	f.h.fake.asked, f.asked = f.asked, nil
	f.h.wantAsked(want...)
}

func (f *fakeFar) Keep(ctx context.Context) iter.Seq[machines.Status] { return until(ctx, f.statuses) }
func (f *fakeFar) Retry()                                             { f.retries++ }
func (f *fakeFar) UserHome(context.Context) (string, error)           { return "/home/far", nil }
func (f *fakeFar) Agents(context.Context) ([]string, error)           { return []string{"gemini", "shell"}, nil }

func (f *fakeFar) Login(context.Context, *os.File, *os.File) error {
	f.logins++
	return nil
}

func (f *fakeFar) Do(ctx context.Context, command board.Command) (board.Result, error) {
	result, err := f.fakeWorld.Do(ctx, command)
	if f.deaf {
		return board.Result{}, board.Refuse(board.Unreachable, "the link broke")
	}
	return result, err
}

func (f *fakeFar) Subscribe(ctx context.Context, view board.ViewID) iter.Seq[api.Update] {
	return func(yield func(api.Update) bool) {
		if view != 0 {
			return
		}
		for len(f.updates) > 0 {
			<-f.updates
		}
		all := board.Changes{Views: f.state.Views(), Items: f.state.Items()}
		for _, v := range all.Views {
			all.Messages = append(append(all.Messages, f.state.Finished(v.ID)...), f.state.Queue(v.ID)...)
		}
		if yield(api.Update{Snapshot: true, Changes: all}) {
			until(ctx, f.updates)(yield)
		}
	}
}

func until[T any](ctx context.Context, values <-chan T) iter.Seq[T] {
	return func(yield func(T) bool) {
		for {
			select {
			case value := <-values:
				if !yield(value) {
					return
				}
			case <-ctx.Done():
				return
			}
		}
	}
}
