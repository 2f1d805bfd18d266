package faults

import (
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"muster/board"
	"muster/coordinator/api"
	"muster/internal/home"
	"muster/internal/testing/rig"
	"muster/internal/testing/rig/script"
)

var writeBusyHome = flag.Bool("busy-home", false, "write "+busyArchive+" again")

const (
	busyArchive = "testdata/" + earlier + ".tar.gz"
	// printoutFile is in the archive, and has what the earlier release printed last.
	printoutFile = "printout.json"
)

// settledPrintout waits until the home has nothing left to do by itself.
func settledPrintout(c client) (p printout) {
	c.r.Await("the home to settle", func() bool {
		events := len(c.print("events"))
		p = c.printAll()
		return len(c.print("events")) == events
	})
	return p
}

// moving lists the rows that are not at rest: some views, their items, and the
// items whose checks or merge a new coordinator starts again.
func moving(c client, was printout, moves func(api.View) bool) []string {
	data, err := json.Marshal(was["ls --all"][0])
	var views []api.View
	c.r.Check(errors.Join(err, json.Unmarshal(data, &views)))
	ids := []string{c.titled("verifying").ID.String(), c.titled("merging").ID.String()}
	for _, v := range views {
		if moves(v) {
			ids = append(ids, v.ID.String(), v.WorkItem)
		}
	}
	return ids
}

func sessionsOf(c client) (sessions []string) {
	for _, v := range c.views() {
		sessions = append(sessions, fmt.Sprint(v.SessionID(), v.State, v.HostPID, v.AgentPID, v.Queued))
	}
	return sessions
}

func TestEarlierReleaseIsUpgradedInTheMiddleOfItsWork(t *testing.T) {
	r := parallelRig(t)
	binary := r.EarlierBinary(earlier)
	old, now := fillBusyHome(r, binary), clientOf(r, rig.Binary())
	open := r.TerminalFor(r.Program(binary), 160, 80)
	open.AwaitText("branched", "lucky-judging")
	attached := r.TerminalFor(r.Program(binary, "attach", "idle"), 80, 24)
	attached.AwaitText("in two lines")
	was, replaced := settledPrintout(old), decoded[api.Status](old, "status")[0].CoordinatorPID
	sessions := sessionsOf(old)
	r.Script(laterTurns()...)

	r.Status()
	r.AwaitExit(replaced)
	expect(t, "the sessions", sessionsOf(now), sessions)
	working := moving(now, was, func(v api.View) bool { return v.State == board.StateWorking })
	now.expectPrints(was, working)
	old.expectPrints(was, working)

	r.Must("rename", "marked", "renamed-since")
	open.AwaitText("renamed-since")
	old.run("send", "idle", "from the earlier client", "--wait", "confirmed")
	attached.AwaitText("from the earlier client")
	finishBusyHome(r)

	r.Script(script.Turn{Permission: "make"})
	r.Must("send", "idle", "build")
	r.AwaitState("idle", board.StateNeedsInput)
	if said := r.ExpectRefusal(board.Invalid, "answer", "idle", "allow"); !strings.Contains(said, "an older muster") {
		t.Errorf("an answer to an earlier host's dialog gave %q", said)
	}

	now.add("added-since")
	open.AwaitText("added-since")
	open.Press("q")
	expect(t, "the earlier board's exit code", open.Exit(), 0)
}

func TestWriteBusyHome(t *testing.T) {
	if !*writeBusyHome {
		t.Skip("it writes one only with -busy-home")
	}
	r := rig.New(t)
	data, err := json.Marshal(settledPrintout(fillBusyHome(r, r.EarlierBinary(earlier))))
	r.Check(err)
	r.Check(os.WriteFile(filepath.Join(r.Root, printoutFile), data, home.FileMode))
	r.Reboot()
	pack(r, busyArchive, printoutFile)
}

func TestEarlierReleasesHomeFinishesItsWorkAfterAPowerCut(t *testing.T) {
	r := parallelRig(t)
	unpack(r, busyArchive)
	staffBusyHome(r)
	r.Script(laterTurns()...)
	var was printout
	r.Check(json.Unmarshal([]byte(r.ReadRoot(printoutFile)), &was))

	c := clientOf(r, rig.Binary())
	c.expectPrints(was, moving(c, was, func(v api.View) bool { return v.HostPID != 0 }))
	items := c.items()
	for _, phase := range board.Phases {
		if !slices.ContainsFunc(items, func(it api.Item) bool { return it.Phase == phase }) {
			t.Fatalf("no item is %s", phase)
		}
	}
	finishBusyHome(r, "--accept") // a repo config is accepted for one path, and the repository has moved
}
