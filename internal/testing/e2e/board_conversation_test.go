package e2e

import (
	"testing"

	"muster/internal/testing/rig"
	"muster/internal/testing/rig/script"
)

func TestBoardActivityFollowsTheConversation(t *testing.T) {
	r, view, b := boardOnIdle(t, rig.Generic, 140, 40)
	step(b, "[", "Events", "Nothing has been said yet.")
	converse(r, view, "find the **race**")
	b.AwaitText("▏find the race", "turn_ended")
}

func TestBoardPlansFirst(t *testing.T) {
	r := parallelRig(t)
	r.Script(script.Turn{Match: "tokens", Reply: "1. Add **tokens** for #77."}, script.Turn{Match: "cookies", Reply: "2. Keep cookies."})
	view := r.Idle(rig.Claude)
	b := openBoard(r, 140, 40, "IDLE")
	step(b, "Pmove to tokens\r", "approve the plan", "a approve")
	step(b, " keep the cookies", "changes the plan")
	step(b, "\r", "2. Keep cookies.", "a approve")
	step(b, "a", "IDLE")
	expectIn(r, "the last prompt", r.AwaitLog(view, script.Prompt, 3).Text, "The plan is approved")
	step(b, "[", "▏keep the cookies", "refers to  #77")
}

func TestBoardForksAndAdopts(t *testing.T) {
	r := parallelRig(t)
	view := r.Idle(rig.Claude, "--name", "first")
	conversation := converse(r, view, "why is the build slow").Conversation
	b := openBoard(r, 140, 40, "IDLE")
	r.Must("archive", view)
	b.AwaitText("No sessions yet")
	step(b, "Nbuild", "Adopt a conversation", "▸ why is the build slow")
	step(b, "\r", "▸○ why-is-build")
	expect(r, "the adopted conversation", r.View("v2").Conversation, conversation)

	step(b, "F\r", "▸○ why-is-build-fo")
	expectIn(r, "the fork's arguments", r.AwaitLog("v3", script.Started, 1).Text, conversation)
}
