package workspace

import (
	"fmt"
	"slices"
	"strings"

	"muster/board"
)

// PullOfView describes a view's branch by its name and last reply. It refuses
// while anything may be writing there, so the state must be the whole board's.
func PullOfView(state *board.State, v *board.View) (Pull, error) {
	if it := state.ItemAround(v); it != nil {
		return Pull{}, board.Refuse(board.Invalid, "%s works on %s's branch; open the pull request of that", v.Name, it.ID)
	}
	if err := state.Undisturbed(v); err != nil {
		return Pull{}, err
	}
	return Pull{Title: v.Name, Body: v.Reply, place: state.PlaceOf(v), record: board.RecordPull{View: v.ID}}, nil
}

// PullOfItem describes an item's branch by its contract, its Runs' summaries,
// its checks and its last review. It refuses as [PullOfView] does.
func PullOfItem(state *board.State, it *board.Item) (Pull, error) {
	if !it.Place.Isolated() {
		return Pull{}, board.Refuse(board.Invalid, "%s is not in a git repository, so there is no branch to push", it.ID)
	}
	if err := state.ItemUndisturbed(it); err != nil {
		return Pull{}, err
	}
	return Pull{Title: it.Title, Body: itemBody(it), place: it.Place, commit: it.Head, record: board.RecordPull{Item: it.ID}}, nil
}

func itemBody(it *board.Item) string {
	var changes, checks []string
	for _, a := range it.Actions {
		switch {
		case a.Kind == board.ActionImplement && a.Status == board.ActionSucceeded:
			changes = append(changes, a.Result)
		case a.Kind == board.ActionVerify && a.Commit == it.Head: // it keeps its results through a revision
			for _, check := range a.Checks {
				checks = append(checks, it.SummaryOf(check))
			}
		}
	}
	if len(checks) == 0 {
		checks = []string{"None has run on these changes."}
	}
	return strings.TrimSpace(it.Goal + listed("Criteria", it.Criteria) + listed("Changes", changes) +
		listed("Checks", checks) + listed("Review", lastReview(it)) + listed("Accepted by hand, overruling", it.Overruling.Objections))
}

// bodyFor says first if what was pushed is not what the body tells of.
func (p Pull) bodyFor(tip string) string {
	if p.commit == "" || p.commit == tip {
		return p.Body
	}
	return fmt.Sprintf("**The branch has changed since %.12s, and no check or review below has seen that.**\n\n%s", p.commit, p.Body)
}

func lastReview(it *board.Item) []string {
	for _, r := range slices.Backward(it.Runs) {
		if r.Role != board.RoleReview || r.Status != board.RunSucceeded || r.Report == nil {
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

// listed is a Markdown list under a heading, or nothing.
func listed(heading string, entries []string) (text string) {
	for _, entry := range entries {
		text += "\n- " + strings.ReplaceAll(strings.TrimSpace(entry), "\n", "\n  ")
	}
	if text == "" {
		return ""
	}
	return "\n\n## " + heading + "\n" + text
}
