package e2e

import (
	"os"
	"regexp"
	"strings"
	"testing"
	"time"

	"muster/board"
	"muster/coordinator/api"
	"muster/internal/testing/rig"
	"muster/internal/testing/rig/script"
)

// What muster says in place of repeating a prompt.
const (
	continueAfterError = "Continue. Your last turn was cut off by a provider error."
	continueAfterDeath = "Continue where you left off. Your session was restarted in the middle of a turn."
)

func TestKillingBoardAndCoordinatorMidTurnCostsNothing(t *testing.T) {
	inBothDialects(t, func(r *rig.Rig, agent string) {
		view := midTurn(r, agent)
		r.Must("rename", view, "long-runner")
		r.Must("send", view, "one")
		r.Must("send", view, "two")
		terminal := r.Terminal(100, 30)
		terminal.AwaitText("long-runner")
		before, coordinator := r.View(view), r.Status().CoordinatorPID

		terminal.Kill()
		r.Kill(coordinator)
		r.Release(finish)
		// No command runs until the prompts are there, so the host has started the coordinator.
		after := drains(r, view, longTask, "one", "two")
		expect(r, "agent", after.AgentPID, before.AgentPID)
	})
}

func TestShutdownLastsUntilTheNextCommand(t *testing.T) {
	r := parallelRig(t)
	view := midTurn(r, rig.Claude)
	r.Must("send", view, "the next")
	r.Must("shutdown")
	r.Release(finish)
	r.AwaitLog(view, script.Ended, 1)
	r.Stays(aWhile, "only the host and its agent run", func() bool { return len(r.Processes()) == 2 && len(r.Prompts(view)) == 1 })

	r.Must("ls")
	drains(r, view, longTask, "the next")
}

func TestWaitAndEventsOutliveTheCoordinator(t *testing.T) {
	r := parallelRig(t)
	view := midTurn(r, rig.Claude)
	wait, events := r.Start(r.Command("wait", view, "--state", "idle")), r.Start(r.Command("events", "--follow"))
	r.Await("the events so far", func() bool { return strings.Contains(events.Stdout(), "confirmed") })
	r.Kill(r.Status().CoordinatorPID)
	r.Release(finish)
	expect(r, "wait", wait.Wait(), rig.Result{Stdout: "idle\n"})
	r.Await("every event, once", func() bool { return strings.TrimSpace(events.Stdout()) == r.Must("events") })
}

func TestSessionKilledMidTurnIsResumedAndToldToContinue(t *testing.T) {
	t.Parallel()
	for victim, pid := range map[string]func(api.View) int{
		"agent": func(v api.View) int { return v.AgentPID },
		"host":  func(v api.View) int { return v.HostPID },
	} {
		t.Run(victim, func(t *testing.T) {
			inBothDialects(t, func(r *rig.Rig, agent string) {
				view := midTurn(r, agent)
				r.Must("send", view, "afterwards")
				before := r.View(view)
				r.Kill(pid(before))
				after := drains(r, view, longTask, continueAfterDeath, "afterwards")
				expect(r, "conversation", after.Conversation, before.Conversation)
				resumes := map[string]string{rig.Claude: "--resume " + before.Conversation, rig.Generic: "--continue"}
				expectIn(r, "arguments", r.AwaitLog(view, script.Started, 2).Text, resumes[agent])
			})
		})
	}
}

func TestIdleSessionThatDiedResumesOnlyWhenWanted(t *testing.T) {
	r := parallelRig(t)
	view := r.Idle(rig.Claude, "--model", "large")
	r.Kill(converse(r, view, "hello").HostPID)
	r.AwaitState(view, board.StateStopped)
	r.Stays(aWhile, "it is left alone", func() bool { return len(r.Log(view, script.Started)) == 1 })

	r.Must("send", view, "are you there?")
	drains(r, view, "hello", "are you there?")
	expectIn(r, "arguments", r.AwaitLog(view, script.Started, 2).Text, "--model large")
}

func TestResumingIsGivenUpAfterThreeTriesAndKeepsTheConversation(t *testing.T) {
	r := parallelRig(t)
	view := midTurn(r, rig.Claude)
	before := r.View(view)
	r.Opening(script.Opening{Die: "cannot reach the service"})
	r.Kill(before.AgentPID)
	expect(r, "conversation", r.AwaitState(view, board.StateFailed).Conversation, before.Conversation)
	expect(r, "starts", len(r.Log(view, script.Started)), 1+board.MaxRestarts)
}

func TestOnlyThePersonRestartsAPlainCommand(t *testing.T) {
	r := parallelRig(t)
	view := r.Must("new", "--", "sh", "-c", "echo run >>runs; exec sleep 600")
	r.Await("the first run", func() bool { return fileText(r, "runs") != "" })
	r.Must("send", view, "some input")
	r.Kill(r.View(view).HostPID)
	r.AwaitState(view, board.StateFailed)
	r.Stays(aWhile, "it has run once", func() bool { return fileText(r, "runs") == "run\n" })
	r.Must("resume", view)
	r.Await("the second run", func() bool { return fileText(r, "runs") == "run\nrun\n" })
}

func TestUnknownIsSettledByALateReceipt(t *testing.T) {
	inBothDialects(t, func(r *rig.Rig, agent string) {
		r.Script(script.Turn{Match: "slow", HoldReceipt: "noticed"})
		view := r.Idle(agent)
		r.Set("timing.receipt_timeout", "300ms")
		sent := r.Run("send", view, "slow to notice", "--wait", "confirmed")
		expect(r, "id and exit code", []any{sent.Stdout, sent.Code}, []any{"m1\n", 1})
		expectIn(r, "error", sent.Stderr, "m1 is unknown")
		r.Unset("timing.receipt_timeout")
		waitsBecause(r, view, r.Must("send", view, "the next"), "m1 may not have arrived")
		expect(r, "reason", r.View(view).Reason, board.ReasonDelivery)

		r.Release("noticed")
		drains(r, view, "slow to notice", "the next")
		expect(r, "trail", trailOf(r, view, "m1"), "send accepted applied unknown confirmed")
	})
}

func TestMissingReceiptIsMadeGoodByTheTranscript(t *testing.T) {
	r := parallelRig(t)
	r.Script(script.Turn{NoReceipt: true})
	view := r.Idle(rig.Claude)
	r.Set("timing.receipt_timeout", "2s")
	r.Must("send", view, "stored in silence", "--wait", "confirmed")
	drains(r, view, "stored in silence")
}

func TestUnknownIsSettledByADeadSessionsTranscript(t *testing.T) {
	r := parallelRig(t)
	r.Script(script.Turn{Match: "silence", NoReceipt: true})
	view := r.Idle(rig.Claude)
	message := r.Must("send", view, "stored in silence", "--wait", "applied")
	r.AwaitLog(view, script.Ended, 1)
	r.Kill(r.View(view).HostPID)
	drains(r, view, "stored in silence", continueAfterDeath)
	expect(r, "trail", trailOf(r, view, message), "send accepted applied unknown confirmed")
}

func TestEarlierCopyInTheTranscriptSettlesNothing(t *testing.T) {
	r := parallelRig(t)
	view := r.Idle(rig.Claude)
	converse(r, view, "run the tests")
	r.Script(script.Turn{HoldReceipt: "never"})
	again := r.Must("send", view, "run the tests", "--wait", "applied")
	r.Kill(r.View(view).HostPID)
	r.AwaitState(view, board.StateNeedsInput)
	expect(r, "stage", r.Message(view, again).Stage, board.Unknown)
}

func TestWhatADeadSessionLeftRunningEndsBeforeItResumes(t *testing.T) {
	r := parallelRig(t)
	r.NeedOrphans()
	r.Script(
		script.Turn{Match: "serve", Run: `trap "" TERM HUP; echo $$ >orphan; exec sleep 600`},
		script.Turn{Match: "Continue", Hold: finish},
	)
	bystander := r.Idle(rig.Claude)
	view := r.Must("new", "--agent", rig.Claude, "serve the site")
	orphan := pidIn(r, "orphan")
	r.Kill(r.View(view).HostPID)
	r.AwaitLog(view, script.Started, 2)
	expect(r, "the orphan is alive", rig.Alive(orphan), false)
	expect(r, "another session's agent is alive", rig.Alive(r.View(bystander).AgentPID), true)
}

func TestConversationsOutliveAReboot(t *testing.T) {
	r := parallelRig(t)
	busy := midTurn(r, rig.Claude)
	r.Must("send", busy, "afterwards")
	resting, finished, shell := r.Idle(rig.Claude), r.Idle(rig.Claude), r.Idle(board.AgentShell)
	conversation := converse(r, resting, "hello").Conversation
	r.Must("done", finished)

	r.Reboot()
	r.Must("ls")
	drains(r, busy, longTask, continueAfterDeath, "afterwards")
	r.AwaitState(resting, board.StateStopped)
	r.AwaitState(shell, board.StateFailed)
	expect(r, "state", r.View(finished).State, board.StateDone)
	expect(r, "sessions", r.Status().Sessions, 1)

	attachTo(r, resting).Type("back again\r")
	expect(r, "conversation", r.AwaitLog(resting, script.Prompt, 2).Conversation, conversation)
}

func TestDeletingTheHomeEndsEverything(t *testing.T) {
	r := parallelRig(t)
	midTurn(r, rig.Claude)
	r.Await("the home to go", func() bool { return os.RemoveAll(r.Home.Dir) == nil })
	r.Await("every process to end", func() bool { return len(r.Processes()) == 0 })
}

func TestRetriesAreCountedAcrossARestart(t *testing.T) {
	r := parallelRig(t)
	r.Script(
		script.Turn{Match: "Continue", Times: 1, Fail: script.RateLimited},
		script.Turn{Match: "Continue", Hold: finish, Fail: script.RateLimited},
		script.Turn{Fail: script.RateLimited},
	)
	view := r.Must("new", "--agent", rig.Claude, "fix the bug")
	r.AwaitLog(view, script.Held, 1)
	r.Kill(r.Status().CoordinatorPID)
	r.Release(finish)
	expectIn(r, "summary", r.AwaitState(view, board.StateFailed).Summary, "keeps failing")
	r.AwaitPrompts(view, "fix the bug", continueAfterError, continueAfterError, continueAfterError)
}

func awaitReason(r *rig.Rig, view string, reason board.Reason) api.View {
	r.T.Helper()
	return r.AwaitView(view, string(reason), func(v api.View) bool { return v.Reason == reason })
}

func TestBackOffOutlivesARebootAndYieldsToThePerson(t *testing.T) {
	r := parallelRig(t)
	r.Set("timing.retry_backoff", "10m")
	r.Script(script.Turn{Times: 1, Fail: script.RateLimited})
	view := r.Must("new", "--agent", rig.Claude, "fix the bug")
	before := awaitReason(r, view, board.ReasonRetrying)
	expectIn(r, "summary", before.Summary, "retry 1/3")

	r.Reboot()
	awaitEvent(r, view, "ended", "")
	expect(r, "summary", r.View(view).Summary, before.Summary)
	r.Must("send", view, "try another way")
	drains(r, view, "fix the bug", "try another way")
}

func TestStatedWaitIsHonouredAcrossARestart(t *testing.T) {
	r := parallelRig(t)
	r.Script(script.Turn{Times: 1, Fail: script.RateLimited + ". Try again in 3 seconds."})
	view := r.Must("new", "--agent", rig.Claude, "fix the bug")
	awaitEvent(r, view, "continue", "")
	r.Kill(r.Status().CoordinatorPID)
	drains(r, view, "fix the bug", continueAfterError)

	times := map[board.Kind]board.Event{}
	for _, e := range r.Events(view) {
		times[e.Kind] = e
	}
	if waited := times["accepted"].Time.Sub(r.Message(view, "m1").Created); waited.Seconds() < 3 {
		t.Errorf("it tried again after %s", waited)
	}
}

func TestUsageLimitIsWaitedOutAndSpendsNoRetry(t *testing.T) {
	r := parallelRig(t)
	const tries = board.MaxRetries + 2
	r.Set("timing.limit_retry", "100ms")
	view := midTurn(r, rig.Claude, script.Turn{Times: tries, Hold: finish, Fail: script.UsageLimit})
	r.Must("send", view, "afterwards")
	r.Release(finish)
	prompts := []string{longTask}
	for range tries {
		prompts = append(prompts, continueAfterError)
	}
	drains(r, view, append(prompts, "afterwards")...)
}

func TestUsageLimitShowsWhenItEnds(t *testing.T) {
	r := parallelRig(t)
	resets := time.Now().UTC().Add(6 * time.Hour) // an hour that has just passed would be tried again at once
	r.Script(script.Turn{Fail: script.UsageLimit + ", which resets " + resets.Format("3pm") + " (UTC)"})
	view := r.Must("new", "--agent", rig.Claude, "fix the bug")
	limited := awaitReason(r, view, board.ReasonLimited)
	expect(r, "state", limited.State, board.StateWorking)
	if !regexp.MustCompile(`^limited until (\w+ \d+ \w+ )?` + resets.Format("15") + `:00$`).MatchString(limited.Summary) { // with its day, unless that is today
		t.Errorf("the row says %q", limited.Summary)
	}
}

func TestStallIsRaisedAndKillsNothing(t *testing.T) {
	inBothDialects(t, func(r *rig.Rig, agent string) {
		r.Set("timing.stall_after", "300ms")
		view := midTurn(r, agent)
		stalled := awaitReason(r, view, board.ReasonStalled)
		expect(r, "state", stalled.State, board.StateNeedsInput)
		r.Release(finish)
		expect(r, "agent", drains(r, view, longTask).AgentPID, stalled.AgentPID)
		expectNo(r, view, script.Interrupted)
	})
}

func TestPlainCommandNeverStalls(t *testing.T) {
	r := parallelRig(t)
	r.Set("timing.stall_after", "100ms")
	view := r.Idle(board.AgentShell)
	r.Must("send", view, "sleep 600", "--wait", "applied")
	r.AwaitState(view, board.StateWorking)
	r.Stays(aWhile, "it is working", func() bool { return r.View(view).State == board.StateWorking })
}
