package api

import (
	"cmp"
	"context"
	"os"

	"muster/board"
)

// AddItem drafts a WorkItem. An empty Dir is the working directory, or that of the view that it is from.
func (c *Client) AddItem(ctx context.Context, newItem NewItem) (result board.Result, err error) {
	contract := newItem.Contract
	contract.Title = cmp.Or(contract.Title, newItem.From.String()) // the view will give one
	if err := contract.Check(); err != nil {
		return result, err
	}
	if newItem.Dir != "" || newItem.From == 0 {
		if newItem.Dir, err = c.absolute(ctx, newItem.Dir); err != nil {
			return result, err
		}
	}
	if newItem.Attachments, err = c.carry(ctx, newItem.Attachments); err != nil {
		return result, err
	}
	response, err := c.call(ctx, Request{Op: OpAddItem, ID: newID(), NewItem: newItem, Env: os.Environ()})
	return response.Result, err
}

// Items returns the WorkItems on the board, or all of them.
func (c *Client) Items(ctx context.Context, all bool) ([]Item, error) {
	response, err := c.call(ctx, Request{Op: OpItems, All: all})
	return response.Items, err
}

// Item returns one WorkItem.
func (c *Client) Item(ctx context.Context, id board.ItemID) (Item, error) {
	if id == 0 {
		return Item{}, board.Refuse(board.NotFound, "no WorkItem was named")
	}
	response, err := c.call(ctx, Request{Op: OpItems, Item: id})
	return first(response.Items, err)
}

// HoldJobs keeps new Runs, checks and merges from starting until the client is closed.
func (c *Client) HoldJobs(ctx context.Context) error {
	_, err := c.call(ctx, Request{Op: OpHoldJobs})
	return err
}

// Brief returns all that a Run was told.
func (c *Client) Brief(ctx context.Context, run board.RunID) (string, error) {
	response, err := c.call(ctx, Request{Op: OpBrief, Run: run})
	return response.Brief, err
}

// Relocate says that a directory has been moved.
func (c *Client) Relocate(ctx context.Context, from, to string) (moved board.Relocate, err error) {
	if moved.From, err = c.absolute(ctx, from); err != nil {
		return moved, err
	}
	if moved.To, err = c.absolute(ctx, to); err != nil {
		return moved, err
	}
	_, err = c.Do(ctx, moved)
	return moved, err
}
