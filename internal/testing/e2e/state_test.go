package e2e

import (
	"os"
	"slices"
	"strings"
	"testing"

	"muster/board"
	"muster/coordinator/api"
	"muster/internal/testing/rig"
	"muster/internal/testing/rig/script"
)

func TestLateTurnEndAndDeadHostCannotUndoDone(t *testing.T) {
	r := parallelRig(t)
	// An agent that takes up a turn by itself, as when a background task reports.
	r.Set("agents.restless.command", []string{r.WriteProgram("restless", `
		report() { printf '\033]7501;state=%s\033\\' "$1"; }
		report idle
		until [ -e late ]; do sleep 0.05; done
		report working; report done
		exec sleep 600`)})
	r.Set("agents.restless.resume", []string{rig.Standin()})
	view := r.Idle("restless")
	r.Must("done", view)

	putFile(r, "late", "")
	awaitEvent(r, view, "turn_ended", board.ManualFence)
	expect(r, "state after a late turn end", r.View(view).State, board.StateDone)

	r.Kill(r.View(view).HostPID)
	awaitEvent(r, view, "host_gone", board.ManualFence)
	r.Stays(aWhile, "done, with no session", func() bool { v := r.View(view); return v.State == board.StateDone && v.HostPID == 0 })

	r.Must("send", view, "one more thing")
	drains(r, view, "one more thing")
}

func TestPromptWhileAttachedLiftsDone(t *testing.T) {
	inBothDialects(t, func(r *rig.Rig, agent string) {
		r.Script(script.Turn{Hold: finish})
		view := r.Idle(agent)
		r.Must("done", view)
		terminal := attachTo(r, view)
		terminal.Type("one more thing")
		terminal.AwaitText("❯ one more thing")
		expect(r, "state after looking and typing", r.View(view).State, board.StateDone)
		terminal.Press("Enter")
		r.AwaitState(view, board.StateWorking)
	})
}

func TestAgentCannotActForThePerson(t *testing.T) {
	r := parallelRig(t)
	finished, asking := r.Idle(rig.Claude), r.Idle(rig.Claude)
	r.Must("done", finished)
	r.Script(script.Turn{Match: "clean", Permission: "rm -r build"}, script.Turn{Match: "meddle", Run: `
		for command in "reopen v1" "send v1 hello" "keys v1 x" "keys v2 Enter" "interrupt v2" "hold v2"; do
			muster $command 2>&1 | sed 's/.*(//; s/)$//'
		done
		muster send v2 hello`})
	r.Must("send", asking, "clean up")
	r.AwaitState(asking, board.StateNeedsInput)

	meddler := r.Must("new", "--agent", rig.Claude, "meddle")
	expect(r, "the answers", strings.Fields(r.AwaitLog(meddler, script.Ran, 1).Text),
		[]string{"manual_fence", "manual_fence", "manual_fence", "forbidden", "forbidden", "forbidden", "m3"})
	expect(r, "author", r.Message(asking, "m3").Author, board.SourceAgent)
	expect(r, "state", r.View(finished).State, board.StateDone)
	expectNo(r, asking, script.Approved, script.Interrupted)
}

func TestAgentCannotAttach(t *testing.T) {
	r := parallelRig(t)
	r.Set("agents.nosy.command", []string{"muster", "attach", r.Idle(rig.Claude)})
	r.AwaitScreen(r.Must("new", "--agent", "nosy"), "(forbidden)")
}

func TestCommandInAPlainShellIsThePersons(t *testing.T) {
	r := parallelRig(t)
	view := r.Idle(rig.Claude)
	r.Must("send", r.Idle(board.AgentShell), "muster done "+view)
	r.AwaitState(view, board.StateDone)
}

func TestEscapeInTheAgentLeavesItIdle(t *testing.T) {
	inBothDialects(t, func(r *rig.Rig, agent string) {
		view := midTurn(r, agent)
		attachTo(r, view).Press("Escape")
		r.AwaitState(view, board.StateIdle)
		r.Stays(aWhile, "it is not told to continue", func() bool { return len(r.Queue(view)) == 1 })
	})
}

func TestAuthenticationErrorNeedsThePerson(t *testing.T) {
	inBothDialects(t, func(r *rig.Rig, agent string) {
		view := midTurn(r, agent, script.Turn{Match: longTask, Hold: finish, Fail: script.Unauthorized})
		push := r.Must("send", view, "commit and push")
		r.Release(finish)
		failed := r.AwaitState(view, board.StateFailed)
		expect(r, "reason", failed.Reason, board.Reason(board.FailureAuth))
		expectIn(r, "summary", failed.Summary, "log in again")
		waitsBecause(r, view, push, "paused")

		r.Must("send", view, "try now")
		drains(r, view, longTask, "try now")
	})
}

func TestTwoRateLimitsPassByThemselves(t *testing.T) {
	inBothDialects(t, func(r *rig.Rig, agent string) {
		view := midTurn(r, agent, script.Turn{Times: 2, Hold: finish, Fail: script.RateLimited})
		r.Must("send", view, "afterwards")
		r.Release(finish)
		drains(r, view, longTask, continueAfterError, continueAfterError, "afterwards")
	})
}

func TestConversationAfterClearComesBackFromParking(t *testing.T) {
	r := parallelRig(t)
	view := r.Idle(rig.Claude)
	first := converse(r, view, "the old topic").Conversation
	r.Must("send", view, "--command", "/clear")
	second := converse(r, view, "the new topic").Conversation
	if second == first {
		t.Fatalf("the conversation is still %q", first)
	}
	parkNow(r, view)

	r.Must("send", view, "where were we?")
	drains(r, view, "the old topic", "the new topic", "where were we?")
	expectIn(r, "arguments", r.AwaitLog(view, script.Started, 2).Text, "--resume "+second)
	expect(r, "conversation", r.AwaitLog(view, script.Prompt, 3).Conversation, second)
}

func TestPromptAcknowledgedButNotStoredBecomesUnknown(t *testing.T) {
	r := parallelRig(t)
	r.Script(script.Turn{Times: 1, HoldStore: "never"})
	view := r.Must("new", "--agent", rig.Claude, "fix the bug")
	r.AwaitStage(view, "m1", board.Confirmed)
	r.Kill(r.View(view).AgentPID)
	expect(r, "reason", r.AwaitState(view, board.StateNeedsInput).Reason, board.ReasonDelivery)
	expect(r, "stage", r.Message(view, "m1").Stage, board.Unknown)

	r.Must("resume", view)
	r.AwaitLog(view, script.Ready, 2)
	r.Stays(aWhile, "it is not sent again unasked", func() bool { return len(r.Prompts(view)) == 1 })
	r.Must("queue", "resend", "m1")
	drains(r, view, "fix the bug", "fix the bug")
}

func TestStopRightAfterNewLeavesNothing(t *testing.T) {
	inBothDialects(t, func(r *rig.Rig, agent string) {
		r.Opening(script.Opening{Hold: "never"}) // a stop between the prompt and its receipt would rightly ask the person
		coordinator := r.Status().CoordinatorPID
		// It tries from before the view exists, and so meets the session at its very start.
		stop := r.Start(r.Program("sh", "-c", "until muster stop v1; do :; done"))
		view := r.Must("new", "--agent", agent, "fix the bug")
		expect(r, "exit code", stop.Wait().Code, 0)

		stopped := r.View(view)
		expect(r, "state", stopped.State, board.StateStopped)
		expect(r, "pids", stopped.HostPID+stopped.AgentPID, 0)
		expect(r, "other processes", slices.DeleteFunc(r.Processes(), func(p board.Process) bool { return p.PID == coordinator }), []board.Process{})
	})
}

func TestStopEndsToolsThatIgnoreTerm(t *testing.T) {
	r := parallelRig(t)
	r.Script(script.Turn{Run: `trap "" TERM HUP; echo $$ >tool; exec sleep 600`})
	view := r.Must("new", "--agent", rig.Claude, "run something stubborn")
	tool := pidIn(r, "tool")
	r.Must("stop", view)
	expect(r, "the tool is alive", rig.Alive(tool), false)
}

func TestProgramThatHasGoneMissingKeepsThePrompt(t *testing.T) {
	r := parallelRig(t)
	program := r.WriteProgram("agent", `exec standin "$@"`)
	r.Set("agents.claude.command", []string{program})
	view := r.Idle(rig.Claude)
	r.Must("stop", view)
	r.Check(os.Rename(program, program+".away"))

	message := r.Must("send", view, "fix the bug")
	expectIn(r, "summary", r.AwaitState(view, board.StateFailed).Summary, "was not found")
	expect(r, "text", r.Message(view, message).Text, "fix the bug")
	resume := r.Run("resume", view)
	expect(r, "exit code", resume.Code, 1)
	expectIn(r, "error", resume.Stderr, "was not found")

	r.Check(os.Rename(program+".away", program))
	r.Must("queue", "release", view)
	drains(r, view, "fix the bug")
}

func TestProgramThatExitsAtOnceShowsItsScreenAndKeepsThePrompt(t *testing.T) {
	inBothDialects(t, func(r *rig.Rig, agent string) {
		r.Opening(script.Opening{Die: "cannot reach the service"})
		view := r.Must("new", "--agent", agent, "fix the bug")
		expect(r, "summary", r.AwaitState(view, board.StateFailed).Summary, "exited with status 1")
		expectIn(r, "last screen", r.Must("peek", view), "cannot reach the service")

		r.Opening(script.Opening{})
		r.Must("queue", "release", view)
		drains(r, view, "fix the bug")
	})
}

// atOnce runs n copies of a command together, all of which must succeed.
func atOnce(r *rig.Rig, n int, args ...string) (outputs []string) {
	r.T.Helper()
	var jobs []*rig.Job
	for range n {
		jobs = append(jobs, r.Start(r.Command(args...)))
	}
	for _, job := range jobs {
		if result := job.Wait(); result.Code != 0 {
			r.T.Fatal(result)
		}
		outputs = append(outputs, job.Stdout())
	}
	return outputs
}

func TestTwentyCommandsAtOnceShareOneCoordinator(t *testing.T) {
	r := parallelRig(t)
	r.Kill(r.Status().CoordinatorPID)
	_, err := os.Stat(r.Home.Socket())
	r.Check(err)

	answers := slices.Compact(atOnce(r, 20, "status", "--json"))
	expect(r, "different answers", len(answers), 1)
	expect(r, "processes", len(r.Processes()), 1)
}

func TestClientsResumingAtOnceGetOneSession(t *testing.T) {
	r := parallelRig(t)
	view := r.Idle(rig.Claude)
	r.Must("stop", view)
	atOnce(r, 6, "resume", view)
	expect(r, "instance", r.AwaitState(view, board.StateIdle).Instance, 2)
	expect(r, "starts", len(r.Log(view, script.Started)), 2)
}

func TestClientsSendingOneKeyAtOnceMakeOneMessage(t *testing.T) {
	r := parallelRig(t)
	view := r.Idle(rig.Claude)
	expect(r, "ids", slices.Compact(atOnce(r, 6, "send", view, "just once", "--id", "once")), []string{"m1\n"})
	drains(r, view, "just once")
}

func TestDeletedSocketsHeal(t *testing.T) {
	r := parallelRig(t)
	view := midTurn(r, rig.Claude)
	coordinator := r.Status().CoordinatorPID
	r.Check(os.RemoveAll(r.Home.Run))

	r.Must("send", view, "the next")
	expect(r, "coordinator", r.Status().CoordinatorPID, coordinator)
	r.Release(finish)
	expect(r, "the reply, which came by a hook", drains(r, view, longTask, "the next").Summary, script.DefaultReply)
	expectIn(r, "screen", r.Must("peek", view), "> the next")
}

func TestNewerMusterReplacesTheCoordinatorUnderAnOpenBoard(t *testing.T) {
	r := parallelRig(t)
	view := midTurn(r, rig.Claude)
	r.Must("rename", view, "old-name")
	older, agent := r.Status().CoordinatorPID, r.View(view).AgentPID
	terminal := r.Terminal(100, 30)
	terminal.AwaitText("old-name")

	expect(r, "exit code", r.Start(r.Program(r.NewerBinary(), "rename", view, "new-name")).Wait().Code, 0)
	r.AwaitExit(older)
	terminal.AwaitText("new-name")
	newer := r.Status().CoordinatorPID

	r.Must("send", view, "from the older binary")
	r.Release(finish)
	expect(r, "agent", drains(r, view, longTask, "from the older binary").AgentPID, agent)
	expect(r, "coordinator", r.Status().CoordinatorPID, newer)
}

func TestFrozenCoordinatorIsReportedNotWaitedForEver(t *testing.T) {
	r := parallelRig(t)
	coordinator := r.Status().CoordinatorPID
	r.Freeze(coordinator)
	defer r.Kill(coordinator)
	result := r.Run("ls")
	expect(r, "exit code", result.Code, 4)
	expectIn(r, "error", result.Stderr, "does not answer")
}

func TestSilentHooksDegradeAndSaySo(t *testing.T) {
	r := parallelRig(t)
	r.Opening(script.Opening{NoHooks: true})
	view := r.Must("new", "--agent", rig.Claude, "one")
	r.Must("send", view, "two")
	drains(r, view, "one", "two")
	r.AwaitView(view, "degraded", func(v api.View) bool { return strings.Contains(v.Degraded, "hooks") })
	expectIn(r, "show", r.Must("show", view), "degraded")
	expectIn(r, "doctor", r.Must("doctor"), "is degraded")
}
