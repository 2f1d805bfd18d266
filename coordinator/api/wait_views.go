package api

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"muster/board"
)

// settleTimeout bounds the wait for a session to start or to end.
const settleTimeout = 2 * time.Minute

// AwaitSettled waits until a view's session is neither starting nor ending.
func (c *Client) AwaitSettled(ctx context.Context, view board.ViewID) (*board.State, error) {
	return c.awaitSettled(ctx, view, Within(settleTimeout))
}

func (c *Client) awaitSettled(ctx context.Context, view board.ViewID, limit *Limit) (*board.State, error) {
	return c.AwaitView(ctx, view, limit, func(_ *board.State, v *board.View) (bool, error) {
		return v.Session.Life == board.Live || v.Session.Life == board.Over, nil
	}, func(state *board.State) string {
		return state.View(view).Name + " is still " + string(state.View(view).Session.Life)
	})
}

// AwaitStarted is [Client.AwaitSettled] after a start, and fails if there was none.
func (c *Client) AwaitStarted(ctx context.Context, view board.ViewID) (*board.State, error) {
	state, err := c.AwaitSettled(ctx, view)
	if err == nil && (state.View(view).Session.Ending == board.EndUnborn || state.View(view).ConversationGone()) {
		return nil, notStarted(state.View(view))
	}
	return state, err
}

func notStarted(v *board.View) error {
	return errors.New(v.Name + " did not start: " + v.Session.EndNote)
}

// AwaitReadyForKeys waits until a session that has been started takes input, or has ended.
func (c *Client) AwaitReadyForKeys(ctx context.Context, view board.ViewID) (*board.State, error) {
	return c.AwaitView(ctx, view, Within(settleTimeout), func(_ *board.State, v *board.View) (bool, error) {
		return !v.Session.Running() || v.Session.Status.Input != board.InputStarting, nil
	}, func(*board.State) string { return "the agent is still starting" })
}

// AwaitAnswered waits until the coordinator has heard of an answer that a host has taken.
func (c *Client) AwaitAnswered(ctx context.Context, view board.ViewID, dialog string) error {
	_, err := c.AwaitView(ctx, view, Within(settleTimeout), func(_ *board.State, v *board.View) (bool, error) {
		open, _ := v.Session.OpenDialog()
		return open.ID != dialog, nil
	}, func(*board.State) string { return "the answer was given, but the view does not show that yet" })
	return err
}

// AwaitWorktree has no time limit, because a repository's setup has its own.
func (c *Client) AwaitWorktree(ctx context.Context, view board.ViewID) error {
	_, err := c.AwaitView(ctx, view, nil, func(_ *board.State, v *board.View) (bool, error) {
		return v.Prepared || v.Session.Life != board.Launching, nil
	}, nil)
	return err
}

// AwaitArchived waits for a view's session and its sidecars to end, and its worktree to be cleared up.
func (c *Client) AwaitArchived(ctx context.Context, view board.ViewID) (*board.State, error) {
	if _, err := c.AwaitSettled(ctx, view); err != nil {
		return nil, err
	}
	return c.AwaitView(ctx, view, Within(settleTimeout), func(_ *board.State, v *board.View) (bool, error) {
		return v.Cleanup.Settled() && !v.Ports.Served, nil
	}, func(state *board.State) string {
		return "the worktree of " + state.View(view).Name + " is still being cleared up"
	})
}

// Wake makes sure that a view has a live session to attach to, resuming an
// agent if it must. A plain command is never run again just for being looked at.
func (c *Client) Wake(ctx context.Context, view board.ViewID) (none board.SessionID, err error) {
	if err := c.Permit(ctx, board.Attach{View: view}); err != nil {
		return none, err
	}
	for resumed := false; ; resumed = true {
		state, err := c.awaitSettled(ctx, view, nil) // its worktree's setup may take long
		if err != nil {
			return none, err
		}
		switch v := state.View(view); {
		case v.Session.Life == board.Live:
			return v.SessionID(), nil
		case resumed:
			return none, notStarted(v)
		case !v.Program.Resumes:
			return none, board.Refuse(board.Invalid, "%s has ended; resume it to run its command again", v.Name)
		}
		if _, err := c.Do(ctx, board.Resume{View: view}); err != nil {
			return none, err
		}
	}
}

// AwaitMessage describes a command's message once it has reached a stage, or at
// once if none is given.
func (c *Client) AwaitMessage(ctx context.Context, of board.Result, stage board.Stage, limit *Limit) (m Message, err error) {
	_, err = c.AwaitView(ctx, of.View, limit, func(state *board.State, _ *board.View) (bool, error) {
		stored := state.Message(of.Message)
		if stored == nil {
			return false, fmt.Errorf("%s is finished and no longer kept", of.Message)
		}
		m = MessageOf(state, stored)
		switch {
		case stage == "" || stored.Reached(stage):
			return true, nil
		case m.Stage == board.Unknown || m.Stage == board.Dropped:
			return false, fmt.Errorf("%s was not %s; %s", m.ID, stage, m.Stands())
		}
		return false, nil
	}, func(*board.State) string { return m.Stands() })
	return m, err
}

// Stands says where a message stands, and why.
func (m Message) Stands() string {
	return strings.TrimSuffix(fmt.Sprintf("%s is %s: %s", m.ID, m.Stage, m.Reason), ": ")
}
