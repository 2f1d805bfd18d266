package api

import (
	"context"
	"os"

	"muster/board"
)

// Start makes a view whose session gets this process's environment. An empty
// Dir is the working directory.
func (c *Client) Start(ctx context.Context, start Start) (result board.Result, err error) {
	if start.Prompt != "" {
		if err := board.CheckText(start.Prompt); err != nil {
			return result, err
		}
	}
	if start.Dir, err = absolute(start.Dir); err != nil {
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
	if err != nil {
		return View{}, err
	}
	return response.Views[0], nil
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
