package api

import (
	"context"
	"os"

	"muster/board"
)

// IssueQuery chooses among the issues of a directory's tracker.
type IssueQuery struct {
	Tracker board.Tracker `json:"tracker"`
	// Named are numbers, addresses or ids. Without any, the rest narrows down what is open on GitHub, or ready in beads.
	Named  []string `json:"named,omitempty"`
	Labels []string `json:"labels,omitempty"`
	Search string   `json:"search,omitempty"`
	// Blocked adds the issues of beads that wait only for those that are chosen.
	Blocked bool `json:"blocked,omitempty"`
}

// Issues asks a tracker. If it has more than [board.MaxImport] to give, so has the answer.
func (c *Client) Issues(ctx context.Context, dir string, query IssueQuery) ([]board.Candidate, error) {
	dir, err := c.absolute(ctx, dir)
	if err != nil {
		return nil, err
	}
	response, err := c.query(ctx, Request{Op: OpIssues, Dirs: []string{dir}, Issues: query})
	return response.Candidates, err
}

// Imported is the item of an issue.
type Imported struct {
	Item
	// New is set unless an earlier import made it.
	New bool `json:"new"`
}

// Import drafts the issues that have no item yet, with the directory, base, checks and terms
// of common. It returns the items of them all, in their order.
func (c *Client) Import(ctx context.Context, common NewItem, candidates []board.Candidate) (all []Imported, err error) {
	if len(candidates) > board.MaxImport {
		return nil, board.ErrTooManyIssues
	}
	if common.Dir, err = c.absolute(ctx, common.Dir); err != nil {
		return nil, err
	}
	response, err := c.call(ctx, Request{Op: OpImport, ID: newID(), NewItem: common, Candidates: candidates, Env: os.Environ()})
	for _, item := range response.Items {
		all = append(all, Imported{item, response.Item != 0 && item.ID >= response.Item})
	}
	return all, err
}
