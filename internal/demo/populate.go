package demo

import (
	"context"
	"errors"
	"time"

	"muster/board"
	"muster/coordinator/api"
	"muster/internal/config"
)

// populateTimeout bounds the wait for the opening scene.
const populateTimeout = time.Minute

// populate does what a person would have done before opening the board. From
// there on, only the agents' scripts and muster's own rules move anything.
func populate(ctx context.Context, client *api.Client) error {
	ctx, cancel := context.WithTimeout(ctx, populateTimeout)
	defer cancel()
	p := person{ctx: ctx, client: client}
	old := p.start("readme-typos", askTypos, false)
	p.send(p.start("login-loop", askLogin, true), askChangelog, askSummary)
	p.do(board.AskApproach{View: p.start("gift-cards", "", false), Task: askGiftCards})
	export := p.newItem(board.Contract{
		Title: titleExport, Goal: "Accounting wants the orders in a spreadsheet.",
		Criteria: []string{"One row for each order", "Any product name survives"},
	}, board.Terms{Workflow: board.Reviewed, AutoMerge: true})
	total := p.newItem(board.Contract{
		Title: titleTotal, Goal: "Print the sum of all orders.", Criteria: []string{"The sum is in cents"},
	}, board.Terms{Workflow: board.Oneshot, Risk: board.RiskLow})
	p.newItem(board.Contract{Title: titleCount, Goal: "Print how many orders there are."}, board.Terms{})
	p.do(board.Approve{Item: export})
	p.do(board.Approve{Item: total})
	p.send(p.start("faster-search", askSearch, true), askChangelog)
	p.start("docs-pass", askDocs, true)
	p.start("price-rounding", askPrice, true)
	p.start("old-orders", askArchive, false)
	p.finish(old)
	return p.err
}

// person stops at the first error, and keeps it.
type person struct {
	ctx    context.Context
	client *api.Client
	err    error
}

func (p *person) do(command board.Command) {
	if p.err == nil {
		_, p.err = p.client.Do(p.ctx, command)
	}
}

func (p *person) start(name, prompt string, worktree bool) board.ViewID {
	var result board.Result
	if p.err == nil {
		result, p.err = p.client.Start(p.ctx, api.Start{Choice: config.Choice{Agent: coder}, Name: name, Prompt: prompt, Worktree: worktree})
	}
	return result.View
}

func (p *person) send(view board.ViewID, texts ...string) {
	for _, text := range texts {
		p.do(board.Send{View: view, Text: text})
	}
}

func (p *person) newItem(contract board.Contract, terms board.Terms) board.ItemID {
	var result board.Result
	contract.Checks = []string{testCommand}
	if p.err == nil {
		result, p.err = p.client.AddItem(p.ctx, api.NewItem{Contract: contract, Terms: terms})
	}
	return result.Item
}

// finish marks a view done once its turn has ended.
func (p *person) finish(view board.ViewID) {
	if p.err == nil {
		_, p.err = p.client.AwaitView(p.ctx, view, nil, func(state *board.State, v *board.View) (bool, error) {
			row := state.Row(v)
			if row.State == board.StateFailed {
				return false, errors.New(row.Summary)
			}
			return row.State == board.StateIdle && row.AtRest && v.Reply != "", nil
		}, nil)
	}
	p.do(board.Done{View: view})
}
