package faults

import (
	"bytes"
	"encoding/binary"
	"os"
	"path/filepath"
	"testing"

	"muster/board"
	"muster/internal/home"
	"muster/internal/testing/rig"
	"muster/internal/testing/rig/script"
)

// A power cut can leave any of these after the last record that reached the disk.
var tears = map[string]string{
	"half a line": `1c291ca3 {"seq":99,"kind":"exi`,
	"zeros":       string(make([]byte, 4096)),
	"a wrong sum": `00000000 {"seq":99,"kind":"exited"}` + "\n",
}

func TestTornJournalIsReadUpToTheTear(t *testing.T) {
	t.Parallel()
	for name, tear := range tears {
		t.Run(name, func(t *testing.T) {
			r := parallelRig(t)
			r.Script(script.Turn{Match: "first", Hold: "go"})
			view := r.Idle(rig.Claude)
			r.Must("send", view, "first", "--wait", "confirmed")
			r.Must("send", view, "second")
			session := r.Home.Session(r.View(view).SessionID())

			// Only the journal knows that the turn ended. Without it, the agent
			// would be told to continue.
			r.Must("shutdown")
			r.Release("go")
			r.Await("the turn's end in the journal", func() bool {
				records := journalOf(r, session)
				return records[len(records)-1].Status.Input == board.InputOpen
			})
			r.Reboot()
			r.Check(os.WriteFile(session.Journal(), append(contents(r, session.Journal()), tear...), home.FileMode))

			r.Status()
			drains(r, view, "first", "second")
		})
	}
}

// userVersion is where a database's header has its format.
const userVersion = 60

func formatOf(database []byte) uint32 { return binary.BigEndian.Uint32(database[userVersion:]) }

func fromANewerMuster(database []byte) []byte {
	binary.BigEndian.PutUint32(database[userVersion:], 1000)
	return database
}

func TestBadDatabaseIsRefusedAndLeftAloneWhileSessionsGoOn(t *testing.T) {
	t.Parallel()
	const page = 4096
	for name, c := range map[string]struct {
		spoil func([]byte) []byte
		says  string
	}{
		"newer":       {fromANewerMuster, "from a newer muster"},
		"cut short":   {func(b []byte) []byte { return b[:len(b)/2] }, "damaged"},
		"no header":   {func(b []byte) []byte { clear(b[:page]); return b }, "damaged"},
		"a lost page": {func(b []byte) []byte { clear(b[page : 2*page]); return b }, "damaged"},
	} {
		t.Run(name, func(t *testing.T) {
			r := parallelRig(t)
			view := r.Idle(rig.Claude)
			converse(r, view, "before")
			agent := r.View(view).AgentPID
			r.Must("shutdown")
			sound := contents(r, r.Home.Database())
			spoilt := c.spoil(bytes.Clone(sound))
			r.Check(os.WriteFile(r.Home.Database(), spoilt, home.FileMode))

			expectError(t, r.Run("send", view, "refused"), failed, r.Home.Database(), c.says)
			expect(t, "left alone", bytes.Equal(contents(r, r.Home.Database()), spoilt), true)

			r.Check(os.WriteFile(r.Home.Database(), sound, home.FileMode))
			r.Must("send", view, "after")
			drains(r, view, "before", "after")
			expect(t, "agent", r.View(view).AgentPID, agent)
		})
	}
}

func TestDatabaseThatIsOlderThanTheHomesFilesIsRefused(t *testing.T) {
	r := parallelRig(t)
	r.InitRepository()
	saved := func() []byte { r.Must("shutdown"); return contents(r, r.Home.Database()) }
	replace := func(database []byte) { r.Check(os.WriteFile(r.Home.Database(), database, home.FileMode)) }
	view := r.Idle(rig.Claude)
	first := saved()
	r.Must("stop", view)
	converse(r, view, "in its second session")
	second := saved()
	r.Must("stop", r.Idle(rig.Claude, "--worktree"))
	r.Check(os.RemoveAll(filepath.Join(r.Home.Sessions(), "v2.1")))
	latest := saved()

	r.Check(os.Remove(r.Home.Database()))
	expectError(t, r.Run("new", "--", "cat"), failed, "knows nothing of", "v1.2")
	replace(first)
	expectError(t, r.Run("ls"), failed, "knows nothing of", "v1.2")
	replace(second)
	expectError(t, r.Run("ls"), failed, "knows nothing of", filepath.Join(r.Home.Worktrees(), "v2"))
	expectIn(t, "doctor", r.Run("doctor").Stdout, "knows nothing of")

	replace(latest)
	converse(r, view, "all is as it was")
}

func TestDoctorsWayOutOfADamagedDatabaseWorks(t *testing.T) {
	r := parallelRig(t)
	old := r.View(r.Must("new", "--", "cat"))
	r.Must("shutdown")
	r.Check(os.WriteFile(r.Home.Database(), []byte("no database at all"), home.FileMode))
	expectError(t, r.Run("ls"), failed, "muster doctor")
	expectIn(t, "the remedy", r.Run("doctor").Stdout, "run muster shutdown, delete "+r.Home.Sessions(), "move all of "+r.Home.Dir+" away")

	r.Must("shutdown")
	r.Await("the sessions to go", func() bool { return os.RemoveAll(r.Home.Sessions()) == nil }) // a host may be saving its screen
	r.Check(os.Rename(r.Home.Dir, r.Home.Dir+".damaged"))
	r.AwaitExit(old.HostPID, old.AgentPID)
	// The rig's own muster was in the home.
	fresh := runs(r, r.NewerBinary())("new", "--", "echo", "a fresh start")
	r.AwaitScreen(fresh, "a fresh start")
}

func TestCommandsWorkFromADeletedDirectory(t *testing.T) {
	r := parallelRig(t)
	fromNowhere := func(args ...string) rig.Result {
		cmd := r.Program("sh", append([]string{"-c", `mkdir gone && cd gone && rmdir ../gone && exec muster "$@"`, "sh"}, args...)...)
		return r.Start(cmd).Wait()
	}
	expectError(t, fromNowhere("new", "--agent", rig.Claude), refused, "working directory is gone")
	expect(t, "new with a directory", fromNowhere("new", "--agent", rig.Claude, "--dir", r.Dir, "one").Code, 0)
	expect(t, "send", fromNowhere("send", "v1", "two").Code, 0)
	drains(r, "v1", "one", "two")
}

func TestViewWhoseDirectoryIsDeletedKeepsItsMessages(t *testing.T) {
	r := parallelRig(t)
	dir := r.Mkdir("elsewhere")
	view := r.Idle(rig.Claude, "--dir", dir)
	converse(r, view, "before")
	r.Must("stop", view)
	r.Check(os.Remove(dir))

	r.Must("send", view, "kept")
	summary := r.AwaitState(view, board.StateFailed).Summary
	expectIn(t, "the row", summary, "directory")
	expectIn(t, "the row", summary, dir)

	r.Mkdir("elsewhere")
	r.Must("queue", "release", view)
	drains(r, view, "before", "kept")
}
