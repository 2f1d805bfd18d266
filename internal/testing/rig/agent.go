package rig

import (
	"slices"
	"strconv"

	"muster/board"
	"muster/coordinator/api"
	"muster/internal/testing/rig/script"
)

// Script sets how the stand-in answers the prompts that it gets from now on.
func (r *Rig) Script(turns ...script.Turn) {
	r.T.Helper()
	r.editScript(func(s *script.Script) { s.Turns = turns })
}

// Opening sets how the stand-in's sessions begin from now on.
func (r *Rig) Opening(opening script.Opening) {
	r.T.Helper()
	r.editScript(func(s *script.Script) { s.Opening = opening })
}

func (r *Rig) editScript(edit func(*script.Script)) {
	r.T.Helper()
	s, err := r.agents.Load()
	r.Check(err)
	edit(&s)
	r.Check(r.agents.Save(s))
}

// Release opens a barrier for good.
func (r *Rig) Release(barrier script.Barrier) {
	r.T.Helper()
	r.Check(r.agents.Open(barrier))
}

// Idle starts an agent, waits until it is ready, and returns the view's id.
func (r *Rig) Idle(agent string, args ...string) string {
	r.T.Helper()
	view := r.Must(append([]string{"new", "--agent", agent}, args...)...)
	r.AwaitState(view, board.StateIdle)
	return view
}

// Converse sends a message, waits for its turn to end, and returns the view.
func (r *Rig) Converse(view, text string) api.View {
	r.T.Helper()
	r.Must("send", view, text, "--wait", "confirmed")
	return r.AwaitState(view, board.StateIdle)
}

// Log returns the stand-in's log for a view's id, over all its sessions: the
// entries of some kinds, or all.
func (r *Rig) Log(view string, kinds ...script.Kind) []script.Entry {
	r.T.Helper()
	entries, err := r.agents.Log(view)
	r.Check(err)
	return slices.DeleteFunc(entries, func(e script.Entry) bool { return len(kinds) > 0 && !slices.Contains(kinds, e.Kind) })
}

// Texts returns the texts of the entries that [Rig.Log] would.
func (r *Rig) Texts(view string, kinds ...script.Kind) (texts []string) {
	r.T.Helper()
	for _, e := range r.Log(view, kinds...) {
		texts = append(texts, e.Text)
	}
	return texts
}

// Prompts returns every text that was submitted to the stand-in, in order.
func (r *Rig) Prompts(view string) []string {
	r.T.Helper()
	return r.Texts(view, script.Prompt, script.Steered)
}

// Received returns every byte that the stand-in has read.
func (r *Rig) Received(view string) string {
	r.T.Helper()
	var raw []byte
	for _, e := range r.Log(view, script.Input) {
		raw = append(raw, e.Raw...)
	}
	return string(raw)
}

// AwaitLog waits until the stand-in has logged a kind n times, and returns the
// last of those. It runs no command, so it starts no coordinator.
func (r *Rig) AwaitLog(view string, kind script.Kind, n int) script.Entry {
	r.T.Helper()
	r.Await(view+" to log "+string(kind)+" ×"+strconv.Itoa(n), func() bool { return len(r.Log(view, kind)) >= n })
	return r.Log(view, kind)[n-1]
}

// AwaitPrompts waits until the stand-in has got that many prompts, which must
// be exactly these. It runs no command, so it starts no coordinator.
func (r *Rig) AwaitPrompts(view string, want ...string) {
	r.T.Helper()
	within(Patience, func() bool { return len(r.Prompts(view)) >= len(want) })
	if got := r.Prompts(view); !slices.Equal(got, want) {
		r.T.Fatalf("%s got the prompts\n\t%.300q\nwant\n\t%.300q", view, got, want)
	}
}

// AwaitDrained waits for the queue to empty, and returns the view. The stand-in
// must have had exactly these prompts, and none of them during a turn.
func (r *Rig) AwaitDrained(view string, prompts ...string) api.View {
	r.T.Helper()
	r.AwaitPrompts(view, prompts...)
	idle := r.AwaitState(view, board.StateIdle)
	r.AwaitPrompts(view, prompts...)
	Expect(r.T, "typed during a turn", r.Texts(view, script.Steered), nil)
	return idle
}
