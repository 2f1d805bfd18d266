package faults

import (
	"os"
	"syscall"
	"testing"

	"muster/board"
	"muster/coordinator/api"
	"muster/internal/testing/rig"
)

const timedOut = 4

func suspendedHost(t *testing.T) (r *rig.Rig, view string, before api.View) {
	r = parallelRig(t)
	view = r.Idle(rig.Claude)
	before = r.View(view)
	r.Freeze(before.HostPID)
	return r, view, before
}

func awaitUnresponsive(r *rig.Rig) {
	r.T.Helper()
	r.Await("ls to show a host that does not answer", func() bool { return r.Views()[0].Reason == board.ReasonUnresponsive })
}

func TestSuspendedHostShowsAndCanBeStopped(t *testing.T) {
	r, view, before := suspendedHost(t)
	awaitUnresponsive(r)
	expect(t, "state", r.View(view).State, board.StateNeedsInput)
	r.Terminal(120, 30).AwaitText("does not answer")
	expectError(t, r.Run("peek", view), timedOut, "does not answer", "muster stop "+view)
	expectError(t, r.Run("keys", view, "x"), timedOut, "does not answer")
	r.Must("send", view, "kept")

	r.Must("stop", view)
	expect(t, "alive", []bool{rig.Alive(before.HostPID), rig.Alive(before.AgentPID)}, []bool{false, false})
	expect(t, "state", r.View(view).State, board.StateStopped)
	r.Must("queue", "release", view)
	drains(r, view, "kept")
}

func TestHostThatAnswersAgainCarriesOn(t *testing.T) {
	r, view, before := suspendedHost(t)
	r.Must("send", view, "meanwhile")
	awaitUnresponsive(r)
	r.Check(syscall.Kill(before.HostPID, syscall.SIGCONT))
	expect(t, "host", drains(r, view, "meanwhile").HostPID, before.HostPID)
}

func TestSuspendedHostIsEndedByALaterCoordinator(t *testing.T) {
	r, _, before := suspendedHost(t)
	r.Kill(r.Status().CoordinatorPID)
	awaitUnresponsive(r)
	r.Must("shutdown", "--sessions")
	r.AwaitExit(before.HostPID, before.AgentPID)
}

func TestSuspendedHostWithoutASocketCanBeStopped(t *testing.T) {
	r, view, before := suspendedHost(t)
	r.Check(os.Remove(r.Home.Session(before.SessionID()).Socket))
	r.Must("stop", view)
	r.AwaitExit(before.HostPID, before.AgentPID)
}

// The socket that the test puts in the host's place takes connections and says
// nothing, as a host does that hangs without being suspended.
func TestHostThatHangsIsFoundOutByAFollowUp(t *testing.T) {
	r := parallelRig(t)
	view := r.Idle(rig.Claude)
	silent, err := r.Home.Listen(r.Home.Session(r.View(view).SessionID()).Socket)
	r.Check(err)
	defer silent.Close()
	r.Must("send", view, "hello")
	awaitUnresponsive(r)
	r.Must("stop", view)
}
