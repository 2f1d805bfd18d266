package cli

import (
	"cmp"
	"fmt"
	"strings"

	"muster/board"
	"muster/coordinator/api"
)

// shownOutputLines is how much of a failed check's output is shown. JSON has the rest.
const shownOutputLines = 20

var checkStyles = map[board.CheckState]style{
	board.CheckNotRun: faint, board.CheckPassed: green, board.CheckFailed: red, board.CheckOutdated: green, board.CheckSucceeded: green,
}

func (o *output) checkLines(it api.Item) (lines []string) {
	if len(it.Checks) == 0 {
		return []string{o.paint(yellow, "unchecked: there are no check commands")}
	}
	for _, check := range it.CheckResults {
		line := o.cell(checkStyles[check.State], check.Summary)
		if check.Commit != "" {
			line += o.paint(faint, fmt.Sprintf(" on %.8s", check.Commit))
		}
		if check.State == board.CheckOutdated {
			line += o.paint(yellow, " (to be run again)")
		}
		lines = append(lines, line)
		if check.State == board.CheckFailed {
			output := o.paragraph(check.Output, len(sectionIndent))
			lines = append(lines, output[max(len(output)-shownOutputLines, 0):]...)
		}
	}
	return lines
}

var severityStyles = map[board.Severity]style{board.Blocking: red, board.Advisory: faint}

func (o *output) findingLines(findings []board.Finding) (lines []string) {
	for _, f := range findings {
		label := o.cell(faint, cmp.Or(o.id(f.Run), "you")) + " " + o.cell(severityStyles[f.Severity], f.Severity)
		lines = append(lines, o.labelled(label, strings.TrimPrefix(f.Criterion+": "+f.Note, ": "))...)
	}
	return lines
}

func (o *output) warningLines(warnings []board.Warning) (lines []string) {
	for _, w := range warnings {
		lines = append(lines, o.labelled(o.paint(yellow, "!"), w.Text)...)
	}
	return lines
}

var assessmentStyles = map[board.AssessmentResult]style{board.Met: green, board.NotMet: red, board.Unverified: yellow}

// criterionLines gives each the last review's word, if there has been a review.
func (o *output) criterionLines(it api.Item) (lines []string) {
	if len(it.Assessments) == 0 {
		return o.bullets(it.Criteria)
	}
	for _, a := range it.Assessments {
		label := o.paint(assessmentStyles[a.Result], fmt.Sprintf("%-*s", len(board.Unverified), a.Result))
		lines = append(lines, o.labelled(label, remarkText(board.Remark{Text: a.Criterion, Effect: a.Evidence}))...)
	}
	return lines
}

func (o *output) disputeLines(disputes []board.Argument) (lines []string) {
	for _, d := range disputes {
		outcome := strings.TrimSuffix(string(d.Outcome)+": "+d.Answer, ": ")
		lines = append(lines, o.labelled(o.cell(faint, d.Run), remarkText(board.Remark{Text: d.Finding + "\nThe writer: " + d.Reason, Effect: outcome}))...)
	}
	return lines
}
