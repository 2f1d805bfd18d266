package gate

import (
	"testing"

	"muster/board"
	"muster/internal/testing/rig"
	"muster/internal/testing/rig/script"
)

// sideBySide adds an item with two Actions that run at once. The second runs a command in each of its Runs.
func (w world) sideBySide(first, later string) string {
	w.T.Helper()
	right := func(command string) script.Turn { return rig.When("Your part: right\n", rig.Implements(command)) }
	w.Script(
		rig.Reports(board.RolePlan, `{"summary": "Two parts.", "actions": [
			{"id": "left", "kind": "implement", "objective": "Left."}, {"id": "right", "kind": "implement", "objective": "Right."}]}`),
		rig.When("Your part: left\n", rig.Implements("touch left")), rig.Once(right(first)), right(later), rig.Reviews(),
	)
	return w.AddItem("Write", "--workflow", "planned", "--merge")
}

func TestAnActionsWorkInsideASubmoduleAsksThePerson(t *testing.T) {
	w := inRepository(t)
	w.addSubmodule()
	base := w.base()
	item := w.sideBySide("touch right; echo mine >lib/new.txt", "git -C lib clean -qf")
	it := w.awaitRest(item)
	w.expectIn("reason", it.Reason, "submodule lib", "action-right/lib")
	expect(w, "the base", w.base(), base)
	w.Must("work", "approve", item)
	w.AwaitPhase(item, board.PhaseDone)
	expect(w, "files", w.files(), []string{".gitmodules", "README", "left", "lib", "right"})
}

func TestAnActionsNestedRepositoryGoesBackToItsWriter(t *testing.T) {
	w := inRepository(t)
	it := w.AwaitPhase(w.sideBySide("git init -q app; touch app/code", "rm -rf app/.git"), board.PhaseDone)
	w.expectIn("the second brief", w.Brief(rig.RunsOf(it, "right")[1]), "app/.git")
	expect(w, "files", w.files(), []string{"README", "app/code", "left"})
}
