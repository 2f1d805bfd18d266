package work

import (
	"slices"
	"testing"
	"time"

	"muster/board"
	"muster/coordinator/api"
	"muster/internal/testing/rig"
	"muster/internal/testing/rig/script"
)

func TestMain(m *testing.M) {
	rig.RaiseParallelism()
	rig.Main(m)
}

// aWhile is far longer than a claim takes, which is made in the command's own transaction.
const aWhile = 400 * time.Millisecond

// world is a rig in which every role has one agent.
type world struct{ *rig.Rig }

func outsideGit(t *testing.T, agent string) world {
	w := world{rig.Parallel(t)}
	w.Need("git")
	w.Staff(agent)
	return w
}

func inRepository(t *testing.T, agent string) world {
	w := outsideGit(t, agent)
	w.InitRepository()
	return w
}

func inBothDialects(t *testing.T, test func(w world)) {
	rig.InBothDialects(t, func(t *testing.T, agent string) { test(inRepository(t, agent)) })
}

func expect[T any](w world, what string, got, want T) {
	w.T.Helper()
	rig.Expect(w.T, what, got, want)
}

func (w world) expectIn(what, got string, parts ...string) {
	w.T.Helper()
	rig.ExpectIn(w.T, what, got, parts...)
}

func (w world) expectNotIn(what, got, part string) {
	w.T.Helper()
	rig.ExpectNotIn(w.T, what, got, part)
}

func (w world) expectExit(code int, args ...string) string {
	w.T.Helper()
	return w.ExpectExit(code, args...)
}

func (w world) expectRefusal(code board.Code, args ...string) string {
	w.T.Helper()
	return w.ExpectRefusal(code, args...)
}

func (w world) action(it api.Item, id board.ActionID) api.Action {
	w.T.Helper()
	i := slices.IndexFunc(it.Actions, func(a api.Action) bool { return a.ID == id })
	if i < 0 {
		w.T.Fatalf("%s has no Action %s", it.ID, id)
	}
	return it.Actions[i]
}

// events lists an item's events of one kind.
func (w world) events(item string, kind board.Kind) []board.Event {
	w.T.Helper()
	return slices.DeleteFunc(w.Events(item), func(e board.Event) bool { return e.Kind != kind })
}

// Short names for what most tests use of the rig.
var (
	encode, success                        = rig.Encode, rig.Success
	implements, reviews, reports, blocking = rig.Implements, rig.Reviews, rig.Reports, rig.Blocking
	when, once, held                       = rig.When, rig.Once, rig.Held
	exists                                 = rig.Exists
)

const never = rig.Never

// The turns of the stand-in's script.

func givesUp(why string) script.Turn {
	return script.Turn{Role: board.RoleImplement, Report: encode(board.Report{Outcome: board.OutcomeFailure, Summary: why})}
}

func plans(actions ...board.Proposal) script.Turn {
	return script.Turn{Role: board.RolePlan, Report: encode(board.Report{Summary: "Split it up.", Actions: actions})}
}

func part(id board.ActionID, after ...board.ActionID) board.Proposal {
	return board.Proposal{ID: id, Kind: board.ActionImplement, Objective: "Write the " + string(id) + " part.", DependsOn: after}
}

func decides(reply string, decision board.Decision) script.Turn {
	return script.Turn{Role: board.RoleLead, Report: encode(board.Report{Reply: reply, Decision: decision})}
}

func guides(action board.ActionID, instruction string) script.Turn {
	return decides("I have passed that on.", board.Decision{Kind: board.DecideGuide, Guidance: []board.Guidance{{Action: action, Instruction: instruction}}})
}

func replans(actions ...board.Proposal) script.Turn {
	return decides("Here is a new plan.", board.Decision{Kind: board.DecideReplan, Reason: "The scope changed.", Actions: actions})
}

func answers(reply string) script.Turn {
	return decides(reply, board.Decision{Kind: board.DecideAnswer})
}

// as is a turn for the brief of one Action.
func as(action string, turn script.Turn) script.Turn { return when("Your part: "+action+"\n", turn) }
