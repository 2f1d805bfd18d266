package rig

import (
	"strings"
	"time"

	"muster/board"
	"muster/coordinator/api"
)

const (
	// Patience is the deadline of every wait. Only a failing test reaches it.
	Patience = 45 * time.Second
	// The pause between looks at a condition doubles between these.
	minRecheck = 5 * time.Millisecond
	maxRecheck = 160 * time.Millisecond
)

// within reports whether ok came true in time.
func within(limit time.Duration, ok func() bool) bool {
	deadline := time.Now().Add(limit)
	for pause := minRecheck; !ok(); pause = min(2*pause, maxRecheck) {
		if time.Now().After(deadline) {
			return false
		}
		time.Sleep(pause)
	}
	return true
}

// Await waits until ok reports true.
func (r *Rig) Await(what string, ok func() bool) {
	r.T.Helper()
	if !within(Patience, ok) {
		r.T.Fatalf("gave up waiting for %s", what)
	}
}

// Stays shows that something does not happen: ok must be true all through a
// time, which should outlast the settings that could make it happen.
func (r *Rig) Stays(d time.Duration, what string, ok func() bool) {
	r.T.Helper()
	if within(d, func() bool { return !ok() }) {
		r.T.Fatalf("no longer true: %s", what)
	}
}

// AwaitView waits until a view is as wanted, and returns it.
func (r *Rig) AwaitView(view, what string, ok func(api.View) bool) (v api.View) {
	r.T.Helper()
	r.Await(view+": "+what, func() bool { v = r.View(view); return ok(v) })
	return v
}

// AwaitState waits as `muster wait` does, so idle also means that the queue has drained.
func (r *Rig) AwaitState(view string, state board.ViewState) api.View {
	r.T.Helper()
	return JSON[api.View](r, "wait", view, "--state", string(state))[0]
}

// AwaitDialog waits for a dialog with options and a text in it.
func (r *Rig) AwaitDialog(view, text string) api.Dialog {
	r.T.Helper()
	return *r.AwaitView(view, "asking about "+text, func(v api.View) bool {
		return v.Dialog != nil && len(v.Dialog.Options) > 0 && strings.Contains(v.Dialog.Text, text)
	}).Dialog
}

// AwaitMessage waits until a message is as wanted, and returns it.
func (r *Rig) AwaitMessage(view, id, what string, ok func(api.Message) bool) (m api.Message) {
	r.T.Helper()
	r.Await(id+": "+what, func() bool { m = r.Message(view, id); return ok(m) })
	return m
}

// AwaitStage waits until a message is at exactly that stage.
func (r *Rig) AwaitStage(view, id string, stage board.Stage) api.Message {
	r.T.Helper()
	return r.AwaitMessage(view, id, string(stage), func(m api.Message) bool { return m.Stage == stage })
}

// AwaitScreen waits until a session's screen has a text, and returns the screen.
func (r *Rig) AwaitScreen(view, text string) (screen string) {
	r.T.Helper()
	r.Await(text+" on the screen of "+view, func() bool {
		screen = r.Must("peek", view)
		return strings.Contains(screen, text)
	})
	return screen
}
