package faults

import (
	"database/sql"
	"os"
	"strconv"
	"strings"
	"testing"

	_ "github.com/mattn/go-sqlite3"

	"muster/board"
	"muster/internal/crash"
	"muster/internal/testing/rig"
	"muster/internal/testing/rig/script"
)

// panicAt makes the coordinator panic at a point until mend is called.
func panicAt(r *rig.Rig, point crash.Point) (mend func()) {
	r.Arm(point)
	return func() { r.Check(os.Remove(point.Trigger(r.Home.Dir))) }
}

// reject has the database refuse some rows, as a constraint would.
func reject(r *rig.Rig, which string) {
	db, err := sql.Open("sqlite3", r.Home.Database())
	r.Check(err)
	defer db.Close()
	_, err = db.Exec("CREATE TRIGGER poison BEFORE " + which + " BEGIN SELECT raise(ABORT, 'poisoned'); END")
	r.Check(err)
}

func awaitLogged(r *rig.Rig, text string) {
	r.T.Helper()
	r.Await(text+" in the log", func() bool { return strings.Contains(string(contents(r, r.Home.Log())), text) })
}

func TestFaultFailsOneCommandAmongMany(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		prepare func(*rig.Rig)
		says    string
	}{
		"panic":      {func(r *rig.Rig) { panicAt(r, crash.InRule("rename")) }, "panic"},
		"constraint": {func(r *rig.Rig) { reject(r, "INSERT ON views WHEN NEW.name = 'poison'") }, "poisoned"},
	} {
		t.Run(name, func(t *testing.T) {
			r := parallelRig(t)
			view := r.Must("new", "--name", "sound", "--", "true")
			r.AwaitState(view, board.StateStopped)
			coordinator := r.Status().CoordinatorPID
			c.prepare(r)

			const pairs = 8
			var good, bad []*rig.Job
			for i := range pairs {
				good = append(good, r.Start(r.Command("send", view, "number "+strconv.Itoa(i))))
				bad = append(bad, r.Start(r.Command("rename", view, "poison")))
			}
			for i := range pairs {
				expect(t, "a sound command's exit code", good[i].Wait().Code, 0)
				expectError(t, bad[i].Wait(), failed, "a fault in muster", c.says)
			}
			expect(t, "name", r.View(view).Name, "sound")
			expect(t, "coordinator", r.Status().CoordinatorPID, coordinator)
			r.Must("shutdown")
			expect(t, "stored name", r.View(view).Name, "sound")
			expect(t, "stored messages", len(r.Queue(view)), pairs)
		})
	}
}

func TestPanicInARequestIsItsAnswer(t *testing.T) {
	r := parallelRig(t)
	coordinator := r.Status().CoordinatorPID
	mend := panicAt(r, crash.InRequest)
	expectError(t, r.Run("ls"), failed, "a fault in muster", "panic")
	mend()
	expect(t, "coordinator", r.Status().CoordinatorPID, coordinator)
}

func TestPanicInAJobFailsThatJob(t *testing.T) {
	r := parallelRig(t)
	r.InitRepository()
	coordinator := r.Status().CoordinatorPID
	mend := panicAt(r, crash.InJob)
	expectIn(t, "the error", r.ExpectExit(failed, "new", "--worktree", "--agent", rig.Claude), "a fault in muster")
	mend()
	converse(r, r.Idle(rig.Claude, "--worktree"), "hello")
	expect(t, "coordinator", r.Status().CoordinatorPID, coordinator)
}

func TestResultThatCannotBeStoredFailsItsJob(t *testing.T) {
	r := parallelRig(t)
	r.InitRepository()
	r.Status()
	reject(r, "INSERT ON views WHEN NEW.prepared")
	expectIn(t, "the error", r.ExpectExit(failed, "new", "--worktree", "--agent", rig.Claude), "poisoned")
}

func TestStepsThatEndASessionAreTriedAgainAfterAPanic(t *testing.T) {
	t.Parallel()
	for _, point := range []crash.Point{crash.InSweep, crash.InRule("host_gone"), crash.InRule("swept")} {
		t.Run(string(point), func(t *testing.T) {
			r := parallelRig(t)
			view, other := r.Idle(rig.Claude), r.Idle(rig.Claude)
			coordinator := r.Status().CoordinatorPID
			mend := panicAt(r, point)
			stop := r.Start(r.Command("stop", view))
			awaitLogged(r, string(point))
			converse(r, other, "meanwhile")
			mend()
			expect(t, "stop's exit code", stop.Wait().Code, 0)
			expect(t, "coordinator", r.Status().CoordinatorPID, coordinator)
		})
	}
}

func TestRecordThatCannotBeStoredDoesNotHoldUpItsSession(t *testing.T) {
	r := parallelRig(t)
	r.Script(script.Turn{Match: "first", Reply: "poison"})
	view := r.Idle(rig.Claude)
	reject(r, "INSERT ON views WHEN NEW.reply = 'poison'")
	r.Must("send", view, "first")
	r.Must("send", view, "second")
	drains(r, view, "first", "second")
	awaitLogged(r, "only the outline")
}

func TestSessionThatCannotBeRecordedAtAllCanBeStopped(t *testing.T) {
	r := parallelRig(t)
	view := r.Idle(rig.Claude)
	reject(r, "UPDATE ON views WHEN OLD.offers > 0 AND NEW.cursor > OLD.cursor")
	message := r.Must("send", view, "typed, but never recorded")
	r.AwaitPrompts(view, "typed, but never recorded")
	r.Must("stop", view)
	if stage := r.Message(view, message).Stage; stage != board.Unknown && stage != board.Confirmed {
		t.Errorf("the message is %s, so it would be typed again", stage)
	}
}
