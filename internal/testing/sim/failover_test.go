package sim

import (
	"slices"
	"strings"
	"testing"
	"time"

	"muster/board"
	"muster/host/agent"
)

// The agents of a run with outages come after the usual two. The steady one never has
// any, and the loose one, which is listed before it, is the only one that is not contained.
const (
	looseAgent  = "loose"
	steadyAgent = "steady"
)

var crew = func() board.RunResources {
	staff := board.Staff{}
	for _, role := range board.Roles {
		for _, name := range []string{hookedAgent, statusAgent, looseAgent, steadyAgent} {
			p := board.Program{Agent: name, Argv: []string{name}, Resumes: true, ByDefault: true, Containment: board.Contained}
			if name == looseAgent {
				p.Containment = board.Uncontained
			}
			staff[role] = append(staff[role], p)
		}
	}
	return board.RunResources{Environment: "secrets", Staff: staff}
}()

func (p *person) agents() board.RunResources {
	if p.outages == nil {
		return resources
	}
	return crew
}

// outage is what is wrong with an agent, until a time.
type outage struct {
	reason board.FailoverReason
	until  time.Time
}

func (w *world) beginOutage() {
	reason := pick(w, []board.FailoverReason{board.FailoverLoggedOut, board.FailoverLimit, board.FailoverLimit, board.FailoverNoReport})
	name := pick(w, []string{hookedAgent, statusAgent})
	if !w.outages[name].until.After(w.now) {
		w.outages[name] = outage{reason, w.now.Add(w.upTo(30 * time.Minute))}
		w.log("%s has an outage: %+v", name, w.outages[name])
	}
}

// suffersOutage ends the turn of an agent that has one, perhaps after it has written something.
func (p *program) suffersOutage() bool {
	o := p.outages[p.view.Program.Agent]
	if !o.until.After(p.now) {
		return false
	}
	if p.view.Role == board.RoleImplement && p.chance(50) {
		p.write()
	}
	state := agent.State{Phase: agent.Done}
	switch o.reason {
	case board.FailoverLoggedOut, board.FailoverNoCredit:
		state = agent.State{Phase: agent.Failed, Failure: board.Failure{Kind: board.FailureAuth}}
	case board.FailoverLimit:
		state = agent.State{Phase: agent.Failed, Failure: board.Failure{Kind: board.FailureLimit, Until: o.until}}
	case board.FailoverNoReport:
	}
	p.endTurn(state)
	return true
}

// failedOver holds an item's failovers against the promises.
func (j *judge) failedOver(old, it *board.Item) {
	for _, f := range it.Failovers {
		before, r := old.Run(f.Run), it.Run(f.Run)
		was, a := old.Action(f.Action), it.Action(f.Action)
		switch {
		case f.Reason == board.FailoverLimit && f.Until.After(f.At) && f.Until.Equal(j.outages[f.From.Agent].until) && f.Until.Sub(f.At) <= 15*time.Minute:
			j.violate("%s was passed on for a short limit", f.Run)
		case f.To.Agent == looseAgent && f.From.Agent != looseAgent:
			j.violate("%s passed to a less contained agent", f.Run)
		case f.To == f.From && !slices.Contains(old.Failovers, f) && r.Live():
			j.violate("%s passed to its own agent", f.Run)
		case a != nil && before.Live() && !r.Live() && !r.NoRetry && a.Attempts > was.Attempts:
			j.violate("the failover of %s spent an attempt", f.Run)
		}
	}
	for _, r := range it.Runs[len(old.Runs):] {
		wrote := slices.ContainsFunc(it.Runs, func(w *board.Run) bool { return j.wrote[w.View] && w.Program.Agent == r.Program.Agent })
		if r.Role == board.RoleReview && it.Risk == board.RiskHigh && wrote {
			j.violate("%s is to review its own agent's work", r.ID)
		}
	}
	steadyMay := j.outages != nil && it.Risk == board.RiskLow && !slices.ContainsFunc(it.Failovers, func(f board.Failover) bool { return f.From.Agent == steadyAgent })
	if steadyMay && strings.Contains(it.Question, "log in again") {
		j.violate("%s stopped for a login although another agent was free", it.ID)
	}
}

// playOutages is one run in which agents come and go, and the person only approves the work and answers its dialogs.
func playOutages(seed uint64) *world {
	w := newWorld(seed, faults{network: true, coordinator: true, disk: true, hosts: seed%2 == 0})
	w.outages = map[string]outage{}
	const stormy = 10 * time.Minute
	for range 6 {
		w.after(w.upTo(stormy/2), w.beginOutage)
		w.after(w.upTo(stormy/2), w.person.addItem)
	}
	for range 40 {
		w.after(w.upTo(stormy), w.person.attendWork)
	}
	w.runFor(stormy)
	w.finishWork()
	return w
}

func TestFailoverHoldsUnderFaults(t *testing.T) {
	reached := map[string]int{}
	playSeeds(t, 16, playOutages, func(w *world) {
		for _, it := range w.judge.items {
			reached["waits"] += len(it.LimitWaits)
			for _, f := range it.Failovers {
				reached[string(f.Reason)]++
				reached[string(f.Role)]++
				reached[string(it.Phase)]++
			}
		}
	})
	t.Log(reached)
	for _, want := range []string{"waits", "logged_out", "usage_limit", "no_report", "plan", "implement", "review", "done"} {
		if *onlySeed == 0 && reached[want] == 0 {
			t.Errorf("the simulation no longer reaches %q", want)
		}
	}
}
