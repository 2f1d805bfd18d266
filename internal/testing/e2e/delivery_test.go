package e2e

import (
	"strings"
	"testing"

	"muster/board"
	"muster/coordinator/api"
	"muster/internal/crash"
	"muster/internal/testing/rig"
	"muster/internal/testing/rig/script"
)

func TestFollowUpWaitsForAPermissionDialog(t *testing.T) {
	inBothDialects(t, func(r *rig.Rig, agent string) {
		r.Script(script.Turn{Match: "clean", Permission: "rm -r build"})
		view := r.Must("new", "--agent", agent, "clean up")
		blocked := r.AwaitState(view, board.StateNeedsInput)
		expect(r, "reason", blocked.Reason, board.ReasonPermission)
		expectIn(r, "summary", blocked.Summary, "rm -r build")
		r.AwaitScreen(view, "Do you want to run")
		before := r.Received(view)

		waitsBecause(r, view, r.Must("send", view, "then test"), "a dialog is open")
		expect(r, "what the dialog was sent", r.Received(view), before)
		expectRefusal(r, board.Busy, "done", view)

		r.Must("keys", view, "Enter")
		drains(r, view, "clean up", "then test")
		expect(r, "approvals", r.Texts(view, script.Approved), []string{"rm -r build"})
	})
}

func TestUrgentFollowUpDoesNotAnswerADialog(t *testing.T) {
	r := parallelRig(t)
	r.Script(script.Turn{Match: "clean", Permission: "rm -r build"})
	view := r.Must("new", "--agent", rig.Claude, "clean up")
	r.AwaitState(view, board.StateNeedsInput)
	waitsBecause(r, view, r.Must("send", view, "--now", "change of plan"), "a dialog is open")
	expectNo(r, view, script.Approved, script.Discarded, script.Interrupted)
}

func TestFollowUpIsNeverJoinedToADraft(t *testing.T) {
	inBothDialects(t, func(r *rig.Rig, agent string) {
		view := r.Idle(agent)
		terminal := attachTo(r, view)
		terminal.Type("half a sen")
		terminal.AwaitText("❯ half a sen")
		waitsBecause(r, view, r.Must("send", view, "run the tests"), "draft")

		terminal.Type("tence\r")
		drains(r, view, "half a sentence", "run the tests")
	})
}

func TestFollowUpGoesOnceADraftIsErased(t *testing.T) {
	inBothDialects(t, func(r *rig.Rig, agent string) {
		view := r.Idle(agent)
		converse(r, view, "hello")
		r.Must("keys", view, "never mind")
		waitsBecause(r, view, r.Must("send", view, "run the tests"), "draft")
		r.Must("keys", view, "C-u")
		drains(r, view, "hello", "run the tests")
	})
}

func TestForgottenDraftComesToNeedThePerson(t *testing.T) {
	r := parallelRig(t)
	r.Set("timing.draft_patience", "200ms")
	view := r.Idle(rig.Claude)
	r.Must("keys", view, "half a sen")
	r.Must("send", view, "run the tests")
	held := r.AwaitState(view, board.StateNeedsInput)
	expect(r, "reason", held.Reason, board.ReasonDelivery)
	expectIn(r, "summary", held.Summary, "draft")
	expectNo(r, view, script.Prompt)
}

func TestFollowUpWaitsForAMenuThatWasLeftOpen(t *testing.T) {
	r := parallelRig(t)
	view := r.Idle(rig.Claude)
	terminal := attachTo(r, view)
	terminal.Type("/model\r")
	terminal.AwaitText("Select a model")
	detachFrom(r, terminal)

	waitsBecause(r, view, r.Must("send", view, "run the tests"), "a menu is open")
	r.Must("keys", view, "Escape")
	drains(r, view, "run the tests")
	expectNo(r, view, script.Approved, script.Discarded)
}

func TestFollowUpIsDeliveredAfterOnlyShiftTab(t *testing.T) {
	inBothDialects(t, func(r *rig.Rig, agent string) {
		view := r.Idle(agent)
		terminal := attachTo(r, view)
		terminal.Press("BTab")
		terminal.AwaitText("plan mode")
		detachFrom(r, terminal)
		r.Must("send", view, "run the tests")
		drains(r, view, "run the tests")
	})
}

func TestEscapePausesWhatWasQueued(t *testing.T) {
	inBothDialects(t, func(r *rig.Rig, agent string) {
		view := midTurn(r, agent)
		push := r.Must("send", view, "commit and push")
		attachTo(r, view).Press("Escape")
		waitsBecause(r, view, push, "paused")

		r.Must("send", view, "undo that")
		drains(r, view, longTask, "undo that")
		r.Must("queue", "release", view)
		drains(r, view, longTask, "undo that", "commit and push")
	})
}

func TestInterruptPausesWhatWasQueued(t *testing.T) {
	inBothDialects(t, func(r *rig.Rig, agent string) {
		view := midTurn(r, agent)
		push := r.Must("send", view, "commit and push")
		r.Must("interrupt", view)
		r.AwaitState(view, board.StateIdle)
		waitsBecause(r, view, push, "paused")
		r.Must("queue", "release", view)
		drains(r, view, longTask, "commit and push")
	})
}

func TestSendNowInterruptsAndPausesNothing(t *testing.T) {
	inBothDialects(t, func(r *rig.Rig, agent string) {
		view := midTurn(r, agent)
		r.Must("send", view, "afterwards")
		r.Must("send", view, "--now", "change of plan")
		drains(r, view, longTask, "change of plan", "afterwards")
		expect(r, "interrupts", len(r.Log(view, script.Interrupted)), 1)
	})
}

func TestQuestionPausesTheQueueIfSoConfigured(t *testing.T) {
	r := parallelRig(t)
	r.Set("queue.pause_on_question", true)
	view := midTurn(r, rig.Claude, script.Turn{Match: longTask, Hold: finish, Reply: "Shall I drop the table?"})
	push := r.Must("send", view, "commit and push")
	r.Release(finish)
	expect(r, "reason", r.AwaitState(view, board.StateIdle).Reason, board.ReasonAsked)
	waitsBecause(r, view, push, "asked a question")
}

func TestFirstPromptWaitsForAnAgentThatDiscardsEarlyInput(t *testing.T) {
	inBothDialects(t, func(r *rig.Rig, agent string) {
		r.Set("timing.start_grace", "1m")
		r.Opening(script.Opening{Hold: "loaded"})
		view := r.Must("new", "--agent", agent, "fix the bug")
		r.AwaitLog(view, script.Held, 1)
		waitsBecause(r, view, "m1", "starting")
		r.Release("loaded")
		drains(r, view, "fix the bug")
		expectNo(r, view, script.Discarded)
	})
}

func TestFirstPromptWaitsForATrustDialog(t *testing.T) {
	inBothDialects(t, func(r *rig.Rig, agent string) {
		r.Opening(script.Opening{Trust: true})
		view := r.Must("new", "--agent", agent, "fix the bug")
		expectIn(r, "summary", r.AwaitState(view, board.StateNeedsInput).Summary, "trust")
		waitsBecause(r, view, "m1", "a dialog is open")
		r.Must("keys", view, "Down", "Enter")
		drains(r, view, "fix the bug")
		expectNo(r, view, script.Discarded)
	})
}

func TestDeclinedTrustKeepsThePromptAndIsNotAskedAgain(t *testing.T) {
	r := parallelRig(t)
	r.Opening(script.Opening{Trust: true})
	view := r.Must("new", "--agent", rig.Claude, "fix the bug")
	r.AwaitState(view, board.StateNeedsInput)
	r.Must("keys", view, "Enter")
	r.AwaitState(view, board.StateFailed)
	waitsBecause(r, view, "m1", "paused")
	expect(r, "starts", len(r.Log(view, script.Started)), 1)
}

func TestTextLeftWithoutItsEnterIsNeverGluedToTheNext(t *testing.T) {
	inBothDialects(t, func(r *rig.Rig, agent string) {
		view := r.Idle(agent)
		r.Arm(crash.BeforeEnter)
		cut := r.Must("send", view, "the first")
		next := r.Must("send", view, "the second")
		r.AwaitStage(view, cut, board.Unknown)
		waitsBecause(r, view, next, "may not have arrived")
		r.Must("queue", "resend", cut)
		drains(r, view, "the first", "the second")
	})
}

func TestSlowReceiptBringsNoSecondCopyAndNoInterrupt(t *testing.T) {
	inBothDialects(t, func(r *rig.Rig, agent string) {
		r.Set("timing.offer_timeout", "200ms")
		r.Script(script.Turn{Match: "slow", HoldReceipt: "noticed"})
		view := r.Idle(agent)
		slow := r.Must("send", view, "slow to notice", "--wait", "applied")
		r.Must("send", view, "the next")
		r.AwaitLog(view, script.Held, 1)
		typed := r.Received(view)
		r.Stays(2*aWhile, "nothing more is typed", func() bool { return r.Received(view) == typed })
		expect(r, "stage", r.Message(view, slow).Stage, board.Applied)

		r.Release("noticed")
		drains(r, view, "slow to notice", "the next")
		expect(r, "stage", r.Message(view, slow).Stage, board.Confirmed)
	})
}

func TestSilentTurnIsStillWorking(t *testing.T) {
	inBothDialects(t, func(r *rig.Rig, agent string) {
		view := midTurn(r, agent)
		r.Set("timing.receipt_timeout", "400ms")
		typed := r.Received(view)
		next := r.Must("send", view, "the next")
		r.Stays(2*aWhile, "it works, and nothing is typed", func() bool {
			return r.View(view).State == board.StateWorking && r.Received(view) == typed
		})
		expect(r, "reason", r.Message(view, next).Reason, "a turn is running")
		r.Unset("timing.receipt_timeout")
		r.Release(finish)
		drains(r, view, longTask, "the next")
	})
}

func TestAwkwardTextsArriveWholeAndOnce(t *testing.T) {
	long := strings.Repeat("A paragraph\twith a tab, 日本語 and 👩‍👩‍👧.\r\n\r\n  indented\n\n", 300) + "The end."
	inBothDialects(t, func(r *rig.Rig, agent string) {
		view := r.Idle(agent)
		arrives := strings.ReplaceAll(long, "\r\n", "\n")
		if agent == rig.Claude {
			arrives = strings.ReplaceAll(arrives, "\t", "    ")
		}
		expect(r, "exit code", r.Pipe(long, "send", view, "-").Code, 0)
		r.Must("send", view, `it ends in \`)
		r.Must("send", view, "look at @main.go")
		drains(r, view, arrives, `it ends in \`, "look at @main.go")
		expect(r, "the stored text", r.Message(view, "m1").Text, long)
	})
}

func TestLargestMessageArrivesWhole(t *testing.T) {
	inBothDialects(t, func(r *rig.Rig, agent string) {
		view := r.Idle(agent)
		text := strings.Repeat("0123456789abcde\n", board.MaxMessageBytes/16-1) + "0123456789abcdef"
		expect(r, "exit code", r.Pipe(text, "send", view, "-", "--wait", "confirmed").Code, 0)
		drains(r, view, text)
	})
}

func TestControlBytesInAMessageAreText(t *testing.T) {
	inBothDialects(t, func(r *rig.Rig, agent string) {
		view := r.Idle(agent)
		for _, text := range []string{"one\x1b[201~\rtwo", "three\rfour", "five\x03six"} {
			r.Must("send", view, text)
		}
		drains(r, view, "one␛[201~\ntwo", "three\nfour", "five␃six")
	})
}

func TestLeadingSlashOrBangActsOnlyOnRequest(t *testing.T) {
	r := parallelRig(t)
	view := r.Idle(rig.Claude)
	for _, text := range []string{"!rm -r build", "/clear", " /exit now", "/etc/hosts is wrong"} {
		r.Must("send", view, text)
	}
	drains(r, view, " !rm -r build", "Message: /clear", "Message:  /exit now", "/etc/hosts is wrong")
	expectNo(r, view, script.Command)

	command := r.Must("send", view, "--command", "/compact", "--wait", "confirmed")
	expect(r, "stage", r.Message(view, command).Stage, board.Applied)
	expect(r, "command", r.AwaitLog(view, script.Command, 1).Text, "/compact")
	converse(r, view, "and on")
}

func TestLongLineInCanonicalModeIsRefusedNotCut(t *testing.T) {
	r := parallelRig(t)
	r.Set("timing.start_grace", "200ms")
	view := r.Must("new", "--", "sh", "-c", "exec cat >received")
	long := r.Must("send", view, strings.Repeat("x", 10<<10))
	r.AwaitMessage(view, long, "refused with the reason", func(m api.Message) bool {
		return m.Stage == board.Queued && m.Paused && strings.Contains(m.Reason, "lines of at most")
	})

	lines := strings.Repeat(strings.Repeat("y", 999)+"\n", 10)
	r.Must("send", view, lines, "--wait", "applied")
	r.Await("the shorter lines, and nothing else", func() bool { return fileText(r, "received") == lines })
}

func TestQueueDrainsAfterTheBoardIsClosed(t *testing.T) {
	r := parallelRig(t)
	view := midTurn(r, rig.Claude)
	r.Must("rename", view, "long-runner")
	terminal := r.Terminal(100, 30)
	terminal.AwaitText("long-runner")
	for _, text := range []string{"one", "two", "three"} {
		r.Must("send", view, text)
	}
	terminal.Press("q")
	expect(r, "exit code", terminal.Exit(), 0)
	r.Release(finish)
	drains(r, view, longTask, "one", "two", "three")
}

func TestMessageInFlightCannotBeChanged(t *testing.T) {
	r := parallelRig(t)
	r.Script(script.Turn{HoldReceipt: "never"})
	view := r.Idle(rig.Claude)
	message := r.Must("send", view, "on its way", "--wait", "applied")
	expectRefusal(r, board.Busy, "queue", "edit", message, "another text")
	expectRefusal(r, board.Busy, "queue", "move", message, "2")
	expectRefusal(r, board.Busy, "queue", "drop", message)
	expectRefusal(r, board.Busy, "done", view)
}

func TestShellTakesTheNextCommandOnlyAfterASilentJob(t *testing.T) {
	r := parallelRig(t)
	view := r.Idle(board.AgentShell)
	r.Must("send", view, "sh -c 'echo $$ >job; exec sleep 600'")
	job := pidIn(r, "job")
	next := r.Must("send", view, "echo $((6*7))")
	r.Stays(aWhile, "the next command waits", func() bool { return r.Message(view, next).Stage == board.Queued })
	r.Kill(job)
	r.AwaitScreen(view, "42")
}
