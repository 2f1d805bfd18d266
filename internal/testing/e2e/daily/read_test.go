package daily

import (
	"path/filepath"
	"testing"

	"muster/board"
	"muster/internal/home"
	"muster/internal/testing/rig"
	"muster/internal/testing/rig/script"
)

func TestDiffHasOnlyWhatIsNewAfterAFollowUpAndAnUpdate(t *testing.T) {
	w := inRepository(t)
	w.Commit("list", "1\n2\n3\n4\n5\n")
	w.Script(script.Turn{Match: "first", Run: "echo first >> list; echo read > other"}, script.Turn{Match: "second", Run: "echo second >> list"})
	view := w.Idle(rig.Claude, "--worktree")
	w.turn(view, "first")
	expect(w, "with nothing marked", w.Must("diff", view, "--new", "--mark"), w.Must("diff", view))

	w.Commit("list", "theirs\n1\n2\n3\n4\n5\n")
	w.Must("update", view)
	expect(w, "after the update", w.Must("diff", view, "--new", "--json"), `{"diff":""}`)
	w.turn(view, "second")
	mark := w.Command("diff", view, "--mark")
	mark.Env = append(mark.Env, home.EnvView+"="+view)
	w.expectIn(w.Start(mark).Wait().Stderr, "only the person can mark changes as read")
	fresh := w.Must("diff", view, "--new")
	w.expectIn(fresh, "\n first\n+second")
	rig.ExpectNotIn(t, "what is new", fresh, "+theirs", "other")

	w.Must("merge", view)
	expect(w, "after the merge", w.Must("diff", view, "--new"), "")
	w.Must("archive", view)
	w.Must("prune", "--older-than", "0s", "--yes")
	expect(w, "its marks are kept", rig.Exists(filepath.Join(w.Home.Read(), view)), false)
}

func TestWorkDiffHasOnlyWhatIsNewAfterARevision(t *testing.T) {
	w := inRepository(t)
	item := w.readyItem("Limit")
	w.expectIn(w.Must("work", "diff", item, "--mark"), "+more")
	w.Script(rig.Implements("echo revised >> limit.txt"))
	w.Must("comment", item, "limit.txt:1", "More still")
	w.Must("work", "wait", item, "--phase", string(board.PhaseAccepted))
	w.expectIn(w.Must("work", "diff", item, "--new"), "\n more\n+revised")
}
