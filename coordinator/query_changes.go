package coordinator

import (
	"cmp"
	"context"

	"muster/board"
	"muster/coordinator/api"
	"muster/coordinator/workspace"
)

func (c *coordinator) changesOf(ctx context.Context, request api.Request) (workspace.Changes, error) {
	var it *board.Item
	var v *board.View
	var place board.Place
	err := c.read(func() (err error) {
		if request.Item != 0 {
			it, err = c.state.FindItem(request.Item)
		} else if v, err = c.state.FindView(request.View); err == nil {
			place = c.state.PlaceOf(v)
		}
		return err
	})
	switch {
	case err != nil:
		return workspace.Changes{}, err
	case it != nil:
		return workspace.ChangesOfItem(ctx, it, request.Env)
	}
	return workspace.ChangesOfView(ctx, place, v.Dir, request.Env)
}

func (c *coordinator) diff(ctx context.Context, request api.Request) (response api.Response, err error) {
	changes, err := c.changesOf(ctx, request)
	if err == nil {
		response.Text, err = changes.Diff(ctx)
	}
	return response, err
}

func (c *coordinator) readChanges(ctx context.Context, request api.Request) (response api.Response, err error) {
	if request.Look.Marks() {
		if result, err := c.ask(request, board.MarkRead{}); err != nil || result.Refusal != nil {
			return api.Response{Result: result}, err
		}
	}
	changes, err := c.changesOf(ctx, request)
	if err == nil {
		row := cmp.Or(request.Item.String(), request.View.String())
		response.Text, response.Files, err = c.jobs.runner.Read(ctx, row, changes, request.Look)
	}
	return response, err
}
