package api

import (
	"context"
	"errors"
	"time"

	"muster/board"
)

// Limit is the time that several waits have together. The zero value, and nil, is no limit.
type Limit struct {
	limited bool
	length  time.Duration
	ends    time.Time
}

// Within returns a limit whose clock starts with its first wait.
func Within(length time.Duration) *Limit { return &Limit{limited: true, length: length} }

// timeoutError says how things stood when a wait ran out.
type timeoutError string

func (e timeoutError) Error() string { return string(e) }
func (timeoutError) Unwrap() error   { return context.DeadlineExceeded }

// ViewCondition is what a wait for a view is for. An error ends the wait.
type ViewCondition func(*board.State, *board.View) (bool, error)

// ItemCondition is what a wait for an item is for. An error ends the wait.
type ItemCondition func(*board.State, *board.Item) (bool, error)

// AwaitView watches a view until a condition holds, and returns the state as it
// then stood. It fails if the coordinator is shut down. When the limit runs out,
// stands says how things stood.
func (c *Client) AwaitView(ctx context.Context, view board.ViewID, limit *Limit, done ViewCondition, stands func(*board.State) string) (*board.State, error) {
	return c.await(ctx, Request{Op: OpSubscribe, View: view}, limit,
		func(state *board.State) (bool, error) { return done(state, state.View(view)) }, stands)
}

// AwaitItem is [Client.AwaitView] for a WorkItem, whose Runs' views come with it,
// as do the items that it comes after.
func (c *Client) AwaitItem(ctx context.Context, item board.ItemID, limit *Limit, done ItemCondition) (*board.State, error) {
	return c.await(ctx, Request{Op: OpSubscribe, Item: item}, limit,
		func(state *board.State) (bool, error) { return done(state, state.Item(item)) },
		func(state *board.State) string { return ItemOf(state, state.Item(item)).Stands() })
}

// StateOfView returns a state that has a view and its messages.
func (c *Client) StateOfView(ctx context.Context, view board.ViewID) (*board.State, error) {
	return c.AwaitView(ctx, view, nil, func(*board.State, *board.View) (bool, error) { return true, nil }, nil)
}

// StateOfItem returns a state that has an item and its Runs' views.
func (c *Client) StateOfItem(ctx context.Context, item board.ItemID) (*board.State, error) {
	return c.AwaitItem(ctx, item, nil, func(*board.State, *board.Item) (bool, error) { return true, nil })
}

// await tries the condition once, however short the limit is.
func (c *Client) await(ctx context.Context, subscription Request, limit *Limit,
	done func(*board.State) (bool, error), stands func(*board.State) string,
) (state *board.State, err error) {
	limited := limit != nil && limit.limited
	if limited && limit.ends.IsZero() {
		limit.ends = time.Now().Add(limit.length)
	}
	watching, cancel := context.WithCancel(ctx)
	defer cancel()
	for update := range c.subscribe(watching, subscription) {
		if errors.Is(update.Offline, errLost) {
			continue
		}
		if update.Offline != nil && watching.Err() != nil {
			break
		}
		if update.Offline != nil {
			return state, update.Offline
		}
		if limited && state == nil {
			time.AfterFunc(time.Until(limit.ends), cancel)
		}
		state = update.Onto(state)
		if ok, err := done(state); ok || err != nil {
			return state, err
		}
	}
	if ctx.Err() != nil {
		return state, ctx.Err()
	}
	return state, timeoutError("timed out after " + limit.length.String() + ": " + stands(state))
}
