package sim

import (
	"slices"
	"testing"
	"time"

	"muster/board"
)

// playStacks is one run with items that build on one another, and a person who rearranges them.
func playStacks(seed uint64) *world {
	w := newWorld(seed, faults{network: true, coordinator: true, disk: true, hosts: seed%4 == 0})
	w.git.sound = true
	const stormy, calm, rounds = 20 * time.Minute, 20 * time.Second, 500
	for i := range 4 {
		w.after(time.Duration(i)*time.Minute, w.person.addToStack)
	}
	w.after(5*time.Minute, w.person.addItem) // one beside the stack, for others to come after
	for range 50 {
		w.after(w.upTo(stormy), w.person.meddleWithStack)
		w.after(w.upTo(stormy), w.person.attendWork)
	}
	w.runFor(stormy)

	w.log("the faults stop")
	w.faults = faults{}
	for round := 0; round < rounds && w.violation == "" && (round < 10 || len(w.agenda) > 0 || w.judge.unsettledWork() != ""); round++ {
		w.person.attendWork()
		w.person.attendStacks()
		w.runFor(calm)
	}
	if why := w.judge.unsettledWork(); why != "" {
		w.violate("%s", why)
	}
	return w
}

func TestStacksHoldUnderFaults(t *testing.T) {
	reached := map[string]int{}
	playSeeds(t, 40, playStacks, func(w *world) {
		for what := range w.judge.stackCases {
			reached[what]++
		}
	})
	t.Log(reached)
	for _, want := range []string{"landed on another", "checked again", "asked", "kept its merge"} {
		if *onlySeed == 0 && reached[want] == 0 {
			t.Errorf("the simulation no longer reaches %q", want)
		}
	}
}

func (p *person) addToStack() {
	add := board.AddItem{
		Contract: board.Contract{Title: "work", Goal: p.text("goal"), Checks: []string{"test"}},
		Terms:    board.Terms{Priority: p.random.IntN(3), AutoMerge: p.chance(20), On: board.ItemID(len(p.judge.items))},
		Facts:    board.DirFacts{Place: board.Place{Dir: "/repo", Repo: "/repo", Git: "/repo/.git", Base: baseBranch}, Root: "/work"},
	}
	if p.chance(15) {
		add.Workflow = board.Planned
	}
	p.ask(add, func(r board.Result) { p.ask(board.Approve{Item: r.Item, RunResources: resources}, nil) })
}

func (p *person) meddleWithStack() {
	anyItem := func() board.ItemID { return board.ItemID(p.random.IntN(len(p.judge.items) + 1)) }
	id := anyItem()
	switch roll := p.random.IntN(100); {
	case id == 0:
		p.git.branches[baseBranch] = p.git.commit(p.git.branches[baseBranch])
	case roll < 35:
		p.ask(board.Approve{Item: id, RunResources: resources}, nil)
	case roll < 65:
		p.ask(board.Merge{Item: id}, nil)
	case roll < 77:
		p.ask(board.SendBack{Item: id, Findings: []board.Finding{{Severity: board.Blocking, Note: "no"}}}, nil)
	case roll < 85:
		p.ask(board.EditItem{Item: id, On: new(anyItem())}, nil)
	case roll < 90:
		p.ask(board.EditItem{Item: id, AutoMerge: new(false)}, nil)
	case roll < 95:
		p.ask(board.EditItem{Item: id, After: &[]board.ItemID{pick(p.world, []board.ItemID{max(anyItem(), 1), board.ItemID(len(p.judge.items))})}}, nil)
	default:
		p.ask(pick(p.world, []board.Command{board.Cancel{Item: id}, board.Complete{Item: id}, board.Complete{Item: id}}), nil)
	}
}

// attendStacks merges what other items wait for, or takes those off it if it is stuck.
func (p *person) attendStacks() {
	if p.coordinator == nil {
		return
	}
	state := p.coordinator.state
	for _, it := range state.Items() {
		switch below := state.Item(it.On); {
		case it.Phase.Over() || below == nil:
		case below.Phase == board.PhaseAccepted:
			p.ask(board.Merge{Item: below.ID}, nil)
		case below.Phase == board.PhaseEscalated:
			p.ask(board.EditItem{Item: it.ID, On: new(board.ItemID)}, nil)
		}
	}
}

// committedStacks holds every item against the one below it.
func (j *judge) committedStacks(state *board.State, request board.Request, outcome board.Outcome) {
	if edit, ok := request.Command.(board.EditItem); ok && outcome.Result.Refusal == nil && edit.AutoMerge != nil && !*edit.AutoMerge &&
		len(outcome.Changes.Items) > 0 && state.Item(edit.Item).Merging.UnderWay() {
		j.violate("%s's merge was not taken back", edit.Item)
	}
	for _, it := range outcome.Changes.Items {
		if it.On != 0 && slices.Contains(state.Unfinished(it), it) {
			j.violate("%s waits for itself", it.ID)
			return
		}
		j.changedInStack(state, j.items[it.ID], it)
	}
	quiet := func(it *board.Item) bool {
		return it.Thinking() == nil && !slices.ContainsFunc(it.Runs, (*board.Run).Live) && !slices.ContainsFunc(it.Conversation, func(r board.Remark) bool { return r.Unanswered })
	}
	ready := func(it *board.Item) bool { return quiet(it) && state.ItemRow(it).Cause == board.CauseReady }
	for _, it := range state.Items() {
		switch below := state.Item(it.On); {
		case below == nil || !quiet(it):
		case below.Phase == board.PhaseCancelled && it.Phase.Active():
			j.violate("%s does not ask, though %s was cancelled", it.ID, below.ID)
		case ready(it) && ready(below) && j.git.contents[it.Head].on != below.Head:
			j.violate("%s is ready, and does not stand on the commit of %s", it.ID, below.ID)
		}
	}
}

func (j *judge) changedInStack(state *board.State, old, it *board.Item) {
	below := state.Item(it.On)
	if old == nil || below == nil {
		return
	}
	writes := func(it *board.Item) bool {
		return slices.ContainsFunc(it.Runs, func(r *board.Run) bool { return r.Role == board.RoleImplement })
	}
	if writes(it) && !writes(old) && old.Head == "" && below.Phase != board.PhaseDone && (below.Phase != board.PhaseAccepted || it.Stack.Commit != below.Head) {
		j.violate("%s began without the accepted commit of %s", it.ID, below.ID)
	}
	if j.items[below.ID].Phase == board.PhaseAccepted && below.Merging.Step == board.MergeLanded && old.Merging.UnderWay() && old.Stack.Commit == below.Head {
		if j.stackCases["kept its merge"] = true; !it.Merging.UnderWay() {
			j.violate("%s lost its queued merge when %s landed", it.ID, below.ID)
		}
	}
	if len(it.Stack.Earlier) > 0 {
		j.stackCases["checked again"] = true
	}
	if it.Escalation == board.CauseOnCancelled {
		j.stackCases["asked"] = true
	}
}

// landingInStack checks an item against those before it, at the moment that it lands.
func (j *judge) landingInStack(it *board.Item) {
	for _, id := range it.Before() {
		if j.items[id].Phase != board.PhaseDone {
			j.violate("%s landed before %s was done", it.ID, id)
		}
	}
	below, review := j.items[it.On], it.LastRun("review")
	if below == nil || review == nil {
		return
	}
	switch seen := j.git.contents[review.Commit].builtOn; {
	case j.git.contents[seen].branch != below.Place.Branch:
	case !j.git.sameWork(seen, below.Head):
		j.violate("%s landed with a review on other work of %s", it.ID, below.ID)
	case !j.git.contains(j.git.branches[baseBranch], below.Head):
		j.violate("%s landed without the work of %s under it", it.ID, below.ID)
	default:
		j.stackCases["landed on another"] = true
	}
}
