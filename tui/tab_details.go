package tui

import (
	"cmp"
	"strings"

	"muster/board"
	"muster/tui/paint"
)

// details is the page of a step: what it was asked, and what came of that.
func (m *model) details(t *pageText, it *board.Item) {
	step := m.selectedID().(stepID)
	if a := it.Action(step.action); a != nil {
		t.fact("kind", string(a.Kind))
		t.fact("status", string(a.Status))
		for _, before := range a.DependsOn {
			t.fact("after", string(before))
		}
		t.section("Objective", a.Objective)
		t.section("Guidance", strings.Join(a.Guidance, "\n\n"))
		if step.run == 0 {
			t.section("Result", a.Result)
		}
		if a.Kind == board.ActionVerify {
			t.heading("Checks", "")
			checks(t, it, true)
		}
	}
	if run := step.runIn(it); run != nil {
		t.heading("Run "+run.ID.String(), t.Faint.Paint(m.clock(run.Started)))
		t.fact("agent", run.Program.Identity().String())
		t.fact("status", string(run.Status))
		t.fact("says", resultOf(run))
		t.fact("refused", run.Problem)
		for _, evidence := range cmp.Or(run.Report, &board.Report{}).Evidence {
			t.fact("evidence", evidence)
		}
	}
}

// briefPage shows a brief as the agent got it, and so not as Markdown.
func (m *model) briefPage() *page {
	var brief fetched[string]
	return &page{
		name: tabBrief, of: m.selectedID(),
		fetch: func(m *model) {
			brief.refresh(m, func() func() (string, error) {
				run := m.selectedRun().ID
				return func() (string, error) { return m.machine.Brief(m.ctx, run) }
			})
		},
		fill: func(t *pageText) { t.entry("", paint.Span{Text: cmp.Or(brief.whyEmpty(), brief.value)}) },
	}
}
