package gate

import (
	"bytes"
	"os"
	"path/filepath"
	"testing"

	"muster/board"
	"muster/coordinator/api"
	"muster/internal/testing/rig"
	"muster/internal/testing/rig/script"
)

type pruning struct {
	api.Prunable
	Deleted bool
}

// prune takes all that is archived, however recently.
func (w world) prune(flags ...string) pruning {
	w.T.Helper()
	return rig.JSON[pruning](w.Rig, append([]string{"prune", "--older-than", "0d"}, flags...)...)[0]
}

func idsOf(rows []board.OldRow) (ids []string) {
	for _, row := range rows {
		ids = append(ids, row.ID)
	}
	return ids
}

func (w world) expectGone(args ...string) {
	w.T.Helper()
	w.expectIn("the error", w.Run(append(args, "--json")...).String(), string(board.NotFound))
}

func TestPruneDeletesOnlyWhenAskedAndNoIDComesBack(t *testing.T) {
	w := inRepository(t)
	stays := w.Idle(rig.Generic)
	w.writes("touch code")
	item := w.awaitRest(w.automatic("--attach", w.Write("sketch.txt", "a sketch")))
	view := w.Idle(rig.Generic)
	message := w.Must("send", view, "a secret plan", "--wait", "confirmed")
	w.Must("archive", view)
	w.Must("work", "archive", item.ID.String())
	run, both := item.Runs[0], []string{view, item.ID.String()}

	w.expectIn("by default", w.Must("prune", "--yes"), "nothing to prune")
	w.expectIn("unconfirmed", w.Must("prune", "--older-than", "0s"), view, "nothing was deleted", "1 view and 1 item")
	expect(w, "what is listed", idsOf(w.prune().Rows), both)
	for _, age := range []string{"", "d", "-1d", "1d-1h", "30", "1w", "nand", "1e9d"} {
		expect(w, "the exit code for the age "+age, w.Run("prune", "--older-than", age, "--yes").Code, 2)
	}
	agent := w.Command("prune", "--older-than", "0d", "--yes")
	agent.Env = append(agent.Env, "MUSTER_VIEW="+stays)
	w.expectIn("an agent's try", w.Start(agent).Wait().Stderr, "only the person")
	declined := w.Terminal(100, 20, "prune", "--older-than", "0d")
	declined.AwaitText("Delete 1 view and 1 item for good?")
	declined.Type("\r")
	declined.AwaitText("nothing was deleted")
	w.expectIn("doctor", w.Run("doctor").Stdout, "3 views (2 archived), 1 item (1 archived)", "muster.db")

	confirmed := w.Terminal(100, 20, "prune", "--older-than", "0d")
	confirmed.AwaitText("for good?")
	confirmed.Type("y\r")
	expect(w, "the exit code", confirmed.Exit(), 0)

	w.expectGone("show", view)
	w.expectGone("show", run.View.String())
	w.expectGone("work", "show", item.ID.String())
	w.expectGone("work", "brief", run.ID.String())
	w.expectGone("queue", "drop", message)
	for dir, want := range map[string]int{w.Home.Sessions(): 1, w.Home.Attachments(): 0} {
		left, err := os.ReadDir(dir)
		w.Check(err)
		expect(w, "what is left in "+dir, len(left), want)
	}
	events := rig.JSON[board.Event](w.Rig, "events")
	for _, event := range events {
		w.expectNotIn("an event's subject", event.Subject, view, item.ID.String(), run.View.String())
	}
	w.expectIn("the events", w.Must("events"), "prune", view+" "+item.ID.String())
	w.Must("shutdown")
	expect(w, "the text is still in the database", bytes.Contains([]byte(read(w.Home.Database())), []byte("a secret plan")), false)

	w.writes("touch more")
	next := w.awaitRest(w.automatic())
	expect(w, "the next item, Run and view", []string{next.ID.String(), next.Runs[0].ID.String(), next.Runs[0].View.String()}, []string{"w2", "r2", "v4"})
	expect(w, "the next message follows "+message, w.Queue("v4")[0].ID.String(), "m3")
}

func TestPruneSkipsWhatWasKeptUntilThatIsGone(t *testing.T) {
	w := inRepository(t)
	v := w.worked("echo mine >work")
	id := v.ID.String()
	w.Must("archive", id)
	w.expectIn("prune", w.Must("prune", "--older-than", "0d", "--yes", "--files"), "skipped "+id, v.Dir, "nothing to prune")
	w.expectIn("doctor", w.Run("doctor").Stdout, "worktrees or branches of "+id)
	expect(w, "the work", read(v.Dir, "work"), "mine\n")

	w.Git("worktree", "remove", "--force", v.Dir)
	w.Git("branch", "-D", v.Branch)
	w.Must("archive", id)
	expect(w, "what is pruned", idsOf(w.prune("--yes").Rows), []string{id})
}

func TestFilesThatWereSetAsideGoOnlyOnRequest(t *testing.T) {
	w := inRepository(t)
	w.commit("echo notes.md >.gitignore")
	var ids []string
	for range 3 {
		ids = append(ids, w.worked("echo mine >notes.md").ID.String())
		w.Must("archive", ids[len(ids)-1])
	}
	w.Must("unarchive", ids[1], ids[2])
	expect(w, "the first is pruned", w.prune("--yes").Deleted, true)
	w.Must("shutdown")
	w.expectIn("doctor", w.Run("doctor").Stdout, "files set aside from v1, v2, v3")
	w.Must("prune", "--files", "--yes") // they are not 30 days old
	w.prune("--files")
	expect(w, "its files stay", w.setAsideHas(ids[0], "notes.md", "mine\n"), true)

	w.Must("archive", ids[1])
	expect(w, "the folders that go", len(w.prune("--files", "--yes").Files), 2)
	left, err := filepath.Glob(filepath.Join(w.Home.Kept(), "*"))
	w.Check(err)
	expect(w, "what is left", left, []string{w.setAside(ids[2])})
}

func TestAnItemThatCameAfterAPrunedOneIsUnharmed(t *testing.T) {
	w := inRepository(t)
	w.Script(rig.Implements("date +%N >>code"), script.Turn{})
	done, cancelled := w.awaitRest(w.automatic()).ID.String(), w.Must("work", "add", "Not wanted")
	over := w.Must("work", "add", "Over", "--after", done)
	w.Must("work", "cancel", over)
	w.Must("work", "archive", done, cancelled)
	w.Must("shutdown")
	waits := w.Must("work", "add", "Waits", "--after", done, "--risk", "low", "--workflow", "oneshot", "--merge")
	stuck := w.AddOneshot("Stuck", "--after", cancelled)
	w.Must("shutdown")
	open := w.Terminal(160, 30)
	open.AwaitText("Waits", "which was cancelled")
	open.Press("A")
	open.AwaitText(done+" Write", "Not wanted")

	p := w.prune("--yes")
	expect(w, "what goes", idsOf(p.Rows), []string{done})
	w.expectIn("why the other stays", p.Skipped[0].Reason, stuck+" comes after it")
	open.AwaitGone(done + " Write")
	open.AwaitText("Not wanted")

	w.Must("shutdown")
	w.expectIn("the item that is over", w.Must("work", "show", over), done)
	w.expectIn("the item that is stuck", w.Item(stuck).Reason, "which was cancelled")
	w.Must("work", "approve", waits)
	expect(w, "the item that waited", w.awaitRest(waits).Phase, board.PhaseDone)
}
