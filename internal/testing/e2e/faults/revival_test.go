package faults

import (
	"strings"
	"testing"

	"github.com/gofrs/flock"

	"muster/board"
	"muster/coordinator/api"
	"muster/internal/proc"
	"muster/internal/testing/rig"
)

// awaitSuccessor runs no command, which would start a coordinator itself.
func awaitSuccessor(r *rig.Rig, of int) (owner board.Process) {
	r.T.Helper()
	r.Await("a new coordinator", func() bool { owner, _ = api.Owner(r.Home); return owner.PID != of && proc.Alive(owner) })
	return owner
}

func TestOneHostRevivesTheCoordinatorAndAnotherTakesOver(t *testing.T) {
	r := parallelRig(t)
	var views []string
	for range 6 {
		views = append(views, r.Idle(rig.Generic))
	}
	first, suspended := r.Status().CoordinatorPID, r.View(views[0]).HostPID
	r.Freeze(suspended)
	r.Kill(first)
	second := awaitSuccessor(r, first).PID
	converse(r, views[1], "after one death")

	// The test stands in for a reviver that dies with the lock in its hand.
	reviver := flock.New(r.Home.StartLock())
	r.Check(reviver.Lock())
	r.Kill(second)
	r.Stays(rig.Patience/50, "nobody else starts one", func() bool { owner, _ := api.Owner(r.Home); return owner.PID == second })
	r.Check(reviver.Close())
	awaitSuccessor(r, second)
	converse(r, views[2], "after another")
	expect(t, "coordinators", strings.Count(string(contents(r, r.Home.Log())), "msg=started"), 3)
}
