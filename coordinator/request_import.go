package coordinator

import (
	"context"

	"muster/board"
	"muster/coordinator/api"
	"muster/coordinator/tracker"
	"muster/coordinator/workspace"
)

// issues asks a tracker, and says which of its issues have an item.
func (c *coordinator) issues(ctx context.Context, request api.Request) (response api.Response, err error) {
	if len(request.Dirs) != 1 {
		return response, board.Refuse(board.Invalid, "%q is about one directory", request.Op)
	}
	dir, query := request.Dirs[0], request.Issues
	if err := checkDirectory(dir); err != nil {
		return response, err
	}
	switch query.Tracker {
	case board.TrackerGitHub:
		response.Candidates, err = tracker.GitHub(ctx, dir, request.Env, query.Named, query.Labels, query.Search)
	case board.TrackerBeads:
		response.Candidates, err = tracker.Beads(ctx, dir, request.Env, query.Named, query.Labels, query.Blocked)
	default:
		err = board.Refuse(board.Invalid, "there is no tracker %q to ask", query.Tracker)
	}
	if err != nil {
		return response, err
	}
	place, _ := workspace.Locate(ctx, dir, "", request.Env) // the import says what is wrong with it, and may name a base
	err = c.read(func() error { c.findImported(place, response.Candidates); return nil })
	return response, err
}

func (c *coordinator) findImported(place board.Place, candidates []board.Candidate) {
	find := c.state.ImportedIn(place)
	for i := range candidates {
		candidates[i].Item = find(candidates[i].Issue)
	}
}

// importIssues answers with the items of all the issues.
func (c *coordinator) importIssues(request api.Request) (response api.Response, err error) {
	common := request.NewItem
	facts, err := c.settleTerms(&common, request.Env)
	if err != nil {
		return response, err
	}
	response.Result, err = c.ask(request, board.Import{Candidates: request.Candidates, Checks: common.Checks, Terms: common.Terms, Facts: facts})
	if err != nil || response.Refusal != nil {
		return response, err
	}
	err = c.read(func() error {
		c.findImported(facts.Place, request.Candidates)
		response.Items = nil
		for _, candidate := range request.Candidates {
			if it := c.state.Item(candidate.Item); it != nil {
				response.Items = append(response.Items, api.ItemOf(c.state, it))
			}
		}
		return nil
	})
	return response, err
}
