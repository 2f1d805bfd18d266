package tui

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"time"

	"muster/board"
	"muster/tui/paint"
)

// checks lists the contract's commands with their latest results, and says
// when those are of work that has changed since.
func checks(t *pageText, it *board.Item, withOutput bool) {
	if len(it.Checks) == 0 {
		t.entry("", t.Alert.Span("None: this work is unchecked."))
	}
	verify := cmp.Or(it.Action(board.ActionID(board.ActionVerify)), &board.Action{})
	for _, command := range it.Checks {
		at := slices.IndexFunc(verify.Checks, func(c board.Check) bool { return c.Command == command })
		if at < 0 {
			t.entry(stateWaiting.sign(t.Theme)+" ", t.Code.Span(verbatim(command)), t.Faint.Span("  not run"))
			continue
		}
		check := verify.Checks[at]
		state, result := stateFailed, "exit "+strconv.Itoa(check.Exit)
		switch {
		case check.TimedOut:
			result = "timed out"
		case len(check.Changed) > 0:
			result += ", changed " + board.NameFiles(check.Changed)
		case check.Passed() && it.Overruled():
			state = stateDone
		case check.Passed():
			state, result = stateDone, "passed"
		}
		result += ", " + check.Took.Round(10*time.Millisecond).String()
		if check.Base.Result != "" {
			result += "; " + check.Base.String()
		}
		if verify.Status != board.ActionSucceeded && verify.Status != board.ActionFailed && !it.Overruled() {
			state, result = stateWaiting, "last time: "+result
		}
		t.entry(state.sign(t.Theme)+" ", t.Code.Span(verbatim(command)), t.Faint.Span("  "+result))
		if withOutput {
			t.output(check.Output)
			t.gap()
		}
	}
}

// findings lists them latest first. Those that a later review has overtaken are faint.
func findings(t *pageText, it *board.Item) {
	var latest board.RunID
	for _, run := range it.Runs {
		if run.Role == board.RoleReview && run.Status == board.RunSucceeded {
			latest = run.ID
		}
	}
	for _, f := range slices.Backward(it.Findings) {
		ink, severity, by := paint.Ink(""), t.Alert, cmp.Or(f.Run.String(), "you")
		switch {
		case f.Run != latest && (f.Run != 0 || !it.Overruled() && (it.Phase == board.PhaseAccepted || it.Phase.Over())):
			ink, severity, by = t.Faint, t.Faint, by+", before the last revision"
		case f.Severity == board.Blocking:
			severity = t.Danger
		}
		t.entry(severity.Paint(string(f.Severity))+" ", ink.Span(strings.TrimPrefix(f.Criterion+": "+f.Note, ": ")), t.Faint.Span(" ("+by+")"))
	}
}

// criteria gives each the last review's word, if there has been a review.
func criteria(t *pageText, it *board.Item) {
	assessments := it.Assessments()
	for i, criterion := range it.Criteria {
		if assessments == nil {
			t.entry(t.Faint.Paint("• "), paint.Span{Text: criterion})
			continue
		}
		a := assessments[i]
		state := map[board.AssessmentResult]rowState{board.Met: stateDone, board.NotMet: stateFailed, board.Unverified: stateWaiting}[a.Result]
		word := strings.TrimSuffix(strings.ReplaceAll(string(a.Result), "_", " ")+": "+a.Evidence, ": ")
		t.entry(state.sign(t.Theme)+" ", paint.Span{Text: criterion}, t.Faint.Span("  "+word))
	}
}

func disputes(t *pageText, arguments []board.Argument) {
	for _, a := range slices.Backward(arguments) {
		text := "\nThe writer: " + a.Reason
		if a.Answer != "" {
			text += "\nThe review: " + a.Answer
		}
		t.entry(t.Alert.Paint(string(a.Outcome))+" ", paint.Span{Text: a.Finding}, t.Faint.Span(text))
	}
}
