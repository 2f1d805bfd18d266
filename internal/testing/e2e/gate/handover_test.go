package gate

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"muster/board"
	"muster/coordinator/api"
	"muster/internal/testing/rig"
	"muster/internal/testing/rig/script"
)

// condition is all that git says of a checkout.
func (w world) condition(dir string) string {
	w.T.Helper()
	return w.try(dir, "git rev-parse HEAD; git status --short; git diff; git diff --cached").Stdout
}

func TestAnItemTakesOverAViewsOutcomeAndChanges(t *testing.T) {
	w := inRepository(t)
	w.commitRepoConfig(repoConfig{setup: []string{"touch made"}}, "*.log")
	view := w.worked("echo 1 >committed; git add committed; git commit -qm Mine; echo 1 >staged; git add staged; echo 2 >>staged; echo 1 >new; touch x.log; rm README")
	before := w.condition(view.Dir)
	w.commit("touch moved")
	item := w.Must("work", "add", "--from", view.Name)
	expect(w, "the view's files", w.condition(view.Dir), before)
	expect(w, "title and view", []string{w.Item(item).Title, w.Item(item).From.String()}, []string{"work", "v1"})

	w.shell(view.Dir, "echo later >new")
	w.Git("gc", "--quiet", "--prune=now")
	w.writes("cat new staged >finished")
	w.Must("work", "approve", "--accept", item)
	it := w.AwaitPhase(item, board.PhaseAccepted)
	w.expectIn("the writer's brief", w.Brief(it.Runs[0]), "already in the files", "- work", "Wrote it.")
	w.expectIn("the review's brief", w.Brief(it.Runs[1]), "b/committed", "b/new")
	w.Must("work", "merge", item)
	expect(w, "what landed", w.Git("diff", "--name-status", "main~", "main"), "D\tREADME\nA\tcommitted\nA\tfinished\nA\tnew\nA\tstaged")
	expect(w, "finished", w.Read("finished"), "1\n1\n2\n")
	expect(w, "muster's refs", w.Git("for-each-ref", "refs/muster"), "")
	expect(w, "the view's later work", read(view.Dir, "new"), "later\n")
}

func TestAnItemFromAViewInThePersonsCheckout(t *testing.T) {
	w := inRepository(t)
	w.shell(w.Dir, "git switch -qc topic; touch topic; git add topic; git commit -qm Topic; git clone -q . "+w.Scratch("other"))
	w.Script(script.Turn{Run: "echo 1 >new", Hold: "finish", Reply: "Begun."})
	view := w.Must("new", "--agent", rig.Generic, "begin")
	w.AwaitLog(view, script.Held, 1)
	w.expectIn("during a turn", w.Run("work", "add", "X", "--from", view).Stderr, "in the middle of a turn")
	w.Release("finish")
	w.AwaitState(view, board.StateIdle)
	w.expectIn("elsewhere", w.Run("work", "add", "X", "--from", view, "--dir", w.Scratch("other")).Stderr, "cannot go to")
	w.expectIn("on no item", w.Run("work", "add", "X", "--from", view, "--on", "w9").Stderr, "w9")
	w.Must("work", "archive", w.Must("work", "add", "Unwanted", "--from", view))
	expect(w, "muster's refs", w.Git("for-each-ref", "refs/muster"), "")

	w.Script(rig.Reports(board.RolePlan, `{"summary":"Two parts.","actions":[{"id":"a","kind":"implement","objective":"Part A"},{"id":"b","kind":"implement","objective":"Part B"}]}`),
		rig.When("Your part: a", rig.Implements("cp new a")), rig.When("Your part: b", rig.Implements("cp new b")), rig.Reviews())
	it := w.AwaitPhase(w.AddItem("Finish", "--from", view, "--base", "main", "--workflow", "planned"), board.PhaseAccepted)
	w.expectIn("the planner's brief", w.Brief(it.Runs[0]), "b/new")
	expect(w, "its files", w.filesOf(it.ID.String()), []string{"README", "a", "b", "new"})
	expect(w, "the checkout", w.Git("status", "--short"), "?? new")
}

func TestAnItemGainsAnAttachment(t *testing.T) {
	w := inRepository(t)
	w.Write("notes.txt", "first\n")
	w.Script(rig.Once(rig.Held(rig.Never, rig.Implements("touch begun"))), rig.Implements("cat .muster/attachments/* >read"), rig.Reviews())
	item := w.AddItem("Read", "--attach", "notes.txt")
	w.AwaitHeld(item, "implement", 1)
	w.expectIn("a missing file", w.Run("work", "edit", item, "--attach", "nothing").Stderr, "does not exist")
	w.expectIn("too many", w.Run(strings.Fields("work edit w1"+strings.Repeat(" --attach notes.txt", board.MaxAttachments))...).Stderr, "at most")
	w.Write("notes.txt", "second\n")
	expect(w, "attachments", len(rig.JSON[api.Item](w.Rig, "work", "edit", item, "--attach", "notes.txt")[0].Attachments), 2)
	w.Check(os.Remove(filepath.Join(w.Dir, "notes.txt")))
	it := w.AwaitPhase(item, board.PhaseAccepted)
	w.ExpectRuns(it, "implement replaced", "implement succeeded", "review succeeded")
	expect(w, "its files", w.filesOf(item), []string{"README", "begun", "read"})
	w.expectIn("what it read", read(it.Worktree, "read"), "first", "second")
	w.Must("work", "archive", item)
	w.Await("the copies to go", func() bool {
		left, _ := os.ReadDir(filepath.Dir(filepath.Dir(it.Attachments[0])))
		return len(left) == 0
	})
}

func TestEveryRequirementOfALongGoalReachesTheWriterAndTheReviewer(t *testing.T) {
	t.Parallel()
	var goal strings.Builder
	for i := range 1000 {
		fmt.Fprintf(&goal, "REQ-%04d %s\n", i, strings.Repeat("x", 81))
	}
	for name, start := range map[string]func(*testing.T) world{"in git": inRepository, "outside git": outsideGit} {
		t.Run(name, func(t *testing.T) {
			w := start(t)
			count := func(who string) string {
				return fmt.Sprintf("ls $PWD/.muster/task*/task.md >%s; grep -c ^REQ- .muster/task*/task.md >>%[1]s", w.Scratch(who))
			}
			review := rig.Reviews()
			review.Run = count("review")
			w.Script(rig.Implements("touch code; "+count("implement")), review)
			it := w.AwaitPhase(w.AddItem("Long", "--goal", goal.String()), board.PhaseAccepted)
			for _, run := range it.Runs {
				found := w.noted(string(run.Role))
				expect(w, "requirements in the file", found[1], "1000")
				w.expectIn("the brief", w.Brief(run), "First read all of it, to its end, in the file "+found[0])
			}
			w.Must("work", "merge", it.ID.String())
			expect(w, "what is left", []any{w.Item("w1").Kept, rig.Exists(filepath.Join(w.Dir, ".muster"))}, []any{"", false})
		})
	}
}
