package daily

import (
	"path/filepath"
	"strings"
	"testing"

	"muster/board"
	"muster/coordinator/api"
	"muster/internal/testing/rig"
	"muster/internal/testing/rig/script"
)

func TestUnreadUntilSeen(t *testing.T) {
	w := newWorld(t)
	w.Script(script.Turn{Reply: "Opened https://example.com/acme/api/pull/12."})
	view := w.Idle(rig.Claude, "fix it")
	w.expectIn(w.Must("ls"), "[unread] [#12] Opened")
	w.expectIn(w.Must("show", view), "(unread)", "reference")
	expect(w, "unread", rig.JSON[[]api.View](w.Rig, "seen", view)[0][0].Unread, false)
	w.Must("shutdown")
	expect(w, "unread after a restart", w.View(view).Unread, false)
	w.refused(board.NotFound, "seen", view, "v9")
}

func TestLsTakesTheBoardsFilter(t *testing.T) {
	w := newWorld(t)
	w.Script(script.Turn{Permission: "make"})
	w.Idle(rig.Claude, "--name", "Login", "--dir", w.Mkdir("storefront"))
	w.AwaitState(w.Must("new", "--agent", rig.Generic, "--name", "build", "go on"), board.StateNeedsInput)
	w.Must("archive", w.Idle(rig.Generic, "--name", "old-login"))
	for filter, want := range map[string]string{
		"LOGIN": "Login", "storefront claude": "Login", "make": "build", "state:needs": "build", "state:idle,needs_input": "Login build",
		"state:archived": "old-login", "login --all": "Login old-login", "login standin": "",
	} {
		var names []string
		for _, v := range rig.JSON[[]api.View](w.Rig, append([]string{"ls"}, strings.Fields(filter)...)...)[0] {
			names = append(names, v.Name)
		}
		expect(w, filter, strings.Join(names, " "), want)
	}
}

func TestSendToSeveralReachesEachOnce(t *testing.T) {
	w := newWorld(t)
	first, second := w.Idle(rig.Claude, "--name", "first"), w.Idle(rig.Generic)
	args := []string{"send", first, "rebase", "--also", second, "--also", "first", "--id", "k", "--wait", "confirmed"}
	expect(w, "ids", w.Must(args...), "m1\nm2")
	again := rig.JSON[[]api.Message](w.Rig, args...)[0]
	expect(w, "the same messages", again[0].ID.String()+again[1].ID.String(), "m1m2")

	w.refused(board.NotFound, "send", "nobody", "push", "--also", second)
	w.AwaitPrompts(second, "rebase", "push")
	w.AwaitPrompts(first, "rebase")
}

func TestShellOpensWhereTheWorkIs(t *testing.T) {
	w := inRepository(t)
	view, item := w.Idle(rig.Generic, "--worktree"), w.readyItem("Add limits")
	terminal := w.Terminal(200, 10, "shell", view)
	terminal.Type("echo \"in $(pwd -P) as [$MUSTER_VIEW]\"; exit 7\r")
	expect(w, "exit", terminal.Exit(), 7)
	terminal.AwaitText("in " + w.View(view).Dir + " as []")

	expect(w, "an item's", w.Pipe("pwd", "shell", item).Stdout, w.Item(item).Worktree+"\n")
	expect(w, "a draft's", w.Must("shell", "--json", w.Must("work", "add", "Later")), `{"dir":"`+w.Dir+`"}`)
	w.Must("archive", view)
	w.expectIn(w.refused(board.Invalid, "shell", view), filepath.Join("worktrees", view))
	w.refused(board.NotFound, "shell", "w9")
}

func TestActivityWithoutATranscriptHasTheMessages(t *testing.T) {
	w := newWorld(t)
	view := w.Idle(rig.Generic)
	expect(w, "nothing yet", w.Must("activity", view), "")
	w.turn(view, "fix #12\nsoon")
	w.expectIn(w.Must("activity", view), "> fix #12\n> soon", "references  #12")
	activity := rig.JSON[api.Activity](w.Rig, "activity", view)[0]
	expect(w, "recorded", activity.Recorded, false)
	expect(w, "the first event", activity.Events[0].Kind, "new")
	w.refused(board.NotFound, "activity", "v9")
}
