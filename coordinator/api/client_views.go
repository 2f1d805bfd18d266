package api

import (
	"context"
	"errors"
	"os"
	"slices"

	"muster/board"
	"muster/host/agent"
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
func (c *Client) Resume(ctx context.Context, view board.ViewID) (board.Result, error) {
	return c.do(ctx, board.Resume{View: view}, Request{Env: os.Environ()})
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

// Queue returns a view's unfinished messages, or all that are kept.
func (c *Client) Queue(ctx context.Context, ref string, all bool) ([]Message, error) {
	response, err := c.call(ctx, Request{Op: OpQueue, Ref: ref, All: all})
	return response.Messages, err
}

// Wake makes sure that a view has a live session to attach to, resuming an
// agent if it must. A plain command is never run again just for being looked at.
func (c *Client) Wake(ctx context.Context, view board.ViewID) (board.SessionID, error) {
	var session board.SessionID
	var resumed bool
	_, err := c.Await(ctx, view, func(state *board.State, v *board.View) (bool, error) {
		session = v.SessionID()
		switch {
		case state.SourceFrom(c.home.Inside()) != board.SourceUser:
			return false, board.Refuse(board.Forbidden, "an agent cannot attach to a session")
		case v.Session.Life == board.Live:
			return true, nil
		case v.Session.Life != board.Over:
			return false, nil
		case resumed:
			return false, errors.New(v.Name + " did not start: " + v.Session.EndNote)
		case !v.Program.Resumes:
			return false, board.Refuse(board.Invalid, "%s has ended; resume it to run its command again", v.Name)
		}
		resumed = true
		_, err := c.Do(ctx, board.Resume{View: view})
		return false, err
	})
	return session, err
}

// Adoptable lists the built-in agents' recent conversations that no view on the
// board has, newest first. An agent whose files cannot be read has none.
func (c *Client) Adoptable(ctx context.Context) ([]agent.Past, error) {
	views, err := c.List(ctx, false)
	if err != nil {
		return nil, err
	}
	all := []agent.Past{}
	for _, builtin := range agent.Builtins {
		if historian, ok := builtin.New().(agent.Historian); ok {
			all = append(all, historian.Recent(os.Environ())...)
		}
	}
	slices.SortStableFunc(all, func(a, b agent.Past) int { return b.At.Compare(a.At) })
	return slices.DeleteFunc(all, func(past agent.Past) bool {
		return slices.ContainsFunc(views, func(v View) bool { return v.Conversation == past.ID })
	}), nil
}

// MergeView merges a view's worktree into its base, and returns once that has
// landed or been refused.
func (c *Client) MergeView(ctx context.Context, merge board.MergeView) error {
	if _, err := c.Do(ctx, merge); err != nil {
		return err
	}
	_, err := c.Await(ctx, merge.View, func(_ *board.State, v *board.View) (bool, error) {
		if v.MergeRefused != "" {
			return true, board.Refuse(board.WouldLoseWork, "%s was not merged: %s", v.Name, v.MergeRefused)
		}
		return !v.Merging.UnderWay(), nil
	})
	return err
}
