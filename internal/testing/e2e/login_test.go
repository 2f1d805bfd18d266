package e2e

import (
	"testing"

	"muster/board"
	"muster/internal/testing/rig"
	"muster/internal/testing/rig/script"
)

func TestAnAgentWhoseLoginFailedIsPassedOverUntilATurnSucceeds(t *testing.T) {
	r := parallelRig(t)
	defaultAgent := func() string { return r.View(r.Must("new")).Agent }
	r.Script(script.Turn{Match: "refused", Fail: script.Unauthorized})
	failed := r.Must("new", "be refused")
	expect(r, "the first default", r.AwaitState(failed, board.StateFailed).Agent, rig.Claude)
	r.Must("archive", failed)
	r.Reboot()

	expect(r, "the default", defaultAgent(), rig.Generic)
	expect(r, "status", r.Status().LoggedOut[0].Agent, rig.Claude)
	expectIn(r, "doctor", diagnosis(r, rig.Claude, "warning").Detail, "its last login failed")
	step(openBoard(r, 100, 30), "n", "New session", "● "+rig.Generic)
	r.Set("default_agent", rig.Claude)
	expect(r, "the configured default", defaultAgent(), rig.Claude)
	r.Unset("default_agent")
	r.Unset("agents." + rig.Generic)
	expect(r, "the only agent", defaultAgent(), rig.Claude)

	r.Converse(r.Idle(rig.Claude), "hello")
	expect(r, "agents that are logged out", len(r.Status().LoggedOut), 0)
}
