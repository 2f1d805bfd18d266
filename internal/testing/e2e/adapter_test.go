package e2e

import (
	"strings"
	"testing"
	"time"

	"muster/board"
	"muster/internal/testing/rig"
	"muster/internal/testing/rig/script"
)

func TestATurnThatEndsBeforeItIsStoredOutlivesAStop(t *testing.T) {
	r := parallelRig(t)
	r.Script(script.Turn{Match: "the first", StoreLag: 400 * time.Millisecond})
	view := r.Idle(rig.Claude)
	before := converse(r, view, "the first")
	r.Must("stop", view)

	r.Must("send", view, "the second")
	drains(r, view, "the first", "the second")
	expectIn(r, "arguments", r.AwaitLog(view, script.Started, 2).Text, "--resume "+before.Conversation)
}

func TestCtrlCFollowsAnEscapeThatACustomAgentIgnores(t *testing.T) {
	r := parallelRig(t)
	view := midTurn(r, rig.Generic, script.Turn{Match: longTask, Hold: finish, DeafToEscape: true})
	r.Must("interrupt", view)
	r.AwaitState(view, board.StateIdle)
	_, afterThePrompt, _ := strings.Cut(r.Received(view), "\r")
	expect(r, "keys", afterThePrompt, "\x1b\x03")

	r.Must("send", view, "afterwards")
	drains(r, view, longTask, "afterwards")
}
