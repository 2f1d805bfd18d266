package board

import (
	"fmt"
	"slices"
	"strings"
)

// pullBody describes an item's branch by its contract, its Runs' summaries, its checks and its last review.
func (it *Item) pullBody() string {
	var changes, checks []string
	for _, a := range it.Actions {
		if a.Kind == ActionImplement && a.Status == ActionSucceeded {
			changes = append(changes, a.Result)
		}
	}
	for _, row := range it.CheckRows() {
		if row.State != CheckNotRun && row.Commit == it.Head { // results outlast a revision
			checks = append(checks, row.Summary)
		}
	}
	if len(checks) == 0 {
		checks = []string{"None has run on these changes."}
	}
	return strings.TrimSpace(it.Goal + markdownList("Criteria", it.Criteria) + markdownList("Changes", changes) +
		markdownList("Checks", checks) + markdownList("Review", lastReviewLines(it)) + markdownList("Accepted by hand, overruling", it.Overruling.Objections))
}

// pullBodyAt says first if what is pushed is not the commit that the body tells of.
func pullBodyAt(pushed, checked, body string) string {
	if checked == "" || checked == pushed {
		return body
	}
	return fmt.Sprintf("**The branch has changed since %.12s, and no check or review below has seen that.**\n\n%s", checked, body)
}

func lastReviewLines(it *Item) []string {
	for _, r := range slices.Backward(it.Runs) {
		if r.Role != RoleReview || r.Status != RunSucceeded || r.Report == nil {
			continue
		}
		lines := []string{fmt.Sprintf("By the agent %s, of %.12s: %s", r.Program.Identity(), r.Commit, r.Report.Summary)}
		for _, f := range r.Report.Findings {
			lines = append(lines, fmt.Sprintf("**%s**: %s", f.Severity, f.Note))
		}
		return lines
	}
	return nil
}

// markdownList is a Markdown list under a heading, or nothing.
func markdownList(heading string, entries []string) (text string) {
	for _, entry := range entries {
		text += "\n- " + strings.ReplaceAll(strings.TrimSpace(entry), "\n", "\n  ")
	}
	if text == "" {
		return ""
	}
	return "\n\n## " + heading + "\n" + text
}
