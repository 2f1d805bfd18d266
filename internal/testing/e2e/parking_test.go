package e2e

import (
	"testing"

	"muster/board"
	"muster/coordinator/api"
	"muster/internal/testing/rig"
	"muster/internal/testing/rig/script"
)

func awaitParked(r *rig.Rig, view string) api.View {
	r.T.Helper()
	return r.AwaitView(view, "parked", func(v api.View) bool { return v.Parked && v.HostPID == 0 })
}

// parkNow has a view parked once.
func parkNow(r *rig.Rig, view string) api.View {
	r.T.Helper()
	r.Set("sessions.park_after", "100ms")
	defer r.Unset("sessions.park_after")
	return awaitParked(r, view)
}

func TestParkingShowsOnlyAsAShortWait(t *testing.T) {
	r := parallelRig(t)
	r.Script(script.Turn{Reply: "The bug is fixed."})
	view := r.Idle(rig.Claude)
	before := converse(r, view, "fix the bug")
	parked := parkNow(r, view)
	r.AwaitExit(before.AgentPID, before.HostPID)
	expect(r, "state", parked.State, board.StateIdle)
	expect(r, "summary", parked.Summary, "The bug is fixed.")
	expectIn(r, "screen", r.Must("peek", view), "The bug is fixed.")

	attachTo(r, view).Type("thanks\r")
	expect(r, "conversation", r.AwaitLog(view, script.Prompt, 2).Conversation, before.Conversation)
}

func TestKeysWakeAParkedSession(t *testing.T) {
	r := parallelRig(t)
	view := r.Idle(rig.Claude)
	parkNow(r, view)
	r.Must("keys", view, "hello", "Enter")
	drains(r, view, "hello")
}

func TestSessionInUseIsNeverParked(t *testing.T) {
	t.Parallel()
	// Each puts a view to use, and returns what ends that.
	for name, use := range map[string]func(r *rig.Rig, view string) func(){
		"pinned": func(r *rig.Rig, view string) func() {
			r.Must("pin", view)
			return func() { r.Must("unpin", view) }
		},
		"attached": func(r *rig.Rig, view string) func() {
			terminal := attachTo(r, view)
			return func() { detachFrom(r, terminal) }
		},
		"draft": func(r *rig.Rig, view string) func() {
			r.Must("keys", view, "half a sen")
			return func() { r.Must("keys", view, "C-u") }
		},
		"paused queue": func(r *rig.Rig, view string) func() {
			r.Script(script.Turn{Hold: finish})
			r.Must("send", view, longTask, "--wait", "confirmed")
			paused := r.Must("send", view, "commit and push")
			r.Must("interrupt", view)
			return func() { r.Must("queue", "drop", paused) }
		},
		"background work": func(r *rig.Rig, view string) func() {
			r.NeedOrphans()
			r.Script(script.Turn{Run: "sleep 600 & echo $! >server"})
			converse(r, view, "start the dev server")
			return func() { r.Kill(pidIn(r, "server")) }
		},
	} {
		t.Run(name, func(t *testing.T) {
			r := parallelRig(t)
			view := r.Idle(rig.Claude)
			leave := use(r, view)
			r.Set("sessions.park_after", "100ms")
			r.Stays(aWhile, "it is not parked", func() bool { return !r.View(view).Parked })
			leave()
			awaitParked(r, view)
		})
	}
}

func TestCapParksTheLongestIdle(t *testing.T) {
	r := parallelRig(t)
	r.Set("sessions.max_idle", 1)
	shell, older, newer := r.Idle(board.AgentShell), r.Idle(rig.Claude), r.Idle(rig.Claude)
	awaitParked(r, older)
	r.Stays(aWhile, "the others run on", func() bool { return r.View(newer).AgentPID != 0 && r.View(shell).AgentPID != 0 })
}
