package e2e

import (
	"os"
	"regexp"
	"slices"
	"testing"

	"muster/board"
	"muster/internal/crash"
	"muster/internal/testing/rig"
	"muster/internal/testing/rig/script"
)

const (
	cleanTrail    = "send accepted applied confirmed"
	crashedPrompt = "the prompt"
)

// A coordinator's death costs nothing. These are patterns of the message's
// events. An offer that may have been lost is asked about, and is made again
// only once the host has declined it.
var coordinatorCrashes = map[crash.Point]string{
	crash.BeforeStoreCommit:   "send (declined )?accepted applied confirmed", // sent again, perhaps before the host is reached
	crash.AfterStoreCommit:    "send declined accepted applied confirmed",
	crash.BeforeOffer:         "send declined accepted applied confirmed",
	crash.AfterOffer:          cleanTrail,
	crash.BeforeAckCommit:     cleanTrail,
	crash.AfterAckCommit:      cleanTrail,
	crash.BeforeReceiptCommit: cleanTrail,
	crash.AfterReceiptCommit:  cleanTrail,
}

// hostCrash is a host's death once it has accepted a message. The agent never
// gets as far as storing it, so each ends in unknown.
type hostCrash struct {
	trail string
	// The agent has been given between these many copies. Where they differ, the
	// text was in the terminal as that closed.
	least, most int
}

var hostCrashes = map[crash.Point]hostCrash{
	crash.AfterAccept:   {"send accepted unknown", 0, 0},
	crash.BeforeWrite:   {"send accepted unknown", 0, 0},
	crash.BeforeEnter:   {"send accepted unknown", 0, 0},
	crash.AfterWrite:    {"send accepted unknown", 0, 1},
	crash.BeforeApplied: {"send accepted unknown", 0, 1},
	crash.AfterApplied:  {"send accepted applied unknown", 0, 1},
	crash.BeforeAck:     {"send accepted applied unknown", 0, 1},
	crash.AfterAck:      {"send accepted applied unknown", 0, 1},
	crash.BeforeReceipt: {"send accepted applied unknown", 1, 1},
	crash.AfterReceipt:  {"send accepted applied confirmed unknown", 1, 1},
}

func TestEveryCrashPointHasAnOutcome(t *testing.T) {
	source, err := os.ReadFile("../../crash/crash.go")
	if err != nil {
		t.Fatal(err)
	}
	points := regexp.MustCompile(`Point = "(.*?)"`).FindAllSubmatch(source, -1)
	if tested := len(coordinatorCrashes) + len(hostCrashes) + 1; len(points) != tested { // and BeforeAccept
		t.Errorf("there are %d crash points, and outcomes for %d", len(points), tested)
	}
}

// crashAt sends a message into a crash, and another behind it.
func crashAt(r *rig.Rig, view string, point crash.Point) (message string) {
	r.T.Helper()
	r.Arm(point)
	message = r.Must("send", view, crashedPrompt)
	r.AwaitCrash(point)
	r.Must("send", view, "the next")
	return message
}

func TestCoordinatorCrash(t *testing.T) {
	t.Parallel()
	for point, trail := range coordinatorCrashes {
		t.Run(string(point), func(t *testing.T) {
			r := parallelRig(t)
			view := r.Idle(rig.Claude)
			before, coordinator := converse(r, view, "hello"), r.Status().CoordinatorPID
			message := crashAt(r, view, point)
			r.AwaitExit(coordinator)

			expect(r, "agent", drains(r, view, "hello", crashedPrompt, "the next").AgentPID, before.AgentPID)
			if got := trailOf(r, view, message); !regexp.MustCompile("^" + trail + "$").MatchString(got) {
				t.Errorf("the trail is %q, want %q", got, trail)
			}
			expect(r, "messages", len(r.Queue(view)), 3)
		})
	}
}

func TestHostCrashBeforeAcceptCostsNothing(t *testing.T) {
	r := parallelRig(t)
	view := r.Idle(rig.Claude)
	before := converse(r, view, "hello")
	message := crashAt(r, view, crash.BeforeAccept)
	r.AwaitExit(before.HostPID)

	expect(r, "conversation", drains(r, view, "hello", crashedPrompt, "the next").Conversation, before.Conversation)
	expect(r, "trail", trailOf(r, view, message), cleanTrail)
}

func TestHostCrash(t *testing.T) {
	t.Parallel()
	for point, want := range hostCrashes {
		t.Run(string(point), func(t *testing.T) {
			r := parallelRig(t)
			view := r.Idle(rig.Claude)
			before := converse(r, view, "hello")
			if want.least == 0 {
				r.Script(script.Turn{HoldReceipt: "never"})
			} else {
				r.Script(script.Turn{HoldStore: "never"})
			}
			message := crashAt(r, view, point)
			r.AwaitExit(before.HostPID, before.AgentPID)

			expect(r, "reason", r.AwaitState(view, board.StateNeedsInput).Reason, board.ReasonDelivery)
			expect(r, "trail", trailOf(r, view, message), want.trail)
			got := r.Prompts(view)
			copies := min(max(len(got)-1, want.least), want.most)
			expect(r, "prompts", got, append([]string{"hello"}, slices.Repeat([]string{crashedPrompt}, copies)...))

			r.Script()
			r.Must("queue", "resend", message)
			after := drains(r, view, append(got, crashedPrompt, "the next")...)
			expect(r, "conversation", after.Conversation, before.Conversation)
		})
	}
}
