package sim

import (
	"encoding/json"
	"fmt"
	"slices"
	"time"

	"muster/board"
)

// finishWork returns a turn's reply. A Run's agent reports well, badly, late or never.
func (p *program) finishWork() string {
	it := p.judge.items[p.view.Item]
	if it == nil {
		return "done"
	}
	if p.view.Role == board.RoleImplement && p.chance(85) {
		p.write()
	}
	report := asJSON(p.compose(it))
	handIn := func() { p.person.askFrom(p.view.ID, board.HandIn{Text: report}, nil) }
	switch roll := p.random.IntN(100); {
	case roll < 5:
		return "done"
	case roll < 10:
		report = report[:len(report)/2]
	case roll < 15:
		p.after(p.upTo(time.Minute), handIn)
		return "done"
	}
	if !p.hooked {
		handIn()
	}
	return "```json\n" + report + "\n```"
}

func (p *program) write() { p.git.dirty[p.view.Dir], p.judge.wrote[p.view.ID] = true, true }

func asJSON(value any) string {
	data, err := json.Marshal(value)
	if err != nil {
		panic(err)
	}
	return string(data)
}

func (p *program) compose(it *board.Item) board.Report {
	r := board.Report{Summary: "summary", Question: "which?", Reply: "reply"}
	switch p.view.Role {
	case board.RolePlan:
		r.Actions = p.propose(nil)
	case board.RoleReview:
		r.Findings = []board.Finding{{Severity: board.Advisory, Note: pick(p.world, []string{"this", "that"})}}
		if p.chance(25) {
			r.Findings[0].Severity = board.Blocking
		}
	case board.RoleLead:
		r.Decision = p.decide(it)
	case board.RoleImplement, board.RoleResearch:
		r.Outcome = board.OutcomeSuccess
		if p.chance(20) {
			r.Outcome = pick(p.world, []board.ReportOutcome{board.OutcomeFailure, board.OutcomeFailure, board.OutcomeBlocked})
		}
	}
	return r
}

// propose adds Actions that depend on some of those before them.
func (p *program) propose(kept []board.Proposal, completed ...board.ActionID) []board.Proposal {
	for range 1 + p.random.IntN(3) {
		next := board.Proposal{ID: board.ActionID(fmt.Sprint("a", p.random.IntN(100))), Kind: board.ActionImplement, Objective: "part"}
		if p.chance(20) {
			next.Kind = board.ActionResearch
		}
		if len(completed) > 0 && p.chance(40) {
			next.DependsOn = []board.ActionID{pick(p.world, completed)}
		}
		kept, completed = append(kept, next), append(completed, next.ID)
	}
	return kept
}

func (p *program) decide(it *board.Item) board.Decision {
	d := board.Decision{Kind: pick(p.world, []board.DecisionKind{
		board.DecideAnswer, board.DecideGuide, board.DecideGuide, board.DecideReplan, board.DecideReplan, board.DecideAsk,
	})}
	var completed []board.ActionID
	for _, a := range slices.DeleteFunc(slices.Clone(it.Actions), func(a *board.Action) bool { return a.Kind.InGate() }) {
		switch {
		case a.Status == board.ActionSucceeded:
			completed = append(completed, a.ID)
		case a.Finished():
		case d.Kind == board.DecideGuide && (a.Status == board.ActionFailed || len(d.Guidance) == 0):
			d.Guidance = []board.Guidance{{Action: a.ID, Instruction: "otherwise"}}
		case d.Kind == board.DecideReplan && p.chance(50):
			d.Actions = append(d.Actions, board.Proposal{ID: a.ID, Kind: a.Kind, Objective: a.Objective, DependsOn: a.DependsOn})
		}
	}
	if d.Kind == board.DecideAsk {
		d.Question = p.person.text("question")
	}
	if d.Kind == board.DecideReplan && p.chance(80) {
		d.Actions = p.propose(d.Actions, completed...)
	}
	if d.Kind == board.DecideReplan && p.chance(20) {
		d.Contract.Goal = p.person.text("goal")
	}
	return d
}
