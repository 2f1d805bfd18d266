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

// checks lists the contract's commands with their latest results.
func checks(t *pageText, it *board.Item, withOutput bool) {
	if len(it.Checks) == 0 {
		t.entry("", t.Alert.Span("None: this work is unchecked."))
	}
	for _, check := range it.CheckRows() {
		state, result := describeCheck(check)
		t.entry(state.sign(t.Theme)+" ", t.Code.Span(verbatim(check.Command)), t.Faint.Span("  "+result))
		if withOutput && check.State != board.CheckNotRun {
			t.output(check.Output)
			t.gap()
		}
	}
}

func describeCheck(check board.CheckRow) (rowState, string) {
	took, result := ", "+check.Took.Round(10*time.Millisecond).String(), "exit "+strconv.Itoa(check.Exit)
	switch check.State {
	case board.CheckNotRun:
		return stateWaiting, "not run"
	case board.CheckPassed:
		return stateDone, "passed" + took
	case board.CheckOutdated:
		return stateWaiting, "last time: passed" + took
	case board.CheckSucceeded:
		return stateDone, result + took
	case board.CheckFailed:
	}
	if check.TimedOut {
		result = "timed out"
	} else if len(check.Changed) > 0 {
		result += ", changed " + board.NameFiles(check.Changed)
	}
	return stateFailed, strings.TrimSuffix(result+took+"; "+check.Base.String(), "; ")
}

// findings lists them latest first. Those that a later review has overtaken are faint.
func findings(t *pageText, it *board.Item) {
	for _, f := range slices.Backward(it.Findings) {
		ink, severity, by := paint.Ink(""), t.Alert, cmp.Or(f.Run.String(), "you")
		switch {
		case it.Overtaken(f):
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
