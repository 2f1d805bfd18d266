package daily

import (
	"strings"
	"testing"

	"muster/board"
	"muster/coordinator/api"
	"muster/internal/testing/rig"
	"muster/internal/testing/rig/script"
)

func TestAskPrintsTheReplyOfItsOwnTurn(t *testing.T) {
	w := newWorld(t)
	w.Script(
		script.Turn{Match: "first", Hold: "go", Reply: "To the first."}, script.Turn{Match: "mine", Reply: "To mine."},
		script.Turn{Match: "last", Reply: "To the last."}, script.Turn{Match: "key", Fail: script.Unauthorized},
		script.Turn{Match: "slow", Hold: rig.Never},
	)
	view := w.Idle(rig.Claude)
	w.Must("send", view, "first", "--wait", "confirmed")
	w.expectIn(w.fails(4, "ask", view, "mine", "--id", "k", "--timeout", "0s"), "m2 is queued")
	mine := w.Start(w.Command("ask", view, "mine", "--id", "k"))
	last := w.Start(w.Command("ask", view, "last", "--json"))
	w.AwaitView(view, "both to be queued", func(v api.View) bool { return v.Queued == 2 })
	w.Kill(w.Status().CoordinatorPID)
	w.Release("go")
	expect(w, "the reply", mine.Wait().Stdout, "To mine.\n")
	expect(w, "the last reply", last.Wait().Stdout, `{"view":"v1","message":"m3","reply":"To the last."}`+"\n")
	expect(w, "the same question again", w.Must("ask", view, "mine", "--id", "k"), "To mine.")
	w.refused(board.Invalid, "ask", view, "another", "--id", "k")
	w.AwaitDrained(view, "first", "mine", "last")

	w.expectIn(w.fails(1, "ask", view, "wrong key"), "m4 got no reply", "turn failed", "401")
	slow := w.Start(w.Command("ask", view, "slow"))
	w.AwaitLog(view, script.Held, 2)
	w.AwaitStage(view, "m5", board.Confirmed)
	w.Must("interrupt", view)
	expect(w, "exit code", slow.Wait().Code, 1)
	w.expectIn(slow.Wait().Stderr, "turn was interrupted")

	mute := w.Run("ask", w.Idle(rig.Generic), "mine", "--file", w.Write("notes.txt", "text"))
	expect(w, "what a program that reports no reply gives", []any{mute.Code, mute.Stdout}, []any{0, ""})
	w.expectIn(mute.Stderr, "reported no reply")
}

func TestAnAgentLeadsOthers(t *testing.T) {
	w := newWorld(t)
	muster := "'" + rig.Binary() + "' "
	w.Script(
		script.Turn{Match: "lead", Run: strings.Join([]string{
			muster + "new --agent " + rig.Claude + " --name slow dawdle", muster + "new --agent " + rig.Claude + " --name quick",
			muster + "ask quick hurry", muster + `ask "$MUSTER_VIEW" loop 2>&1`, muster + "wait slow quick --any --state idle",
		}, "; ")},
		script.Turn{Match: "dawdle", Hold: "go"}, script.Turn{Match: "hurry", Reply: "Hurried."},
	)
	lead := w.Idle(rig.Claude, "--name", "chief")
	w.Must("ask", lead, "lead them")
	w.expectIn(w.AwaitLog(lead, script.Ran, 1).Text, "Hurried.", "would wait for itself", "v3 idle")
	expect(w, "parents", []string{w.View(lead).Parent.String(), w.View("slow").Parent.String()}, []string{"", lead})

	w.expectIn(w.fails(4, "wait", "quick", "slow", "--state", "idle", "--timeout", "0s"), "slow is ")
	w.fails(4, "wait", "quick", "slow", "--any", "--state", "failed", "--timeout", "10ms")
	w.refused(board.NotFound, "wait", "quick", "v9", "--any", "--state", "idle")
	all, first := w.Start(w.Command("wait", "slow", "quick", "--state", "idle")), w.Start(w.Command("wait", lead, "slow", "--any", "--state", "stopped"))
	w.Release("go")
	expect(w, "all of them", all.Wait().Stdout, "v2 idle\nv3 idle\n")
	w.Must("stop", "slow")
	expect(w, "the first", first.Wait().Stdout, "v2 stopped\n")
	views := rig.JSON[[]api.View](w.Rig, "wait", "slow", "quick", lead, "--any", "--state", "idle")[0]
	expect(w, "the first that is there already", []any{len(views), views[0].Name}, []any{1, "quick"})
}
