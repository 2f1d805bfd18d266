package api

import (
	"cmp"
	"context"
	"errors"
	"os"

	"muster/board"
)

// Start makes a view whose session gets this process's environment. An empty
// Dir is the working directory.
func (c *Client) Start(ctx context.Context, start Start) (result board.Result, err error) {
	if start.Prompt != "" || len(start.Attach) > 0 {
		if err := board.CheckMessage(start.Prompt, len(start.Attach)); err != nil {
			return result, err
		}
	}
	if start.Attach, err = c.carry(ctx, start.Attach); err != nil {
		return result, err
	}
	if start.Dir, err = c.absolute(ctx, start.Dir); err != nil {
		return result, err
	}
	response, err := c.call(ctx, Request{Op: OpStart, ID: newID(), Start: start, Env: os.Environ()})
	return response.Result, err
}

// Resume is [board.Resume] with this process's environment.
func (c *Client) Resume(ctx context.Context, resume board.Resume) (board.Result, error) {
	return c.do(ctx, resume, Request{Env: os.Environ()})
}

// List returns the views on the board, or all of them.
func (c *Client) List(ctx context.Context, all bool) ([]View, error) {
	response, err := c.call(ctx, Request{Op: OpList, All: all})
	return response.Views, err
}

// Show returns the view with an id or name.
func (c *Client) Show(ctx context.Context, ref string) (View, error) {
	response, err := c.call(ctx, Request{Op: OpShow, Ref: ref})
	return first(response.Views, err)
}

// Find returns the id of the view with an id or name.
func (c *Client) Find(ctx context.Context, ref string) (board.ViewID, error) {
	response, err := c.call(ctx, Request{Op: OpFind, Ref: ref})
	return response.View, err
}

// Queue returns a view's unfinished messages, or all that are kept.
func (c *Client) Queue(ctx context.Context, ref string, all bool) ([]Message, error) {
	response, err := c.call(ctx, Request{Op: OpQueue, Ref: ref, All: all})
	return response.Messages, err
}

// first returns the row that an answer should hold.
func first[Row any](rows []Row, err error) (row Row, _ error) {
	if err != nil || len(rows) == 0 {
		return row, cmp.Or(err, errors.New("the coordinator's answer is empty"))
	}
	return rows[0], nil
}
