package faults

import (
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"muster/board"
	"muster/internal/testing/rig"
	"muster/internal/testing/rig/script"
)

// under runs muster after some shell commands, and returns its output.
func under(r *rig.Rig, settings string, args ...string) string {
	r.T.Helper()
	result := r.Start(r.Program("sh", append([]string{"-c", settings + `; exec muster "$@"`, "sh"}, args...)...)).Wait()
	if result.Code != 0 {
		r.T.Fatal(result)
	}
	return strings.TrimSpace(result.Stdout)
}

const (
	strictSettings = "umask 077; ulimit -Sn 200; ulimit -St 5000"
	callerSettings = "umask 022; ulimit -Sn 300; ulimit -t 7000"
	sayLimits      = `echo "$(umask) $(ulimit -Sn) $(ulimit -St) $(ulimit -Ht) [$MUSTER_LIMITS]"`
	callersLimits  = "0022 300 7000 7000 []"
)

func TestSessionHasItsCallersUmaskAndLimits(t *testing.T) {
	r := parallelRig(t)
	under(r, strictSettings, "status")
	view := under(r, callerSettings, "new", "--", "sh", "-c", sayLimits+"; exec cat")
	r.AwaitScreen(view, callersLimits)

	r.Must("stop", view)
	under(r, "umask 027; ulimit -n 400; ulimit -t 9000", "resume", view)
	r.AwaitScreen(view, "0027 400 9000 9000 []")
}

func TestAgentThatMusterResumesKeepsItsCallersLimits(t *testing.T) {
	r := parallelRig(t)
	r.Script(script.Turn{Match: "look", Run: sayLimits + " > seen"})
	under(r, strictSettings, "status")
	view := under(r, callerSettings, "new", "--agent", rig.Claude)
	r.AwaitState(view, board.StateIdle)
	converse(r, view, "hello")
	r.Must("stop", view)
	converse(r, view, "look")
	expect(t, "limits", r.Read("seen"), callersLimits+"\n")
}

func TestRunAndCheckHaveTheApproversLimits(t *testing.T) {
	r := parallelRig(t)
	r.InitRepository()
	r.Staff(rig.Claude)
	record := func(name string) string { return sayLimits + " > " + filepath.Join(r.Root, name) }
	r.Script(script.Turn{Role: board.RoleImplement, Run: record("run") + "; echo hello > greeting", Report: `{"outcome": "success", "summary": "It greets."}`})
	under(r, strictSettings, "status")
	item := under(r, callerSettings, "work", "add", "Greet", "--check", record("check"), "--risk", "low", "--workflow", "oneshot", "--approve")
	r.AwaitPhase(item, board.PhaseAccepted)
	expect(t, "the Run's limits", r.ReadRoot("run"), callersLimits+"\n")
	expect(t, "the check's limits", r.ReadRoot("check"), callersLimits+"\n")
}

func TestKeyThatIsUsedForAnotherTextWarns(t *testing.T) {
	r := parallelRig(t)
	view, other := r.Idle(rig.Claude), r.Idle(rig.Claude)
	first := r.Run("send", view, "--id", "k", "one")
	expect(t, "the same text again", r.Run("send", view, "--id", "k", "one"), rig.Result{Stdout: first.Stdout})

	second := r.Run("send", view, "--id", "k", "two")
	expect(t, "exit code and id", rig.Result{Stdout: second.Stdout, Code: second.Code}, first)
	expectIn(t, "the warning", second.Stderr, "warning", "not sent", strings.TrimSpace(first.Stdout))
	expect(t, "warnings", strings.Count(r.ExpectExit(0, "send", view, "--also", other, "--id", "k", "three", "--json"), "not sent"), 1)
	drains(r, view, "one")
	drains(r, other, "three")
}

func TestDoctorOnAFullDiskIsAFault(t *testing.T) {
	r := onSmallDisk(t)
	r.Idle(rig.Claude)
	r.Must("doctor")
	makeRoom := r.Fill(r.Home.Dir)
	result := r.Run("doctor")
	expect(t, "exit code", result.Code, failed)
	expectIn(t, "the diagnosis", result.Stdout, "disk", "no space left", "free some space")
	makeRoom()
	r.Must("doctor")
	left, err := filepath.Glob(filepath.Join(r.Home.Dir, ".doctor*"))
	r.Check(err)
	expect(t, "files left", left, nil)
}

func TestTwoBoardsKeepBothTheirDrafts(t *testing.T) {
	r := parallelRig(t)
	r.Idle(rig.Generic)
	r.Idle(rig.Generic)
	var boards [3]*rig.Terminal
	for i := range boards {
		boards[i] = r.Terminal(120, 30)
		boards[i].AwaitText("IDLE", "? help")
	}
	for i, keys := range []string{" from the first", "j for the other row", " from the third"} {
		boards[i].Type(keys)
		r.Await("the draft on disk", func() bool {
			kept, _ := os.ReadFile(filepath.Join(r.Home.Dir, "board.json"))
			return strings.Contains(string(kept), keys[2:])
		})
	}
	for _, b := range boards {
		b.Kill()
	}
	next := r.Terminal(120, 30)
	next.AwaitText("IDLE", "? help")
	next.Press("Space")
	next.AwaitText("from the first", "from the third")
	next.Press("Escape")
	next.AwaitGone("Follow-up to")
	next.Type("j ")
	next.AwaitText("for the other row")
}

func TestCoordinatorUnderLowerHardLimitsMakesWay(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("only Linux tells another process's limits")
	}
	r := parallelRig(t)
	earlier := under(r, "ulimit -n 200", "new", "--agent", rig.Claude)
	host := r.AwaitState(earlier, board.StateIdle).HostPID
	const sayFiles = `echo "files $(ulimit -Sn) $(ulimit -Hn)"; exec cat`
	r.AwaitScreen(under(r, "ulimit -n 500", "new", "--", "sh", "-c", sayFiles), "files 500 500")

	coordinator := r.Status().CoordinatorPID
	r.AwaitScreen(under(r, "ulimit -n 100", "new", "--", "sh", "-c", sayFiles), "files 100 100")
	expect(t, "coordinator", r.Status().CoordinatorPID, coordinator)
	expect(t, "the earlier session's host", converse(r, earlier, "hello").HostPID, host)
}
