package piped

import (
	"os"
	"strings"
	"testing"

	"github.com/spf13/cobra"

	"muster/board"
	"muster/cli"
	"muster/coordinator/api"
	"muster/internal/crash"
	"muster/internal/home"
	"muster/internal/testing/rig"
	"muster/internal/testing/rig/script"
)

func TestEveryCommand(t *testing.T) {
	w := newWorld(t)
	w.Commit(".muster.toml", `setup = ["echo prepared"]`+"\n")
	w.says("the first session will make it", "doctor")
	w.converse()
	w.review()
	w.queue()
	w.manage()
	w.adopt()
	w.work()
	w.upkeep()

	w.ran["muster"] = true      // TestTheBoard has it
	w.ran["muster demo"] = true // it has a machine of its own
	var check func(*cobra.Command)
	check = func(cmd *cobra.Command) {
		if !w.ran[cmd.CommandPath()] {
			t.Errorf("%s has not been run through pipes", cmd.CommandPath())
		}
		for _, sub := range cmd.Commands() {
			check(sub)
		}
	}
	trees.Lock()
	defer trees.Unlock()
	check(cli.Tree())
}

func (w *world) converse() {
	w.Script(script.Turn{Match: "sixty", Run: "echo 60 > limit.txt", Reply: "Sixty now."}, script.Turn{Match: "by hand", Reply: "Typed."},
		script.Turn{Match: "ask first", Permission: "make"})
	w.refused(board.Invalid, "new", "--agent", rig.Claude, "--dir", w.Scratch("nowhere"), "--worktree")
	w.says("v1", "new", "--agent", rig.Claude, "--name", "limits", "--worktree", "--accept")
	w.says("m1", "send", "limits", "sixty", "--wait", "confirmed")
	w.says("idle", "wait", "limits", "--state", "idle")
	w.says("Sixty now.", "ls")
	w.says("muster/v1-limits", "show", "limits")
	w.says("Sixty now.", "digest", "--since", "1h")
	w.says("Sixty now.", "peek", "limits")
	w.saysAs(w.plainClient("search", "sixty", "now", "--json"), `"subject":"far/v1"`, "search")
	w.says("muster ask", "skill")
	w.says(`"recorded":true`, "activity", "limits", "--json")
	w.says("", "keys", "limits", "by keys", "Enter")
	w.AwaitDrained("v1", "sixty", "by keys")
	w.says("", "send", "limits", "ask first")
	w.says("was answered: Yes", "answer", "limits", "allow", "--dialog", w.AwaitDialog("v1", "make").ID)
	w.AwaitDrained("v1", "sixty", "by keys", "ask first")

	terminal := w.terminal("attach", "limits")
	terminal.AwaitText("Sixty now.")
	terminal.Type("by hand\r")
	w.AwaitDrained("v1", "sixty", "by keys", "ask first", "by hand")
	w.AwaitView("v1", "the end of that turn", func(v api.View) bool { return v.Reply == "Typed." && v.State == board.StateIdle })
	terminal.Press("C-q")
	rig.Expect(w.T, "exit code of attach", terminal.Exit(), 0)
	w.note("attach")

	w.says("limits", "plan", "limits", "Move to tokens")
	w.AwaitState("v1", board.StateNeedsInput)
	w.says("limits", "approve", "limits")
	w.says("idle", "wait", "limits", "--state", "idle")
	w.says("Typed.", "ask", "far/limits", "as by hand", "--file", w.own.Config)
	w.says("v2", "fork", "limits")
	w.says("far/v1 idle\nfar/v2 idle", "wait", "far/limits", "far/v2", "--state", "idle")
	w.says("archived", "archive", "v2")
}

func (w *world) review() {
	w.says("+60", "diff", "limits")
	w.says("+60", "diff", "far/limits", "--mark")
	w.says(`{"diff":""}`, "diff", "far/limits", "--new", "--json")
	w.says(w.View("v1").Dir, "shell", "limits", "--json")
	w.Write(".muster.toml", w.Read(".muster.toml")+"run = 'exec cat'\n")
	w.says("http://localhost:", "run", "limits", "--accept")
	w.says("stopped", "run", "limits", "--stop")
	w.Git("checkout", ".muster.toml")
	w.says("m", "comment", "limits", "limit.txt:1", "Why so many?")
	w.says("idle", "wait", "limits", "--state", "idle")
	w.says("up to date with main", "update", "limits")
	w.says(pullURL, "pr", "limits")
	rig.Expect(w.T, "what was pushed", w.Git("-C", w.origin, "show", "muster/v1-limits:limit.txt"), "60")
	w.says("merged into main", "merge", "limits")
	rig.Expect(w.T, "what was merged", w.Read("limit.txt"), "60\n")
}

func (w *world) queue() {
	w.Script(script.Turn{Match: "slow", Hold: rig.Never})
	view := w.Idle(rig.Claude)
	w.says("m", "send", view, "slow", "--wait", "confirmed")
	first, second, third := w.says("m", "send", view, "one"), w.says("m", "send", view, "two"), w.says("m", "send", view, "three")
	w.says(first, "queue", "edit", first, "uno")
	w.says(second, "queue", "move", second, "1")
	w.says(third, "queue", "drop", third)
	w.says("uno", "queue", view)
	w.says("interrupted", "interrupt", view)
	w.says(view, "queue", "release", view)
	w.AwaitDrained(view, "slow", "two", "uno")

	w.Arm(crash.BeforeEnter)
	cut := w.says("m", "send", view, "cut off")
	w.AwaitStage(view, cut, board.Unknown)
	w.says(cut, "queue", "resend", cut)
	w.AwaitDrained(view, "slow", "two", "uno", "cut off")
}

func (w *world) manage() {
	for _, verb := range [][2]string{
		{"seen", "read"}, {"pin", "pinned"}, {"unpin", "unpinned"}, {"hold", "held"}, {"done", "done"}, {"reopen", "reopened"},
		{"stop", "stopped"}, {"peek", script.DefaultReply}, {"resume", "resumed"}, {"archive", "archived"}, {"unarchive", "unarchived"},
	} {
		w.says(verb[1], verb[0], "v1")
	}
	w.says("is now caps", "rename", "v1", "caps")
}

func (w *world) adopt() {
	settings := w.Scratch("settings.json")
	w.Check(os.WriteFile(settings, []byte("{}"), 0o600))
	outside := w.TerminalFor(w.Program(rig.Standin(), "--settings", settings, "--session-id", "abc-1"), 80, 24)
	outside.AwaitText("The stand-in is ready.")
	outside.Paste("Fix the login bug")
	step(outside, "\r", script.DefaultReply)
	outside.Kill()
	w.says("Fix the login bug", "adopt")
	rig.Expect(w.T, "the conversation", w.AwaitState(w.says("v", "adopt", "abc"), board.StateIdle).Conversation, "abc-1")
}

func (w *world) work() {
	w.Script(rig.When("Use blue", rig.Implements("echo blue > colour.txt")), script.Turn{Role: board.RoleImplement, Hold: rig.Never})
	w.says("work add", "work")
	w.says("w1", "work", "add", "Paint", "--risk", "low", "--workflow", "oneshot", "--check", "no-such-program")
	w.says("w1", "work", "edit", "w1", "--title", "Paint it")
	w.says("work is paused", "work", "pause")
	w.says("w1", "work", "approve", "w1")
	w.says("w1", "work", "note", "w1", "implement", "Mind the colour")
	w.says("work goes on", "work", "resume")

	run := w.AwaitHeld("w1", "implement", 1)
	w.says("Paint it", "work", "brief", run.ID.String())
	report := w.Command("report") // a session cannot reach another machine
	report.Env = append(report.Env, home.EnvView+"="+run.View.String())
	report.Stdin = strings.NewReader(rig.Encode(board.Report{Outcome: board.OutcomeBlocked, Summary: "Which colour?", Question: "Which colour?"}))
	w.saysAs(report, "", "report")
	w.Release(rig.Never)
	w.says("escalated", "work", "wait", "w1", "--phase", "escalated")
	w.refused(board.Invalid, "work", "allow", "w1")
	w.note("work", "allow")
	w.says("w1", "work", "retry", "w1", "implement", "Use blue")
	w.says("escalated", "work", "wait", "w1", "--phase", "escalated")
	w.says("accepted", "work", "overrule", "w1")
	w.says("Paint it", "work", "ls")
	w.says(w.Item("w1").Worktree, "work", "show", "w1")
	w.says("+blue", "work", "diff", "w1")
	w.says("up to date with main", "work", "update", "w1")
	w.says(pullURL, "work", "pr", "w1")
	w.says("done", "work", "merge", "w1")
	rig.Expect(w.T, "what was merged", w.Read("colour.txt"), "blue\n")
	rig.ExpectNotIn(w.T, "a merged item", w.says("Paint it", "work", "show", "w1"), w.Item("w1").Worktree)
	w.says("w1", "work", "archive", "w1")
	w.says("w1", "work", "unarchive", "w1")

	w.Script(rig.Reports(board.RoleLead, rig.Encode(board.Report{Reply: "About an hour.", Decision: board.Decision{Kind: board.DecideAnswer}})))
	w.says("About an hour.", "work", "say", w.says("w2", "work", "add", "Later"), "How long?", "--wait")
	w.says("cancelled", "work", "cancel", "w2")
	w.says("done", "work", "done", w.says("w3", "work", "add", "By hand"))
	imports := []string{"work", "import", "-", "--dir", w.Dir}
	cmd := w.client(imports...)
	cmd.Stdin = strings.NewReader(`{"key": "A-1", "title": "From a tracker"}`)
	w.saysAs(cmd, far+"/w4", imports...)
}

func (w *world) upkeep() {
	w.says("pull_request", "events", "v1")
	w.says(w.Home.Database(), "status")
	w.says("sessions running", "doctor")
	w.says("w2", "work", "archive", "w2")
	w.says("w2", "prune", "--older-than", "0s", "--yes")
	w.refused(board.NotFound, "work", "show", "w2")
	old, moved := w.Mkdir("old"), w.Scratch("moved")
	view := w.Must("new", "--dir", old, "--", "cat")
	w.AwaitState(view, board.StateIdle)
	w.Check(os.Rename(old, moved))
	w.says("is now in", "relocate", old, moved)
	rig.Expect(w.T, "the view's directory", w.View(view).Dir, moved)
	w.says("complete", "completion", "bash")
	w.says("up", "machines")
	w.refused(board.Invalid, "machines", "login", far)
	w.note("machines", "login")
	w.ran["muster machines install"], w.ran["muster fetch"] = true, true // package far has these
	coordinator := w.Status().CoordinatorPID
	w.says("sessions and the coordinator", "shutdown", "--sessions")
	w.AwaitExit(coordinator)
}
