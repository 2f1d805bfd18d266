package github

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"muster/board"
)

// Look asks about pull requests of one repository, and gives a sighting for each.
func (g GH) Look(ctx context.Context, repo Repo, watches []board.Watch, access Access) []board.Sighting {
	sightings := make([]board.Sighting, len(watches))
	r, failed := g.read(ctx, repo, watches)
	for i := range watches {
		err := failed
		switch {
		case err != nil:
		case r.pulls[i] == nil:
			err = r.missing
		default:
			sightings[i], err = g.sighting(ctx, repo, r.pulls[i], access)
			sightings[i].Facts.Methods = r.methods
		}
		if err != nil {
			sightings[i] = board.Sighting{Trouble: TroubleOf(err)}
			if sightings[i].Trouble.Kind != board.TroubleOther {
				failed = err // the others would meet it too
			}
		}
	}
	return sightings
}

func (g GH) sighting(ctx context.Context, repo Repo, n *node, access Access) (s board.Sighting, err error) {
	if err := g.complete(ctx, repo.Host, n); err != nil {
		return s, err
	}
	s = board.Sighting{
		State: cmp.Or(states[n.State], board.PullOpen), Review: cmp.Or(decisions[n.ReviewDecision], board.ReviewNone),
		Draft: n.IsDraft, Conflicts: n.Mergeable == "CONFLICTING", Queued: n.IsInMergeQueue, WillMerge: n.AutoMergeRequest != nil,
		Facts: board.PullFacts{
			Head: n.HeadRefOid, Base: n.BaseRef.Target.Oid, BaseChecked: n.BaseRef.Target.StatusCheckRollup.State != "", Merge: n.MergeCommit.Oid,
			Blocked: n.MergeStateStatus == "BLOCKED", Behind: n.MergeStateStatus == "BEHIND",
		},
	}
	for _, last := range n.TimelineItems.Nodes {
		s.Dequeued = last.Reason
	}
	for _, c := range n.checks().Nodes {
		if !slices.ContainsFunc(n.checks().Nodes, c.supersededBy) {
			s.Checks = append(s.Checks, c.remote())
		}
	}
	if s.State == board.PullOpen {
		s.Comments, err = g.unanswered(ctx, repo, n, access)
	}
	return s, err
}

var (
	states    = map[string]board.PullState{"MERGED": board.PullMerged, "CLOSED": board.PullClosed}
	decisions = map[string]board.PullReview{
		"APPROVED": board.ReviewApproved, "CHANGES_REQUESTED": board.ReviewChangesRequested, "REVIEW_REQUIRED": board.ReviewRequired,
	}
	// results has the conclusions of check runs and the states of commit statuses. Any other is still to come.
	results = map[string]board.PullChecks{
		"SUCCESS": board.ChecksPassed, "NEUTRAL": board.ChecksPassed, "SKIPPED": board.ChecksPassed,
		"FAILURE": board.ChecksFailed, "ERROR": board.ChecksFailed, "TIMED_OUT": board.ChecksFailed, "STARTUP_FAILURE": board.ChecksFailed,
		"CANCELLED": board.ChecksCancelled, "STALE": board.ChecksCancelled, "ACTION_REQUIRED": board.ChecksCancelled,
	}
)

// check is a CheckRun or a StatusContext.
type check struct {
	DatabaseID                                   int64
	Name, Conclusion, DetailsURL, Title, Summary string
	CheckSuite                                   struct {
		App         struct{ Slug string }
		WorkflowRun struct {
			Event    string
			Workflow struct{ Name string }
		}
	}

	Context, State, Description, TargetURL string
}

// supersededBy reports whether another is a later run of the same job. GitHub goes on listing the earlier one.
func (c check) supersededBy(other check) bool {
	return other.DatabaseID > c.DatabaseID && other.Name == c.Name && other.CheckSuite == c.CheckSuite
}

func (c check) remote() board.RemoteCheck {
	r := board.RemoteCheck{
		Name: c.Name + c.Context, Result: cmp.Or(results[c.Conclusion+c.State], board.ChecksPending), URL: c.DetailsURL + c.TargetURL,
		Output: strings.TrimSpace(c.Title + "\n" + c.Summary + c.Description),
	}
	if cmp.Or(c.CheckSuite.App.Slug, "github-actions") == "github-actions" {
		r.Job = c.DatabaseID
	}
	return r
}
