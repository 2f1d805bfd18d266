package api

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"muster/board"
)

// AtRest waits out an item's ending. One that is not over has none to wait for.
func AtRest(_ *board.State, it *board.Item) (bool, error) {
	if it.Archived && it.Ports.Served { // its run command is being stopped, and its worktree goes next
		return false, nil
	}
	return !it.Phase.Over() || it.Cleanup.Settled() && !it.ClosesIssue() && !slices.ContainsFunc(it.Runs, (*board.Run).Live), nil
}

func notMerged(name, why string) error {
	return board.Refuse(board.WouldLoseWork, "%s was not merged: %s", name, why)
}

// ItemMergeEnded holds once an item has landed and been cleared up, and fails as
// soon as it will not land without more work or the person's word.
func ItemMergeEnded(state *board.State, it *board.Item) (bool, error) {
	switch cause := state.ItemRow(it).Cause; {
	case it.Merging.Step == board.MergeLanded:
		return AtRest(state, it)
	case it.Merging.UnderWay() && cause == board.CausePaused:
		return false, fmt.Errorf("%s is not merged yet, because work is paused; it will be after: muster work resume", it.ID)
	case it.Merging.UnderWay() && state.HeldUpBy(it) != nil:
		return false, fmt.Errorf("%s is not merged yet; it is queued, and will be once %s is done", it.ID, state.HeldUpBy(it).ID)
	case it.Merging.UnderWay() && it.MergeAwaitsOthers(cause):
		return false, fmt.Errorf("%s is not merged yet; it is queued: %s", it.ID, state.ItemRow(it).Reason)
	case it.Merging.UnderWay() || it.Pull.Errand == board.ErrandFetchMerge:
		return false, nil
	case cause == board.CauseMergeRefused:
		return false, notMerged(it.ID.String(), it.Question)
	case it.Phase.Active() && it.OpenRevision() != nil:
		return false, fmt.Errorf("%s was not merged, and went back for a revision: %s", it.ID, board.Summarize(it.OpenRevision().Objective))
	}
	return false, fmt.Errorf("not merged: %s", ItemOf(state, it).Stands())
}

// MergeView merges a view's worktree into its base, and returns once that has
// landed or been refused.
func (c *Client) MergeView(ctx context.Context, merge board.MergeView) error {
	if _, err := c.Do(ctx, merge); err != nil {
		return err
	}
	_, err := c.AwaitView(ctx, merge.View, nil, func(_ *board.State, v *board.View) (bool, error) {
		if v.MergeRefused != "" {
			return false, notMerged(v.Name, v.MergeRefused)
		}
		return !v.Merging.UnderWay(), nil
	}, nil)
	return err
}

// OpenPull returns once a pull request is open, or cannot be. git and gh get this process's environment.
func (c *Client) OpenPull(ctx context.Context, open board.OpenPull) (board.PullRequest, error) {
	if _, err := c.Do(ctx, open); err != nil {
		return board.PullRequest{}, err
	}
	var p board.Pulling
	_, err := c.await(ctx, Request{Op: OpSubscribe, View: open.View, Item: open.Item}, nil, func(state *board.State) (bool, error) {
		if open.Item != 0 {
			p = state.Item(open.Item).Pulling
		} else {
			p = state.View(open.View).Pulling
		}
		return !p.UnderWay(), nil
	}, nil)
	switch {
	case err != nil:
	case p.Failure.Code != "":
		err = &p.Failure
	case p.Failure.Message != "":
		err = errors.New(p.Failure.Message)
	}
	return p.Request, err
}
