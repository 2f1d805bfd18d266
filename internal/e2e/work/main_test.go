package work

import (
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"muster/board"
	"muster/coordinator/api"
	"muster/internal/rig"
	"muster/internal/rig/script"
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

// start adds an approved item, and returns its id.
func (w world) start(title string, flags ...string) string {
	w.T.Helper()
	return w.Must(append([]string{"work", "add", title, "--approve"}, flags...)...)
}

// quick adds an approved item that needs no review.
func (w world) quick(title string, flags ...string) string {
	w.T.Helper()
	return w.start(title, append(flags, "--risk", "low", "--workflow", "oneshot")...)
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
	if strings.Contains(got, part) {
		w.T.Fatalf("%s: want no %q in:\n%.4000s", what, part, got)
	}
}

func (w world) expectExit(code int, args ...string) string {
	w.T.Helper()
	return w.ExpectExit(code, args...)
}

func (w world) expectRefusal(code board.Code, args ...string) string {
	w.T.Helper()
	return w.ExpectRefusal(code, args...)
}

// expectRuns compares all Runs, each as its label and status.
func (w world) expectRuns(it api.Item, want ...string) {
	w.T.Helper()
	var got []string
	for _, r := range it.Runs {
		got = append(got, cmp.Or(string(r.Action), string(r.Role))+" "+string(r.Status))
	}
	expect(w, "Runs", got, want)
}

func (w world) action(it api.Item, id board.ActionID) api.Action {
	w.T.Helper()
	i := slices.IndexFunc(it.Actions, func(a api.Action) bool { return a.ID == id })
	if i < 0 {
		w.T.Fatalf("%s has no Action %s", it.ID, id)
	}
	return it.Actions[i]
}

func (w world) brief(run api.Run) string {
	w.T.Helper()
	return w.Must("work", "brief", run.ID.String())
}

// events lists an item's events of one kind.
func (w world) events(item string, kind board.Kind) []board.Event {
	w.T.Helper()
	return slices.DeleteFunc(w.Events(item), func(e board.Event) bool { return e.Kind != kind })
}

// scratch returns a path outside the repository, through which tests and commands signal.
func (w world) scratch(name string) string { return filepath.Join(w.Root, name) }

func (w world) scratchText(name string) string { return w.ReadRoot(name) }

// pausing is a shell command that notes its pid under a name, and waits for [world.let].
func (w world) pausing(name string) string {
	return fmt.Sprintf("echo $$ >>%[1]s; until [ -e %[1]s.go ]; do sleep 0.05; done", w.scratch(name))
}

// awaitPausing returns the pid of the nth command to pause under a name.
func (w world) awaitPausing(name string, n int) int {
	w.T.Helper()
	w.Await(name+" to pause", func() bool { return strings.Count(w.scratchText(name), "\n") >= n })
	pid, err := strconv.Atoi(strings.Fields(w.scratchText(name))[n-1])
	w.Check(err)
	return pid
}

func (w world) let(name string) {
	w.T.Helper()
	w.Check(os.WriteFile(w.scratch(name+".go"), nil, 0o600))
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// The turns of the stand-in's script.

func encode(report board.Report) string {
	data, _ := json.Marshal(report) // plain data cannot fail
	return string(data)
}

var success = encode(board.Report{Outcome: board.OutcomeSuccess, Summary: "All tests pass."})

func implements(command string) script.Turn {
	return script.Turn{Role: board.RoleImplement, Run: command, Report: success}
}

func givesUp(why string) script.Turn {
	return script.Turn{Role: board.RoleImplement, Report: encode(board.Report{Outcome: board.OutcomeFailure, Summary: why})}
}

func reviews(findings ...board.Finding) script.Turn {
	first := []board.Assessment{{Criterion: "1", Result: board.Met, Evidence: "I saw it."}}
	return script.Turn{Role: board.RoleReview, Report: encode(board.Report{Summary: "I read it.", Findings: append([]board.Finding{}, findings...), Assessments: first})}
}

func blocking(note string) board.Finding { return board.Finding{Severity: board.Blocking, Note: note} }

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

func when(match string, turn script.Turn) script.Turn {
	turn.Match = match
	return turn
}

// as is a turn for the brief of one Action.
func as(action string, turn script.Turn) script.Turn { return when("Your part: "+action+"\n", turn) }

func once(turn script.Turn) script.Turn {
	turn.Once = true
	return turn
}

func held(gate script.Gate, turn script.Turn) script.Turn {
	turn.Hold = gate
	return turn
}

// never is a gate that no test opens.
const never script.Gate = "never"
