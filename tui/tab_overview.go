package tui

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"

	"muster/board"
	"muster/coordinator/api"
	"muster/internal/digest"
	"muster/internal/home"
	"muster/internal/textutil"
	"muster/tui/paint"
)

// overview puts first what the person is wanted for, and last what they wrote themselves.
func (m *model) overview(t *pageText, it *board.Item, outlook api.Outlook) {
	derived := m.state.ItemRow(it)
	if _, ink := m.list.selected.state.look(t.Theme); derived.Reason != "" {
		t.entry(m.list.selected.state.sign(t.Theme)+" ", ink.Span(derived.Reason))
	}
	if len(it.Warnings()) > 0 {
		t.heading("Warnings", "")
		for _, w := range it.Warnings() {
			t.entry(t.Alert.Paint("! "), paint.Span{Text: w.Text})
		}
	}
	pressing := it.Phase == board.PhaseUnapproved || it.Phase != board.PhaseAccepted && it.Phase.Active() && len(outlook.Obstacles) > 0
	if pressing {
		permissions(t, it, outlook)
	}
	if len(it.Actions) > 0 {
		t.heading("Actions", "")
		m.graph(t, it)
	}
	t.heading("Checks", "")
	checks(t, it, false)
	if len(it.Findings) > 0 {
		t.heading("Findings", "")
		findings(t, it)
	}
	if arguments := it.Arguments(); len(arguments) > 0 {
		t.heading("Disputes", "")
		disputes(t, arguments)
	}
	if delays := board.Delays(it.Failovers, it.LimitWaits); len(delays) > 0 {
		t.heading("Failovers and limits", "")
		for _, s := range delays {
			t.entry(t.Faint.Paint(m.clock(s.At)+" "), paint.Span{Text: s.Summary})
		}
	}
	t.heading("Goal", "")
	if goal := cmp.Or(it.Goal, it.Title); it.Issue.Key != "" && it.Phase == board.PhaseUnapproved {
		t.plain("", goal) // Markdown can hide words from the person who is to approve them
	} else {
		t.markdown("", goal)
	}
	if len(it.Criteria) > 0 {
		t.heading("Criteria", "")
		criteria(t, it)
	}
	m.stack(t, it)
	t.heading("Terms", "")
	terms(t, it, m.state.UsageOf(it))
	if !pressing {
		permissions(t, it, outlook)
	}
	if len(it.PlanChanges) > 0 {
		t.heading("Changes of plan", "")
		for _, plan := range it.PlanChanges {
			t.entry(t.Faint.Paint(m.clock(plan.At)+" "), paint.Span{Text: plan.Reason}, t.Faint.Span(": "+strings.Join(plan.Changes, ", ")))
		}
	}
}

// graph draws the Actions that still count, each indented one further than the
// deepest that it comes after.
func (m *model) graph(t *pageText, it *board.Item) {
	const maxIndent, maxName = 6, 24
	depths := map[board.ActionID]int{}
	var depth func(board.ActionID) int
	depth = func(id board.ActionID) int {
		if _, known := depths[id]; !known {
			depths[id] = 0
			for _, before := range it.Action(id).DependsOn {
				depths[id] = max(depths[id], depth(before)+1)
			}
		}
		return depths[id]
	}
	actions := slices.DeleteFunc(slices.Clone(it.Actions), func(a *board.Action) bool { return a.Status == board.ActionReplaced })
	slices.SortStableFunc(actions, func(a, b *board.Action) int { return depth(a.ID) - depth(b.ID) })
	labels, width := make([]string, len(actions)), 0
	for i, a := range actions {
		if d := min(depth(a.ID), maxIndent); d > 0 {
			labels[i] = paint.Spaces(2*d-2) + t.Line.Paint("╰ ")
		}
		labels[i] += m.stateOfStep(it, a).sign(t.Theme) + " " + t.Cut(board.Plain(string(a.ID)), maxName)
		width = max(width, t.Width(labels[i]))
	}
	for i, a := range actions {
		ink := t.Faint
		if a.Status == board.ActionRunning || a.Stuck() {
			ink = ""
		}
		t.lines = append(t.lines, t.Fit(labels[i], width+2)+ink.Paint(t.Cut(board.Plain(m.state.ActionSummary(it, a)), t.width-width-2)))
	}
}

func (m *model) stateOfStep(it *board.Item, a *board.Action) rowState {
	if run := it.LastRun(a.ID); run != nil && m.state.NeedsPerson(run) != "" {
		return stateNeedsInput
	}
	return stateOfAction(a.Status)
}

func terms(t *pageText, it *board.Item, used board.Usage) {
	t.fact("workflow", fmt.Sprintf("%s, at %s risk", it.Workflow, it.Risk))
	t.fact("agent", it.Writer)
	t.fact("reviewer", it.ReviewedBy)
	if it.Place.Isolated() {
		when := "when you say so"
		if it.AutoMerge {
			when = "by itself"
		}
		if it.LandsByPull() {
			when = "by pull request, " + when
		}
		t.fact("directory", home.Abbreviate(it.Place.Dir))
		t.fact("branch", it.Place.Branch)
		t.fact("merges", "into "+it.Place.Base+", "+when)
		baseFacts(t, it)
	} else {
		t.fact("directory", home.Abbreviate(it.Place.Dir)+", not isolated: it works on your own files")
	}
	if subject, _, _ := strings.Cut(it.LandingMessage(), "\n"); it.Landing == board.LandSquash && it.Head != "" && subject != it.Title {
		t.fact("subject", subject)
	}
	for _, command := range it.RepoConfig.Setup {
		t.fact("setup", verbatim(command))
	}
	for _, attachment := range it.Attachments {
		t.fact("attached", path.Base(attachment))
	}
	if it.Priority != 0 {
		t.fact("priority", strconv.Itoa(it.Priority))
	}
	t.fact("after", joinIDs(it.After))
	t.fact("on", it.On.String())
	t.fact("from", it.Origin.View.String())
	t.fact("issue", it.Issue.String())
	t.fact("request", it.Reference)
	t.fact("it is", it.ShownPull().Summary())
	if len(it.Runs) > 0 {
		t.fact("spent", textutil.Count(len(it.Runs), "Run")+", "+textutil.Count(it.Counters.Revisions, "revision"))
	}
	t.fact("tokens", digest.Tokens(used))
	if it.MaxTokens > 0 {
		t.fact("ceiling", fmt.Sprintf("%d tokens, cached ones aside", it.TokensExcused+it.MaxTokens))
	}
}

func joinIDs(ids []board.ItemID) string {
	names := make([]string, len(ids))
	for i, id := range ids {
		names[i] = id.String()
	}
	return strings.Join(names, " ")
}
