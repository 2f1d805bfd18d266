package sim

import (
	"slices"

	"muster/board"
)

var resources = func() board.RunResources {
	staff := board.Staff{}
	for _, role := range board.Roles {
		for _, agent := range []string{hookedAgent, statusAgent} {
			staff[role] = append(staff[role], board.Program{Agent: agent, Argv: []string{agent}, Resumes: true})
		}
	}
	return board.RunResources{Environment: "secrets", Staff: staff}
}()

func (p *person) addItem() {
	add := board.AddItem{
		Contract: board.Contract{Title: "work", Goal: p.text("goal"), Checks: []string{"test"}},
		Terms: board.Terms{
			Risk: pick(p.world, board.Risks), Workflow: pick(p.world, board.Workflows), Priority: p.random.IntN(3), AutoMerge: p.chance(60),
		},
		Facts: board.DirFacts{Place: board.Place{Dir: "/repo", Repo: "/repo", Git: "/repo/.git", Base: baseBranch}, Root: "/work"},
	}
	if n := len(p.judge.items); n > 0 && p.chance(20) {
		add.After = []board.ItemID{board.ItemID(n)}
	}
	p.ask(add, func(r board.Result) {
		if p.chance(80) {
			p.ask(board.Approve{Item: r.Item, RunResources: p.agents()}, nil)
		}
	})
}

// meddle does one thing at random to an item, sometimes from inside a session.
func (p *person) meddle() {
	it := p.judge.items[board.ItemID(1+p.random.IntN(len(p.judge.items)+1))]
	if it == nil {
		p.git.branches[baseBranch] = p.git.commit(p.git.branches[baseBranch])
		return
	}
	id := it.ID
	commands := []board.Command{
		board.Approve{Item: id, RunResources: resources}, board.Approve{Item: id, RunResources: resources}, board.Merge{Item: id}, board.Merge{Item: id},
		board.Say{Item: id, Text: p.text("remark"), RunResources: resources}, board.Say{Item: id, Text: p.text("remark"), RunResources: resources},
		pick(p.world, []board.Command{
			board.EditItem{Item: id, Goal: new(p.text("goal"))}, board.EditItem{Item: id, Checks: &[]string{p.text("check")}},
			board.EditItem{Item: id, Risk: new(board.RiskMedium)},
			board.SendBack{Item: id, Findings: []board.Finding{{Severity: board.Blocking, Note: "no"}}},
		}),
		pick(p.world, []board.Command{
			board.Cancel{Item: id}, board.Complete{Item: id}, board.ArchiveItem{Item: id},
			board.PauseWork{}, board.PauseWork{}, board.ResumeWork{},
		}),
	}
	if len(it.Actions) > 0 {
		commands = append(commands, board.Retry{Item: id, Action: pick(p.world, it.Actions).ID, Text: "so"})
	}
	var from board.ViewID
	if len(it.Runs) > 0 && p.chance(10) {
		from = pick(p.world, it.Runs).View
	}
	p.askFrom(from, pick(p.world, commands), nil)
}

// attendWork sees to whatever keeps work from ending, but answers no escalation.
func (p *person) attendWork() {
	c := p.coordinator
	if c == nil {
		return
	}
	if c.state.Controls().Paused {
		p.ask(board.ResumeWork{}, nil)
	}
	for _, it := range c.state.Items() {
		switch {
		case p.faults.any() || it.Phase.Over():
		case it.Phase == board.PhaseUnapproved:
			p.ask(board.Approve{Item: it.ID, RunResources: p.agents()}, nil)
		case len(it.After) > 0 && c.state.ItemRow(c.state.Item(it.After[0])).Standing != board.StandingWorking:
			p.ask(board.EditItem{Item: it.ID, After: new([]board.ItemID)}, nil)
		}
	}
	for _, v := range slices.DeleteFunc(c.state.Views(), p.runIsOver) {
		if c.alive() {
			p.attend(v)
		}
	}
}

func (p *person) runIsOver(v *board.View) bool {
	it := p.judge.items[v.Item]
	return it != nil && !it.Run(v.Run).Live()
}
