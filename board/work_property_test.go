package board_test

import (
	"fmt"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"muster/board"
)

// workMoves are transcript lines in which W and A stand for some item and Action.
var workMoves = []string{
	`given work`, `given work workflow=planned merge`, `given work repo=none after=W`, `add risk=low workflow=oneshot`,
	`approve W`, `approve W`, `approve W lead=none`, `approve W agents=claude env=new`, `retry W A`, `retry W A "so"`,
	`say W "why?"`, `say W "why?"`, `say W "why?"`, `merge W`, `merge W`, `overrule W`, `overrule W`, `amend W message=so`, `send_back W "no"`,
	`amend W goal=Another`, `amend W title=Other`, `amend W check=true`, `amend W risk=high`, `amend W workflow=planned`,
	`amend W after=w1`, `amend W merge=true`, `cancel W`, `complete W by=agent`, `archive_item W`, `cancel W revision=2`,
	`pause_work`, `resume_work`, `resume_work`, `set budget=6`, `set max_runs=2`,
	`slow stop`, `slow prepare collect`, `slow delivery start`, `quick stop prepare collect delivery start`,
	`quick stop prepare collect delivery start`, `quick stop prepare collect delivery start`,
}

// reportMoves are what an agent in each role may end its turn with.
var reportMoves = map[board.Role][]string{
	board.RolePlan:      {`plans V a b c:a,b`, `plans V look? a:look`, `plans V a:a`},
	board.RoleResearch:  {`reports V success`, `reports V failure`},
	board.RoleImplement: {`reports V success`, `reports V success`, `reports V success unchanged`, `reports V failure`, `reports V blocked`},
	board.RoleReview:    {`reports V pass`, `reports V pass`, `reports V blocking`, `hand_in from=V pass`},
	board.RoleLead: {
		`decides V answer`, `decides V ask`, `decides V guide A`, `decides V replan`, `decides V replan A`,
		`decides V replan A x y goal=New`, `decides V replan z:A`,
	},
}

// randomWorkMove mostly moves the work on, so that its late phases are reached.
func randomWorkMove(random *rand.Rand, w *world) string {
	pick := func(from ...string) string { return from[random.IntN(len(from))] }
	items, jobs := w.state.Items(), w.jobs()
	it := items[random.IntN(len(items))]
	move, action, view := pick(workMoves...), "ghost", board.ViewID(1)
	if len(it.Actions) > 0 {
		action = string(it.Actions[random.IntN(len(it.Actions))].ID)
	}
	running := slices.DeleteFunc(slices.Clone(it.Runs), func(r *board.Run) bool { return !r.Live() || r.View == 0 })
	switch roll := random.IntN(100); {
	case roll < 40 && len(jobs) > 0:
		key := jobs[random.IntN(len(jobs))].Key
		move = words("job", key.Kind, pick("", "", "", "", "", "", "fails", "moved", "conflicts", `fault "no"`,
			pick(`refused "no"`, "empty", "flaw=nested", "flaw=edited", "warns=checks_changed", `fails "no" base_exit=1`, "changes=a")), key.Item)
	case roll < 80 && len(running) > 0:
		r := running[random.IntN(len(running))]
		view, move = r.View, pick(reportMoves[r.Role]...)
		if roll%4 == 0 {
			move = strings.ReplaceAll(pick(moves...), "M", fmt.Sprint("m", 1+random.IntN(20)))
		}
	}
	return strings.NewReplacer(" W", " "+it.ID.String(), "=W", "="+it.ID.String(), " A", " "+action, ":A", ":"+action, "V", view.String()).Replace(move)
}

func TestWorkHoldsWhateverHappens(t *testing.T) { playAtRandom(t, 25, "given work", randomWorkMove) }

// auditItems checks that history stands, that the graph is sound, and that a
// session outlives no Run.
func auditItems(before, after *board.State, r board.Request, outcome board.Outcome) error {
	for _, it := range outcome.Changes.Items {
		old := before.Item(it.ID)
		if old == nil {
			continue
		}
		restaffed := it.RowVersion == old.RowVersion && it.Phase == old.Phase && !reflect.DeepEqual(it.Staff, old.Staff)
		if old.Phase.Over() && it.Phase != old.Phase || it.RowVersion != old.RowVersion+1 && !restaffed {
			return fmt.Errorf("%s took %s from %s at revision %d to %s at %d", r.Command.Kind(), it.ID, old.Phase, old.RowVersion, it.Phase, it.RowVersion)
		}
		for i, run := range old.Runs {
			if !run.Live() && !reflect.DeepEqual(run, it.Runs[i]) {
				return fmt.Errorf("%s changed after it had ended", run.ID)
			}
		}
		for _, a := range old.Actions {
			if a.Finished() && !a.Kind.InGate() && !reflect.DeepEqual(a, it.Action(a.ID)) {
				return fmt.Errorf("%s changed after it was %s", a.ID, a.Status)
			}
		}
		if err := auditGraph(after, it); err != nil {
			return fmt.Errorf("%s: %w", it.ID, err)
		}
	}
	if n := workingInPlace(after); n > 1 {
		return fmt.Errorf("%d Actions are using one directory outside git", n)
	}
	for _, v := range outcome.Changes.Views {
		if run := after.RunOf(v); run != nil && run.Status != board.RunRunning && v.Session.Running() {
			return fmt.Errorf("%s has a session though its Run is %s", v.ID, run.Status)
		}
	}
	return nil
}

func workingInPlace(s *board.State) (n int) {
	for _, it := range s.Items() {
		for _, a := range it.Actions {
			if a.Status == board.ActionRunning && (a.Kind == board.ActionImplement || a.Kind == board.ActionVerify) && !it.Place.Isolated() {
				n++
			}
		}
	}
	return n
}

func auditGraph(s *board.State, it *board.Item) error {
	for _, a := range it.Actions {
		live := slices.DeleteFunc(slices.Clone(it.Runs), func(r *board.Run) bool { return !r.Live() || r.Action != a.ID })
		byAgent := a.Kind != board.ActionVerify && a.Kind != board.ActionIntegrate
		orphaned := slices.ContainsFunc(a.DependsOn, func(id board.ActionID) bool { return it.Action(id).Status == board.ActionReplaced })
		switch {
		case len(live) > 1 || byAgent && a.Status == board.ActionRunning && len(live) == 0:
			return fmt.Errorf("%s is %s with %d live Runs", a.ID, a.Status, len(live))
		case !a.Finished() && orphaned:
			return fmt.Errorf("%s waits for an Action that was replaced", a.ID)
		case it.Phase == board.PhaseAccepted && !a.Finished():
			return fmt.Errorf("it is accepted while %s is %s", a.ID, a.Status)
		}
	}
	switch row := s.ItemRow(it); {
	case it.Phase == board.PhaseAccepted && it.Risk != board.RiskLow && it.Action("review") == nil:
		return fmt.Errorf("it is accepted at %s risk with no review", it.Risk)
	case row.Standing == board.StandingWaiting && it.Phase.Active() && row.Reason == "":
		return fmt.Errorf("it is %s with nothing running, and does not say why", it.Phase)
	}
	return nil
}
