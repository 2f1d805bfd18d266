package tui

import (
	"cmp"
	"strconv"
	"strings"

	"muster/board"
)

// itemForm is the fields that a new WorkItem and an edited one have in common.
type itemForm struct {
	form
	title, goal, criteria, checks              *formField
	risk, workflow, merge, priority, after, on *formField
	agent, reviewer, network, sandbox, tokens  *formField
}

// asConfigured leaves a new item's term to the configuration.
const asConfigured = "default"

// The choices of Auto-merge that open a pull request, and see it through.
const (
	byPull   = "by PR"
	pullOnly = "PR only"
)

func mergeChoice(terms board.Terms) string {
	switch {
	case !terms.PR:
		return yesOrNo(terms.AutoMerge)
	case terms.AutoMerge:
		return byPull
	}
	return pullOnly
}

func newItemForm() itemForm {
	f := itemForm{
		title: lineField("Title", "What do you want?"), goal: textField("Goal", "In full, if the title is not enough", 3),
		criteria: textField("Criteria", "What the reviewer must find true", 2), checks: textField("Checks", "Commands that must exit 0", 1),
		risk: choiceField("Risk", board.RiskMedium, board.Risks...), workflow: choiceField("Workflow", board.Reviewed, board.Workflows...),
		merge: choiceField("Auto-merge", no, no, yes, byPull, pullOnly), priority: lineField("Priority", "0"), after: lineField("After", "WorkItems that must be done first"),
		on: lineField("On", "A WorkItem to build on"),
	}
	f.agent, f.reviewer = lineField("Agent", "those of work.roles.implement"), lineField("Reviewer", "those of work.roles.review")
	f.agent.advice, f.reviewer.advice = "who writes it, such as: codex", "who reviews it, such as: claude:opus"
	f.network, f.sandbox = choiceField("Network", asConfigured, asConfigured, no, yes), choiceField("Sandbox", asConfigured, asConfigured, no, yes)
	f.network.advice, f.sandbox.advice = "let its contained writers use the network", "confine its setup and checks too"
	f.tokens = lineField("Max tokens", "no ceiling")
	f.tokens.advice = "it stops and asks you past this many, cached ones aside"
	f.criteria.advice, f.checks.advice = "one to a line", "one to a line"
	f.risk.advice = "low: findings do not block · high: another model reviews"
	f.workflow.advice = "oneshot: no review, at low risk · planned: parallel parts"
	f.merge.advice = "once it has passed · PR only: opens one, and you merge"
	f.priority.advice, f.after.advice = "higher goes first", "such as: w3 w4"
	f.on.advice = "starts on its accepted commit, without waiting for its merge"
	return f
}

func (f *itemForm) contract() board.Contract {
	return board.Contract{Title: f.title.value(), Goal: strings.TrimSpace(f.goal.value()), Criteria: f.criteria.list(), Checks: f.checks.list()}
}

func (f *itemForm) terms() (terms board.Terms, err error) {
	terms = board.Terms{Risk: board.Risk(f.risk.chosen), Workflow: board.Workflow(f.workflow.chosen), AutoMerge: f.merge.chosen == yes || f.merge.chosen == byPull}
	terms.PR = f.merge.chosen == byPull || f.merge.chosen == pullOnly
	terms.Writer, terms.ReviewedBy = f.agent.value(), f.reviewer.value()
	terms.Network, terms.Sandbox = f.network.chosen == yes, f.sandbox.chosen == yes
	if terms.Priority, err = strconv.Atoi(cmp.Or(f.priority.value(), "0")); err != nil {
		return terms, board.Refuse(board.Invalid, "the priority must be a whole number, not %q", f.priority.value())
	}
	if terms.MaxTokens, err = strconv.ParseInt(cmp.Or(f.tokens.value(), "0"), 10, 64); err != nil {
		return terms, board.Refuse(board.Invalid, "the ceiling of tokens must be a whole number, not %q", f.tokens.value())
	}
	terms.After = []board.ItemID{}
	for word := range strings.FieldsSeq(strings.ReplaceAll(f.after.value(), ",", " ")) {
		var id board.ItemID
		if err := id.UnmarshalText([]byte(word)); err != nil {
			return terms, err
		}
		terms.After = append(terms.After, id)
	}
	err = terms.On.UnmarshalText([]byte(strings.TrimSpace(f.on.value())))
	return terms, err
}
