package api

import (
	"context"

	"muster/board"
)

// OpRead is [OpDiff] with what the person has read.
const OpRead Op = "read" // View or Item, Look

// Diff returns the changes of a view or else an item: in a worktree of muster's, those against the
// base, and elsewhere what is uncommitted. After an item's merge they are what that brought in.
func (c *Client) Diff(ctx context.Context, view board.ViewID, item board.ItemID) (string, error) {
	response, err := c.query(ctx, Request{Op: OpDiff, View: view, Item: item})
	return response.Text, err
}

// Read is [Client.Diff] that also says how much of each file the person had read.
func (c *Client) Read(ctx context.Context, view board.ViewID, item board.ItemID, asked board.Look) (string, []board.ChangedFile, error) {
	response, err := c.query(ctx, Request{Op: OpRead, View: view, Item: item, Look: asked})
	return response.Text, response.Files, err
}
