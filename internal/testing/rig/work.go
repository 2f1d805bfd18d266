package rig

import (
	"cmp"
	"slices"
	"strings"

	"muster/board"
	"muster/coordinator/api"
	"muster/internal/testing/rig/script"
)

// Staff has one agent fill every role.
func (r *Rig) Staff(agent string) {
	r.T.Helper()
	for _, role := range []board.Role{board.RolePlan, board.RoleImplement, board.RoleReview, board.RoleLead} {
		r.Set("work.roles."+string(role), []string{agent})
	}
}

// Item returns a WorkItem as `work show` prints it.
func (r *Rig) Item(item string) api.Item {
	r.T.Helper()
	return JSON[api.Item](r, "work", "show", item)[0]
}

// AwaitItem waits until a WorkItem is as wanted, and returns it.
func (r *Rig) AwaitItem(item, what string, ok func(api.Item) bool) (it api.Item) {
	r.T.Helper()
	r.Await(item+": "+what, func() bool { it = r.Item(item); return ok(it) })
	return it
}

// AwaitPhase waits as `work wait` does, but gives up at an escalation. An item
// has [Patience] for each step on its way.
func (r *Rig) AwaitPhase(item string, phase board.Phase) api.Item {
	r.T.Helper()
	job := r.Start(r.Command("work", "wait", item, "--phase", string(phase)+","+string(board.PhaseEscalated)))
	for revision := int64(-1); !within(Patience, func() bool { return !job.Running() }); {
		last := revision
		revision = r.Item(item).RowVersion
		if revision == last {
			r.T.Fatalf("gave up waiting for %s to be %s", item, phase)
		}
	}
	it := r.Item(item)
	if result := job.Wait(); strings.TrimSpace(result.Stdout) != string(phase) {
		r.T.Fatalf("%s is %s (%s), want %s: %s", item, it.Phase, it.Reason, phase, result)
	}
	return it
}

// AwaitHeld waits until the nth Run of an Action, or with "lead" of the lead,
// has reached a barrier. It counts from 1.
func (r *Rig) AwaitHeld(item, label string, n int) (run api.Run) {
	r.T.Helper()
	r.AwaitItem(item, "a Run of "+label+" at a barrier", func(it api.Item) bool {
		runs := RunsOf(it, label)
		if len(runs) < n {
			return false
		}
		run = runs[n-1]
		return run.View != 0 && len(r.Log(run.View.String(), script.Held)) > 0
	})
	return run
}

// RunsOf lists the Runs of an Action, or with "lead" those of the lead.
func RunsOf(it api.Item, label string) []api.Run {
	return slices.DeleteFunc(slices.Clone(it.Runs), func(run api.Run) bool { return cmp.Or(string(run.Action), string(run.Role)) != label })
}
