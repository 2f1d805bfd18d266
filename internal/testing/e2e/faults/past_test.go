package faults

import (
	"bytes"
	"os"
	"strings"
	"testing"

	"muster/board"
	"muster/internal/home"
	"muster/internal/testing/rig"
)

// archiveOne leaves an archived view called "old", with a message that arrived and one that is paused.
func archiveOne(r *rig.Rig, muster func(...string) string) {
	muster("new", "--name", "old", "--", "cat")
	muster("send", "old", "it arrived", "--id", "once", "--wait", "applied")
	muster("stop", "old")
	muster("send", "old", "it never did")
	muster("archive", "old")
	muster("work", "archive", muster("work", "add", "Shelved"))
	muster("new", "--name", "current", "--", "cat")
}

// browseArchive looks at what [archiveOne] has left, and brings it back.
func browseArchive(r *rig.Rig, open *rig.Terminal) {
	open.AwaitText("current")
	open.Press("A")
	open.AwaitText("old", "Shelved")
	r.Must("rename", "old", "older")
	open.AwaitText("older")
	open.Press("x")
	r.Await("the selected row to be back", func() bool { return !r.View("older").Archived || !r.Item("w1").Archived })
	r.Must("unarchive", "older")
	r.Must("work", "unarchive", "w1")
	open.AwaitText("2 idle · 1 done")
	open.Press("A")
	open.AwaitText("current", "older", "Shelved")
}

func TestThePastIsReadOnDemandAfterAStart(t *testing.T) {
	r := parallelRig(t)
	archiveOne(r, r.Must)
	r.Must("shutdown")

	expect(t, "its messages", textsOf(r, "old"), []string{"it arrived", "it never did"})
	expectIn(t, "its screen", r.Must("peek", "old"), "it arrived")
	expectIn(t, "its events", r.Must("events", "old"), "archive")
	expectIn(t, "the views", r.Must("ls", "--all"), "old")
	expectIn(t, "the items", r.Must("work", "ls", "--all"), "Shelved")
	expectIn(t, "a finished message", r.Run("queue", "drop", "m1").Stderr, "already applied")
	again := r.Run("send", "old", "another text", "--id", "once")
	expectIn(t, "a repeated key", again.Stdout+again.Stderr, "m1\n", "was not sent")
	for begun, want := range map[string]string{"": "old\t", "o": "old\t", "v": "v1\told", "v1": "v1\told", "v2": ":", "c": ":"} {
		if offered := r.Must("__complete", "unarchive", begun); !strings.HasPrefix(offered, want) || strings.Contains(offered, "current") {
			t.Errorf("for %q, unarchive is offered %q", begun, offered)
		}
	}
	browseArchive(r, r.Terminal(160, 30))
}

func TestABoardThatNeverReadTheArchiveIsGivenWhatComesBack(t *testing.T) {
	r := parallelRig(t)
	archiveOne(r, r.Must)
	open := r.Terminal(160, 30)
	open.AwaitText("current")
	r.Must("work", "add", "Follows", "--after", "w1", "--approve")
	open.AwaitText("comes after w1, which was cancelled")
	r.Must("unarchive", "old")
	open.Type("/old\r")
	open.AwaitGone("current")
	open.AwaitText("‖1")
}

func TestEarlierReleasesBoardKeepsItsArchive(t *testing.T) {
	r := parallelRig(t)
	binary := r.EarlierBinary(earlier)
	old := runs(r, binary)
	old("new", "--name", "first", "--", "true")
	old("archive", "first")
	archiveOne(r, old)
	open := r.TerminalFor(r.Program(binary), 160, 30)
	open.AwaitText("current")

	// The times of archiving are worked out from the events.
	expectIn(t, "prune", r.Must("prune", "--older-than", "1h"), "nothing to prune")
	expectIn(t, "prune", r.Must("prune", "--older-than", "0s"), "2 views and 1 item")
	r.Must("rename", "first", "seen-since")
	open.Press("A")
	open.AwaitText("seen-since")
	r.Must("unarchive", "old")
	r.Must("work", "unarchive", "w1")
	r.Must("prune", "--older-than", "0s", "--yes")
	open.AwaitText("Nothing is archived")
	open.Press("A")

	r.Must("archive", "old")
	r.Must("work", "archive", "w1")
	r.Must("shutdown")
	r.Status()
	open.AwaitGone("Offline")
	browseArchive(r, open)
	expectIn(t, "the earlier client's queue", old("queue", "older", "--all"), "it arrived")
}

func TestAnArchivedViewsLaterSessionIsAStray(t *testing.T) {
	r := parallelRig(t)
	archiveOne(r, r.Must)
	r.Must("shutdown", "--sessions")
	before := contents(r, r.Home.Database())
	r.Must("unarchive", "old")
	r.Must("resume", "old")
	r.Must("archive", "old")
	r.Must("shutdown")
	r.Must("ls")
	r.Must("shutdown")
	r.Check(os.WriteFile(r.Home.Database(), before, home.FileMode))
	expectError(t, r.Run("ls"), failed, "knows nothing of", "v1.2")
}

func TestDamageInALargePastIsRefusedWhereItIsMet(t *testing.T) {
	const page = 4096
	r := parallelRig(t)
	r.Must("stop", r.Must("new", "--name", "old", "--", "cat"))
	for range 2 {
		r.Must("queue", "drop", strings.TrimSpace(r.Pipe(strings.Repeat("#", board.MaxMessageBytes), "send", "old", "-").Stdout))
	}
	r.Must("archive", "old")
	r.Must("shutdown")
	spoilt := contents(r, r.Home.Database())
	at := len(spoilt) / 2 / page * page
	expect(t, "a page of the texts", spoilt[at+page/2], '#')
	clear(spoilt[at : at+page])
	r.Check(os.WriteFile(r.Home.Database(), spoilt, home.FileMode))

	r.Must("ls")
	expectIn(t, "doctor", r.Run("doctor").Stdout, "is damaged")
	expectError(t, r.Run("queue", "old", "--all"), failed, r.Home.Database(), "is damaged")
	expectError(t, r.Run("unarchive", "old"), failed, "is damaged")
	r.Must("shutdown")
	expect(t, "left alone", bytes.Equal(contents(r, r.Home.Database()), spoilt), true)
}
