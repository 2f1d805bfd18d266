package board

import (
	"cmp"
	"slices"
	"time"
)

// capacity is what all work is using at one moment.
type capacity struct {
	runs     int
	runsOf   map[string]int
	sessions int
	// limited agents are waiting out a usage limit.
	limited map[string]bool
	// limitEnds has those too, and the agents that work has left for their limit.
	limitEnds map[string]time.Time
	// dialogs are the Runs' sessions that have one open.
	dialogs []*View
	// writing holds the directories outside git that are in use, and merging the
	// repositories that have a merge under way.
	writing, merging map[string]bool
}

func (s *State) capacityInUse(items []*Item) *capacity {
	l := &capacity{runsOf: map[string]int{}, limited: map[string]bool{}, writing: map[string]bool{}, merging: map[string]bool{}}
	for _, v := range s.views {
		if v.Session.Hosted() {
			l.sessions++
		}
		if v.Failure.Kind == FailureLimit && s.head(v.ID) != nil {
			l.limited[v.Program.Agent] = true
		}
	}
	for _, it := range items {
		for _, r := range it.Runs {
			if r.Live() {
				l.add(it, r, s.HoldsSlot(r))
			}
			if v := s.views[r.View]; v != nil && r.Status == RunRunning && v.Session.HasDialog() {
				l.dialogs = append(l.dialogs, v)
			}
		}
		if verify := it.gateAction(ActionVerify); verify != nil && verify.Status == ActionRunning && !it.Place.Isolated() {
			l.writing[it.Place.Dir] = true
		}
		if step := it.Merging.Step; step == MergeStaging || step == MergeLanding {
			l.merging[it.Place.Git] = true
		}
	}
	return l
}

func (l *capacity) add(it *Item, r *Run, working bool) {
	if working && r.Turn.Remark == 0 {
		l.runs++
		l.runsOf[r.Program.Agent]++
	}
	if r.View == 0 {
		l.sessions++
	}
	if r.Role == RoleImplement && !it.Place.Isolated() {
		l.writing[it.Place.Dir] = true
	}
}

// claimAll makes every claim that is possible, by priority and then age. An
// item that cannot go on says why, and holds up no other.
func (tx *tx) claimAll() {
	var items []*Item
	for _, it := range tx.state.items {
		if !it.Archived && (!it.Phase.Over() || it.hasLiveRun()) {
			items = append(items, it)
		}
	}
	if len(items) == 0 {
		return
	}
	slices.SortFunc(items, func(a, b *Item) int { return cmp.Or(cmp.Compare(b.Priority, a.Priority), cmp.Compare(a.ID, b.ID)) })
	l := tx.state.capacityInUse(items)
	l.limitEnds = tx.state.limitEnds(tx.Now)
	for _, it := range items {
		claim, waiting := tx.nextClaim(it, l)
		for claim != nil {
			it = tx.openItem(it.ID)
			tx.state.givePorts(&it.Ports, it.Place.Workspace().Dir)
			claim(it)
			claim, waiting = tx.nextClaim(it, l)
		}
		if waiting != (wait{it.WaitsFor, it.Waiting}) {
			it = tx.openItem(it.ID)
			it.WaitsFor, it.Waiting = waiting.cause, waiting.text
		}
	}
}

// claim is a step for an item that has been opened. Finding one changes nothing.
type claim func(*Item)

func (tx *tx) nextClaim(it *Item, l *capacity) (c claim, waiting wait) {
	if it.Phase.Over() || it.Thinking() != nil {
		return nil, wait{}
	}
	if it.Pull.Errand != "" {
		return nil, it.behindErrand()
	}
	if remark := it.unanswered(); remark != 0 {
		return tx.claimTurn(it, l, LeadTurn{Remark: remark})
	}
	if it.Updating.UnderWay {
		return nil, wait{CauseInUse, "its base is being brought in"}
	}
	if c, waiting := tx.claimFooting(it); c != nil || waiting != (wait{}) {
		return c, waiting
	}
	if !it.Phase.Active() {
		return nil, wait{}
	}
	if it.Phase == PhaseAccepted && it.LandsByPull() {
		return tx.claimPull(it)
	}
	if it.Pulling.UnderWay() && (it.Phase != PhaseAccepted || it.Merging.UnderWay()) {
		return nil, wait{CauseInUse, "its branch is being pushed"}
	}
	if it.Phase == PhaseAccepted {
		return tx.claimMerge(it, l)
	}
	waiting = cmp.Or(tx.state.stuck(it), tx.awaited(it))
	if waiting != (wait{}) {
		return nil, waiting
	}
	if a := find(it.Actions, (*Action).awaitsRecovery); a != nil {
		return tx.claimTurn(it, l, LeadTurn{Recovers: a.ID})
	}
	for _, a := range it.Actions {
		if it.ready(a) {
			c, why := tx.claimAction(it, a, l)
			if c != nil {
				return c, wait{}
			}
			waiting = cmp.Or(waiting, why)
		}
	}
	return nil, waiting
}

// awaited says whether an item waits for work to be resumed, or for another item.
func (tx *tx) awaited(it *Item) wait {
	if tx.state.controls.Paused {
		return whilePaused
	}
	for _, id := range it.After {
		if tx.state.items[id].Phase != PhaseDone {
			return wait{CauseAfter, "comes after " + id.String()}
		}
	}
	return wait{}
}

// stuck says what keeps an approved item from going on until the person acts.
func (s *State) stuck(it *Item) wait {
	for _, id := range it.After {
		if s.items[id].Phase == PhaseCancelled {
			return afterCancelled(id)
		}
	}
	if lack := it.understaffed(); lack != "" {
		return wait{CauseNoAgent, lack}
	}
	return wait{}
}

// ready reports whether an Action has all that it depends on, and its workspace
// to itself. An earlier Run's session is known to be dead once that Run has ended.
func (it *Item) ready(a *Action) bool {
	if a.Status != ActionPending || len(it.unmet(a)) > 0 {
		return false
	}
	return find(it.Runs, func(r *Run) bool {
		// Work that is done apart starts from the item's branch, so it waits too.
		inTheWay := r.Role == RoleImplement && !r.OwnWorktree && a.Kind == ActionImplement
		return r.Live() && (r.Action == a.ID || a.Kind.InGate() || inTheWay)
	}) == nil
}

func (tx *tx) claimAction(it *Item, a *Action, l *capacity) (claim, wait) {
	id, phase := a.ID, a.phase()
	if (a.Kind == ActionImplement || a.Kind == ActionVerify) && l.writing[it.Place.Dir] {
		return nil, wait{CauseInUse, "other work is using " + it.Place.Dir + ", which is not in git"}
	}
	if commits := a.Kind == ActionIntegrate || a.Kind == ActionVerify || a.Kind == ActionImplement && !a.OwnWorktree; commits {
		if guest := tx.state.busyGuest(it); guest != nil {
			return nil, wait{CauseInUse, guest.Name + " is at work in its worktree"}
		}
	}
	take := func(it *Item) *Action {
		a := it.Action(id)
		it.Epoch, it.Landing = it.Epoch+1, tx.Policy.Landing
		a.Status, a.Epoch, a.Question = ActionRunning, it.Epoch, Question{}
		tx.enter(it, phase)
		return a
	}
	if a.Kind == ActionIntegrate || a.Kind == ActionVerify {
		return func(it *Item) {
			tx.note(it, "claim", "%s, epoch %d", id, take(it).Epoch)
			if a.Kind == ActionVerify && !it.Place.Isolated() {
				l.writing[it.Place.Dir] = true
			}
		}, wait{}
	}
	return tx.claimRun(it, Role(a.Kind), id, l, func(it *Item) *Run {
		a := take(it)
		return &Run{Action: a.ID, Generation: a.Generation, OwnWorktree: a.OwnWorktree}
	})
}

func (a *Action) phase() Phase {
	switch {
	case a.Kind == ActionPlan:
		return PhasePlanning
	case a.Kind == ActionVerify:
		return PhaseVerifying
	case a.Kind == ActionReview:
		return PhaseJudging
	case a.Revises:
		return PhaseRevising
	case a.Kind == ActionIntegrate && a.Commit != "":
		return PhaseVerifying // it is only being passed again
	}
	return PhaseImplementing
}

// claimRun claims a Run that counts against the budget and the limits.
func (tx *tx) claimRun(it *Item, role Role, action ActionID, l *capacity, describe func(*Item) *Run) (claim, wait) {
	if budget := tx.Policy.RunBudget; it.Counters.Runs >= budget {
		return func(it *Item) {
			tx.escalate(it, CauseBudgetSpent, "It has used its budget of %d Runs. Approve it again to allow the same number of Runs again?", budget)
		}, wait{}
	}
	program, waiting := tx.pick(it, tx.state.lineUp(it, role, action, l.limitEnds), l)
	if waiting != (wait{}) {
		return nil, waiting
	}
	return func(it *Item) {
		it.Counters.Runs++
		it.Reviewer, _ = it.reserveReviewer()
		tx.addRun(it, describe(it), role, program, l)
	}, wait{}
}

// addRun stores a Run and its epoch before anything is started.
func (tx *tx) addRun(it *Item, r *Run, role Role, program Program, l *capacity) {
	program.Access, program.ByDefault = AccessRead, false
	if role == RoleImplement {
		program = it.asWriter(program)
	}
	r.ID, r.Role, r.Program, r.Epoch = tx.newRunID(), role, program, it.Epoch
	r.Status, r.Started = RunPreparing, tx.Now
	if f := it.failoverOf(it.LastRun(r.Action)); f != nil {
		f.To = program.Identity()
	}
	r.Port = tx.state.portFor(it.workspace(r).Path)
	it.Runs = append(it.Runs, r)
	l.add(it, r, true)
	tx.note(it, "claim", "%s: %s by %s, epoch %d", r.ID, r.Label(), program.Identity(), r.Epoch)
}

// pick returns the first candidate that has room, or why none has.
func (tx *tx) pick(it *Item, candidates []contender, l *capacity) (Program, wait) {
	if l.runs >= tx.Policy.MaxRuns || l.sessions >= MaxSessions {
		return Program{}, forASlot
	}
	waiting := wait{CauseNoAgent, "no agent can take it"}
	loosest := Uncontained
	for _, p := range candidates {
		held := tx.state.heldByDialog(p.Agent, it, l)
		switch limit, has := tx.Policy.MaxRunsOf[p.Agent]; {
		case !p.Containment.AtLeast(loosest): // a dialog must not hand the work to an agent with more freedom
		case held != wait{}:
			waiting, loosest = held, p.Containment
		case l.limited[p.Agent]:
			waiting = wait{CauseUsageLimit, p.Agent + " is at its usage limit"}
		case has && l.runsOf[p.Agent] >= limit:
			waiting = wait{CauseNoSlot, "waiting for a free slot of " + p.Agent}
		default:
			return p.Program, wait{}
		}
	}
	return Program{}, waiting
}
