package work

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"muster/board"
	"muster/internal/testing/rig"
	"muster/internal/testing/rig/script"
)

// asAgent runs muster from inside an agent's session, and returns what it printed and its exit code.
func (w world) asAgent(args string) string {
	w.T.Helper()
	w.Script(script.Turn{Run: "muster --json " + args + " >" + w.Scratch("said") + " 2>&1; echo exit $? >>" + w.Scratch("said")})
	w.Idle(rig.Generic, "try it")
	return w.ReadRoot("said")
}

func TestAnAgentCannotRenameAViewThatIsDone(t *testing.T) {
	w := outsideGit(t, rig.Generic)
	view := w.Idle(rig.Generic, "--name", "finished")
	w.expectIn("before the verdict", w.asAgent("rename "+view+" mine"), "exit 0")
	w.Must("done", view)
	w.expectIn("after it", w.asAgent("rename "+view+" other"), string(board.ManualFence))
	expect(w, "name", w.View(view).Name, "mine")
}

func TestAnAgentCannotEditTheChecksOfADraft(t *testing.T) {
	w := inRepository(t, rig.Generic)
	item := w.Must("work", "add", "Limits", "--check", "make test")
	w.expectIn("the answer", w.asAgent("work edit "+item+" --check true"), string(board.Forbidden))
	expect(w, "checks", w.Item(item).Checks, []string{"make test"})
}

func TestAnAgentCannotStopEverySession(t *testing.T) {
	w := outsideGit(t, rig.Generic)
	other, coordinator := w.Idle(rig.Generic), w.Status().CoordinatorPID
	w.expectIn("the answer", w.asAgent("shutdown --sessions"), string(board.Forbidden))
	expect(w, "the other session", w.View(other).State, board.StateIdle)
	expect(w, "the coordinator", w.Status().CoordinatorPID, coordinator)
}

func TestTheBoardApprovesOnlyWhatItShowed(t *testing.T) {
	w := inRepository(t, rig.Generic)
	w.Commit(".muster.toml", `setup = ["true"]`+"\n") // so that the board asks, which holds the approval
	w.Script(implements("touch code"), rig.Reviews())
	item := w.Must("work", "add", "Limits", "--workflow", "oneshot", "--check", "false")
	b := w.Terminal(140, 40)
	b.AwaitText("Limits", "false")
	b.Type("a")
	b.AwaitText("Accept these commands?")
	w.Must("work", "edit", item, "--check", "test -f code")
	b.Type("y")
	b.AwaitText(string(board.VersionConflict), "test -f code")
	expect(w, "phase", w.Item(item).Phase, board.PhaseUnapproved)
}

func TestWorkGoesOnWhereARepositoryHasMoved(t *testing.T) {
	w := inRepository(t, rig.Generic)
	w.Script(implements("echo $MUSTER_VIEW >$MUSTER_VIEW"), rig.Reviews())
	ready := w.AddOneshot("Ready", "--check", "true")
	w.AwaitPhase(ready, board.PhaseAccepted)
	draft := w.Must("work", "add", "Draft", "--workflow", "oneshot", "--check", "true")
	old, moved := w.Dir, filepath.Join(w.Mkdir("elsewhere"), "new name")
	w.Check(os.Rename(old, moved))
	w.Dir = moved

	way := "muster relocate " + old
	w.expectIn("the merge", w.expectExit(3, "work", "merge", ready), "has been moved", way)
	if result := w.Run("work", "approve", draft); result.Code == 0 {
		w.expectIn("the reason", w.AwaitPhase(draft, board.PhaseEscalated).Reason, way)
	} else {
		w.expectIn("the refusal", result.Stderr, way)
	}

	w.expectIn("a wrong way round", w.expectRefusal(board.Invalid, "relocate", moved, w.Root), "still there")
	w.Must("relocate", old, moved)
	w.Must("work", "merge", ready)
	w.Must("work", "approve", draft)
	w.AwaitPhase(draft, board.PhaseAccepted)
	w.Must("work", "merge", draft)
	expect(w, "merged files", len(strings.Fields(w.Git("ls-files", "v*"))), 2)
}
