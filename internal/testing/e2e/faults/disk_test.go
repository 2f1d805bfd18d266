package faults

import (
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"muster/board"
	"muster/coordinator/api"
	"muster/internal/home"
	"muster/internal/testing/rig"
	"muster/internal/testing/rig/script"
)

// onSmallDisk returns a world whose whole home can fill up.
func onSmallDisk(t *testing.T) *rig.Rig {
	r := parallelRig(t)
	settings := contents(r, r.Home.Config)
	r.MountSmallDisk(r.Home.Dir)
	r.Check(home.Write(r.Home.Config, settings))
	return r
}

func TestFullDiskRefusesNewWorkAndLosesNone(t *testing.T) {
	r := onSmallDisk(t)
	r.Script(script.Turn{Match: "first", Hold: "go"})
	view := r.Idle(rig.Claude)
	r.Must("send", view, "first", "--wait", "confirmed")
	r.Must("send", view, "acknowledged")
	coordinator := r.Status().CoordinatorPID

	makeRoom := r.Fill(r.Home.Dir)
	expectError(t, r.Run("send", view, "refused"), failed, "cannot write to the database", "disk is full")
	expectError(t, r.Run("new", "--agent", rig.Claude), failed, "no space left")
	expect(t, "messages", textsOf(r, view), []string{"first", "acknowledged"})
	r.Release("go")
	r.AwaitLog(view, script.Ended, 1)
	r.Stays(time.Second, "nothing is typed that cannot be recorded", func() bool { return len(r.Prompts(view)) == 1 })

	makeRoom()
	r.Must("send", view, "later")
	drains(r, view, "first", "acknowledged", "later")
	expect(t, "views", len(r.Views()), 1)
	expect(t, "coordinator", r.Status().CoordinatorPID, coordinator)
}

func TestCoordinatorThatDiesOnAFullDiskLosesNothing(t *testing.T) {
	r := onSmallDisk(t)
	r.Script(script.Turn{Match: "first", Hold: "go"})
	view := r.Idle(rig.Claude)
	r.Must("send", view, "first", "--wait", "confirmed")
	r.Must("send", view, "acknowledged")

	makeRoom := r.Fill(r.Home.Dir)
	expectError(t, r.Run("send", view, strings.Repeat("half written ", 5000)), failed, "disk is full")
	r.Kill(r.Status().CoordinatorPID)
	r.Release("go")
	makeRoom()
	drains(r, view, "first", "acknowledged")
	expect(t, "messages", textsOf(r, view), []string{"first", "acknowledged"})
}

func TestStartAndUpgradeOnAFullDiskSayWhy(t *testing.T) {
	r := onSmallDisk(t)
	view := r.Idle(rig.Claude)
	coordinator := r.Status().CoordinatorPID
	makeRoom := r.Fill(r.Home.Dir)
	expectError(t, r.Start(r.Program(r.NewerBinary(), "ls")).Wait(), failed, "no space left")
	expect(t, "coordinator", r.Status().CoordinatorPID, coordinator)

	makeRoom()
	r.Must("shutdown")
	makeRoom = r.Fill(r.Home.Dir)
	expectError(t, r.Run("ls"), failed, "no space left")
	makeRoom()
	converse(r, view, "hello")
}

func TestMessageThatCannotBeJournalledIsKeptAndNotTyped(t *testing.T) {
	r := parallelRig(t)
	r.MountSmallDisk(r.Home.Sessions())
	view := r.Idle(rig.Claude)
	makeRoom := r.Fill(r.Home.Sessions())

	// The journal's last block has room for a few more records.
	var sent []string
	var last api.Message
	for !last.Paused && len(sent) < 100 {
		sent = append(sent, "number "+strconv.Itoa(len(sent)))
		last = r.AwaitMessage(view, r.Must("send", view, sent[len(sent)-1]), "settled", func(m api.Message) bool {
			return m.Paused || m.Stage == board.Confirmed
		})
	}
	expectIn(t, "the reason", last.Reason, "journal cannot be written")
	expectIn(t, "the reason", last.Reason, "no space left")
	expect(t, "typed", strings.Contains(r.Received(view), last.Text), false)

	makeRoom()
	r.Must("queue", "release", view)
	drains(r, view, sent...)

	// What could not be written at the time has been made good.
	session := r.Home.Session(r.View(view).SessionID())
	records := journalOf(r, session)
	for i, record := range records {
		expect(t, "a record's number", record.Seq, int64(i+1))
	}
	accepted := slices.DeleteFunc(records, func(r board.Record) bool { return r.Kind != board.RecordAccepted })
	expect(t, "accepted", len(accepted), len(sent))
}
