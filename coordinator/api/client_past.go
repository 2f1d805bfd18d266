package api

import (
	"context"

	"muster/board"
)

// Live returns the board as it stands, without the archive.
func (c *Client) Live(ctx context.Context) (*board.State, error) {
	return c.await(ctx, Request{Op: OpSubscribe, Live: true}, nil, func(*board.State) (bool, error) { return true, nil }, nil)
}

// Archive returns the rows that a subscription to the whole board leaves out, among
// others, for [board.State.Recall].
func (c *Client) Archive(ctx context.Context) (board.Changes, error) {
	response, err := c.call(ctx, Request{Op: OpArchive})
	return response.Update.Changes, err
}

// ListWithArchived returns the views on the board, and the archived ones whose name
// or id begins with a prefix.
func (c *Client) ListWithArchived(ctx context.Context, prefix string) ([]View, error) {
	response, err := c.call(ctx, Request{Op: OpList, All: true, Ref: prefix})
	return response.Views, err
}
