package tracker

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"muster/board"
)

// usualPriority is what beads gives an issue by default. There a lower number is more urgent.
const usualPriority = 2

type bead struct {
	ID, Title, Description, Design, Notes, Status string

	Priority   int
	Type       string `json:"issue_type"`
	Acceptance string `json:"acceptance_criteria"`
	// BlockedBy has the open issues that it waits for.
	BlockedBy    []string `json:"blocked_by"`
	Dependencies []struct {
		On   string `json:"depends_on_id"`
		Type string
	}
}

// isEpic reports whether it only gathers other issues, which are the work.
func (b bead) isEpic() bool { return b.Type == "epic" }

// Beads returns the issues with some ids or, given none, the ready ones that have all the labels.
// With followers it adds those that wait for no others than it returns.
func Beads(ctx context.Context, dir string, env, named, labels []string, followers bool) (all []board.Candidate, err error) {
	bd := program{"bd", dir, env}
	var chosen, blocked []bead
	if len(named) > 0 {
		chosen, err = showBeads(ctx, bd, named)
	} else {
		chosen, err = readyBeads(ctx, bd, labels)
	}
	if err == nil && (followers || len(named) > 0) {
		blocked, err = ask[[]bead](ctx, bd, "blocked", "--json")
	}
	if err != nil {
		return nil, err
	}
	if followers {
		whole, err := showBeads(ctx, bd, followersOf(chosen, blocked)) // the list of the blocked lacks some of their texts
		if err != nil {
			return nil, err
		}
		chosen = append(chosen, whole...)
	}
	for _, b := range chosen {
		if i := slices.IndexFunc(blocked, b.is); i >= 0 {
			b.BlockedBy = blocked[i].BlockedBy
		}
		for _, d := range b.Dependencies { // a bd without a database calls every open issue ready
			if d.Type == "blocks" && slices.ContainsFunc(chosen, bead{ID: d.On}.is) && !slices.Contains(b.BlockedBy, d.On) {
				b.BlockedBy = append(b.BlockedBy, d.On)
			}
		}
		all = append(all, b.candidate())
	}
	return all, nil
}

func (b bead) is(other bead) bool { return b.ID == other.ID }

func readyBeads(ctx context.Context, bd program, labels []string) ([]bead, error) {
	ready, err := ask[[]bead](ctx, bd, append([]string{"ready", "--json", "--limit=0"}, labelFlags(labels)...)...)
	return slices.DeleteFunc(ready, bead.isEpic), err
}

func showBeads(ctx context.Context, bd program, ids []string) (all []bead, err error) {
	if len(ids) == 0 {
		return nil, nil
	}
	found, err := ask[[]bead](ctx, bd, append([]string{"show", "--json", "--"}, ids...)...)
	if err == nil && len(found) != len(ids) { // bd may pass over one that it lacks
		missing := slices.DeleteFunc(slices.Clone(ids), func(id string) bool {
			return slices.ContainsFunc(found, func(b bead) bool { return b.ID == id })
		})
		return nil, board.Refuse(board.NotFound, "beads has no issue %s", board.Summarize(strings.Join(missing, " or ")))
	}
	for _, b := range found {
		if !slices.ContainsFunc(all, b.is) {
			all = append(all, b)
		}
	}
	return all, err
}

func followersOf(chosen, blocked []bead) (ids []string) {
	taken := map[string]bool{}
	for _, b := range chosen {
		taken[b.ID] = true
	}
	for more := true; more; {
		more = false
		for _, b := range blocked {
			free := len(b.BlockedBy) > 0 && !slices.ContainsFunc(b.BlockedBy, func(id string) bool { return !taken[id] })
			if free && !taken[b.ID] && b.Status == "open" && !b.isEpic() {
				ids, taken[b.ID], more = append(ids, b.ID), true, true
			}
		}
	}
	return ids
}

func (b bead) candidate() board.Candidate {
	c := board.Candidate{Issue: board.Issue{Tracker: board.TrackerBeads, Key: b.ID}, Priority: usualPriority - b.Priority, After: b.BlockedBy}
	acceptance := prose(b.Acceptance)
	c.Contract = contract(b.Title, b.Description, headed("Design", b.Design), headed("Notes", b.Notes), headed("Acceptance criteria", acceptance))
	if c.Criteria = board.OpenTasks(c.Goal); !board.HasTasks(acceptance) {
		for line := range strings.SplitSeq(acceptance, "\n") {
			if line = board.Plain(strings.TrimPrefix(strings.TrimPrefix(strings.TrimSpace(line), "- "), "* ")); line != "" && len(c.Criteria) < board.MaxCriteria {
				c.Criteria = append(c.Criteria, line)
			}
		}
	}
	return c
}

func headed(heading, text string) string {
	if strings.TrimSpace(text) == "" {
		return ""
	}
	return fmt.Sprintf("## %s\n\n%s", heading, text)
}

// Close closes an issue of beads. One that is closed already keeps its own reason and time.
func Close(ctx context.Context, env []string, task board.CloseIssue) error {
	bd := program{"bd", task.Dir, env}
	isClosed := func() (bool, error) {
		found, err := showBeads(ctx, bd, []string{task.Key})
		if err == nil && found[0].ID != task.Key { // bd completes the start of an id
			err = fmt.Errorf("beads no longer has %s", task.Key)
		}
		return err == nil && found[0].Status == "closed", err
	}
	if closed, err := isClosed(); closed || err != nil {
		return err
	}
	_, refused := bd.run(ctx, "close", "--reason="+task.Reason, "--", task.Key)
	// Its exit code does not settle it: some versions give 0 for a refusal, and the bd of a dead coordinator may have been first.
	if closed, err := isClosed(); closed || err != nil {
		return err
	}
	return cmp.Or(refused, errors.New("bd close did not close it"))
}
