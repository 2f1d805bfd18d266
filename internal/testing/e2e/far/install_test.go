package far

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	"muster/board"
	"muster/internal/testing/rig"
)

// released is the last release that could not be reached from another machine.
const released = "88a92c1"

func TestInstallingOverAReleaseKeepsItsSessions(t *testing.T) {
	l := newLaptop(t)
	box := l.add("box")
	old := box.EarlierBinary(released)
	program := filepath.Join(box.UserHome, `my 'own' $bin`, "muster")
	l.Set("machines.box.program", `~/my 'own' $bin/muster`)
	rig.Expect(t, "the state with no muster", l.state("box").State, "not_installed")

	l.Check(os.MkdirAll(filepath.Dir(program), 0o700))
	l.Check(os.Link(old, program))
	rig.Expect(t, "the release's view", box.Start(box.Program(old, "new", "--agent", rig.Generic)).Wait().Stdout, "v1\n")
	pids := func() string { return box.ReadRoot("state/coordinator.lock") }
	before := pids()
	rig.Expect(t, "the state with the release", l.state("box").State, "needs_upgrade_there")
	l.fails(1, []string{"muster machines install box"}, "show", "box/v1")

	// With a new binary there, the release's coordinator stays, and does what it can.
	l.Set("machines.box.program", rig.Binary())
	l.must("send", "box/v1", "before", "--wait", "confirmed")
	agent := decode[struct {
		PID int `json:"agent_pid"`
	}](l, "show", "box/v1").PID
	l.fails(1, []string{"older than this one", "muster machines install box"}, "update", "box/v1")
	l.fails(1, []string{"only part of that", "muster machines install box"}, "new", "--machine", "box", "--plan", "Think")
	rig.Expect(t, "the coordinator after connections", pids(), before)

	l.Set("machines.box.program", program)
	uname := box.WriteProgram("odd/uname", "echo Plan9 mips")
	l.Set("machines.odd.via", []string{"env", "-i", "HOME=" + l.Mkdir("odd"), "PATH=" + filepath.Dir(uname)})
	l.Set("machines.odd.program", "/nowhere/muster")
	rig.ExpectIn(t, "installing on another platform", l.Run("machines", "install", "odd").Stderr, "odd is plan9/mips", "GOOS=plan9 GOARCH=mips")

	installed := decode[row](l, "machines", "install", "box")
	rig.Expect(t, "the state after an install", []any{installed.State, installed.Older}, []any{"up", false})
	rig.Expect(t, "the coordinator has made way", pids() != before, true)
	l.must("send", "box/v1", "after", "--wait", "confirmed")
	rig.Expect(t, "the agent", box.AwaitDrained("v1", "before", "after").AgentPID, agent)
	rig.Expect(t, "its state", box.View("v1").State, board.StateIdle)

	l.Check(os.Chtimes(program, time.Time{}, time.Now().Add(time.Hour)))
	l.fails(3, []string{"newer than this one"}, "machines", "install", "box")
}
