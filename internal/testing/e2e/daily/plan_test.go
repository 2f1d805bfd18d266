package daily

import (
	"strings"
	"testing"

	"muster/board"
	"muster/coordinator/api"
	"muster/internal/testing/rig"
	"muster/internal/testing/rig/script"
)

func TestPlanIsMadeReadOnlyAndCarriedOutAfterApproval(t *testing.T) {
	w := newWorld(t)
	view := w.Idle(rig.Claude)
	conversation := w.turn(view, "look around").Conversation
	w.refused(board.Invalid, "approve", view)

	w.Script(script.Turn{Match: "Move to tokens", Reply: "1. Add tokens."}, script.Turn{Match: "cookies", Reply: "2. Keep cookies."})
	expect(w, "planning", rig.JSON[api.View](w.Rig, "plan", view, "Move to tokens")[0].AwaitsApproach, true)
	expect(w, "reason", w.AwaitState(view, board.StateNeedsInput).Reason, board.ReasonApproach)
	w.expectIn(w.Must("show", view), "not approved yet", "1. Add tokens.")
	w.Must("send", view, "Keep the cookies")
	w.AwaitView(view, "the changed plan", func(v api.View) bool { return v.Reason == board.ReasonApproach && v.Reply == "2. Keep cookies." })

	w.Must("approve", view)
	after := w.AwaitState(view, board.StateIdle)
	expect(w, "planning", after.AwaitsApproach, false)
	expect(w, "conversation", after.Conversation, conversation)
	prompts, starts := w.Prompts(view), w.Texts(view, script.Started)
	expect(w, "prompts", len(prompts), 4)
	w.expectIn(prompts[3], "The plan is approved")
	expect(w, "sessions", len(starts), 3)
	for i, readOnly := range []bool{false, true, false} {
		expect(w, "read-only in "+starts[i], strings.Contains(starts[i], "--permission-mode"), readOnly)
	}
}

func TestPlanRightAfterTheStart(t *testing.T) {
	w := inRepository(t)
	w.Opening(script.Opening{Hold: "ready"})
	view := w.Must("new", "--agent", rig.Claude, "--worktree")
	w.Must("plan", view, "Move to tokens")
	w.expectIn(w.Must("ls"), "[planning]")
	w.Release("ready")
	expect(w, "reason", w.AwaitState(view, board.StateNeedsInput).Reason, board.ReasonApproach)
	expect(w, "prompts", len(w.Prompts(view)), 1)
}

func TestPlanWaitsBehindATurn(t *testing.T) {
	w := newWorld(t)
	w.Script(script.Turn{Match: "a long task", Hold: "finish", Reply: "Finished that."}, script.Turn{Match: "Move to tokens", Reply: "1. Add tokens."})
	view := w.Must("new", "--agent", rig.Claude, "a long task")
	w.AwaitLog(view, script.Held, 1)
	w.expectIn(w.Must("plan", view, "Move to tokens"), "will plan once its turn is over")
	w.refused(board.NotFound, "plan", "v9", "Move to tokens")
	w.fails(2, "plan", view)
	w.Kill(w.Status().CoordinatorPID)
	w.Release("finish")
	planned := w.AwaitState(view, board.StateNeedsInput)
	expect(w, "what it needs", []string{string(planned.Reason), w.View(view).Reply}, []string{"plan", "1. Add tokens."})
	w.expectReadOnly(view, false, true)
}

func TestPlanAtTheStart(t *testing.T) {
	w := newWorld(t)
	w.fails(2, "new", "--plan")
	w.refused(board.Invalid, "new", "--plan", "--agent", "shell", "Move to tokens")
	view := w.Must("new", "--agent", rig.Claude, "--plan", "Move to tokens")
	planned := w.AwaitState(view, board.StateNeedsInput)
	expect(w, "what it needs, and its name", []string{string(planned.Reason), planned.Name}, []string{"plan", "move-tokens"})
	w.expectIn(w.Prompts(view)[0], "change nothing", "Move to tokens")
	w.Must("approve", view)
	w.AwaitState(view, board.StateIdle)
	w.expectReadOnly(view, true, false)
}

// expectReadOnly says which of a view's sessions were started as readers.
func (w world) expectReadOnly(view string, want ...bool) {
	w.T.Helper()
	var got []bool
	for _, start := range w.Texts(view, script.Started) {
		got = append(got, strings.Contains(start, "--tools"))
	}
	expect(w, "read-only sessions", got, want)
}
