package daily

import (
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"muster/board"
	"muster/coordinator/api"
	"muster/internal/testing/rig"
	"muster/internal/testing/rig/script"
)

// notified has the configured command note each occasion.
func (w world) notified() world {
	w.Set("notify.command", []string{w.WriteProgram("notify", `printf '%s\n' "$MUSTER_OCCASION $MUSTER_SUBJECT $MUSTER_NAME: $MUSTER_TEXT" >> `+w.Root+"/notices")})
	w.install("notify-send", `printf '%s\n' "$@" >> `+w.Root+"/desktop")
	return w
}

// awaitNotices waits for so many notices, which must be all that there have been.
func (w world) awaitNotices(want ...string) {
	w.T.Helper()
	w.Await("the notices", func() bool { return strings.Count(w.noted("notices"), "\n") >= len(want) })
	expect(w, "notices", w.noted("notices"), strings.Join(want, "\n")+"\n")
}

func TestEachOccasionIsAnnouncedOnceWithTheBoardClosed(t *testing.T) {
	w := newWorld(t).notified()
	w.Script(script.Turn{Match: "build", Permission: "make", Hold: "finish"}, script.Turn{Reply: "Again."})
	view := w.Must("new", "--agent", rig.Claude, "build")
	dialog, finished := "needs_you v1 build: approve Bash: make", "finished v1 build: Finished."
	w.awaitNotices(dialog)
	w.Kill(w.Status().CoordinatorPID)
	w.Must("keys", view, "Enter")
	w.AwaitState(view, board.StateWorking)

	// What ends while no coordinator runs is announced by the next.
	w.Must("shutdown")
	w.Release("finish")
	w.AwaitLog(view, script.Ended, 1)
	w.AwaitState(view, board.StateIdle)
	w.awaitNotices(dialog, finished)

	w.Kill(w.Status().CoordinatorPID)
	w.Must("stop", view)
	w.Must("resume", view)
	w.AwaitState(view, board.StateIdle)
	w.turn(view, "more")
	w.awaitNotices(dialog, finished, "finished v1 build: Again.")
}

func TestNothingIsAnnouncedWhileAttached(t *testing.T) {
	w := newWorld(t).notified()
	w.Script(script.Turn{Match: "build", Permission: "make", Reply: "Built."})
	view := w.Idle(rig.Claude)
	terminal := w.Terminal(80, 24, "attach", view)
	terminal.AwaitText("The stand-in is ready.")
	w.Must("send", view, "build")
	w.AwaitState(view, board.StateNeedsInput)
	terminal.Press("Enter")
	expect(w, "unread", w.AwaitState(view, board.StateIdle).Unread, false)
	terminal.Press("C-q")
	terminal.Exit()

	w.Idle(rig.Claude, "unseen")
	w.awaitNotices("finished v2 unseen: Finished.")
}

func TestANotificationsTextStaysText(t *testing.T) {
	w := newWorld(t).notified()
	w.Script(script.Turn{Reply: "--urgency=critical <b>$(touch " + w.Root + "/ran)</b> & \\n\x1b]0;title\a"})
	w.Idle(rig.Claude, "--name", "`id` 日本", "go")
	touch := "$(touch " + w.Root + "/ran)"
	w.awaitNotices("finished v1 `id` 日本: --urgency=critical <b>" + touch + `</b> & \n`)
	w.Await("the desktop", func() bool { return w.noted("desktop") != "" })
	expect(w, "notify-send's arguments", w.noted("desktop"),
		"--app-name=muster\n--\nmuster: `id` 日本\n--urgency=critical &lt;b&gt;"+touch+`&lt;/b&gt; &amp; \\n`+"\n")
	ran, _ := filepath.Glob(w.Root + "/ran")
	expect(w, "what was run", len(ran), 0)
}

func TestWorkIsAnnouncedWhenItIsReady(t *testing.T) {
	w := inRepository(t).notified()
	w.Set("notify.desktop", false)
	w.readyItem("Add limits")
	w.awaitNotices("ready w1 Add limits: ready to merge")
	w.Must("work", "add", "Add more", "--approve", "--merge", "--risk", "low", "--workflow", "oneshot")
	w.awaitNotices("ready w1 Add limits: ready to merge", "merged w2 Add more: merged into main")
	expect(w, "the desktop", w.noted("desktop"), "")
}

func TestAHungCommandHoldsUpNothing(t *testing.T) {
	w := newWorld(t).notified()
	w.Set("notify.command", []string{"sh", "-c", "echo $$ > " + w.Root + "/pid; exec sleep 600"})
	view := w.Idle(rig.Claude, "go")
	w.Await("the desktop", func() bool { return w.noted("desktop") != "" && w.noted("pid") != "" })
	expect(w, "done", rig.JSON[[]api.View](w.Rig, "done", view)[0][0].State, board.StateDone)
	pid, err := strconv.Atoi(strings.TrimSpace(w.noted("pid")))
	w.Check(err)
	expect(w, "the command still hangs", rig.Alive(pid), true)
}
