package api

import (
	"cmp"
	"context"
	"time"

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

// Prunable is what has been archived for long enough to be pruned.
type Prunable struct {
	// Rows may go, and Skipped must stay.
	Rows    []board.OldRow `json:"rows"`
	Skipped []board.OldRow `json:"skipped"`
	// Files were set aside from the worktrees of Rows, or of rows that were pruned before.
	Files []SetAside `json:"files"`
}

// SetAside is the folder of the files that were set aside from one row's worktree.
type SetAside struct {
	ID string `json:"id" far:"id"`
	Size
}

// Size is that of a file, or of the files in a folder.
type Size struct {
	Path  string `json:"path"`
	Bytes int64  `json:"bytes"`
	// Partial is set if there was no time to count them all.
	Partial bool `json:"partial,omitempty"`
}

// Prunable lists what a [board.Prune] could delete now.
func (c *Client) Prunable(ctx context.Context, olderThan time.Duration) (Prunable, error) {
	response, err := c.call(ctx, Request{Op: OpPrunable, OlderThan: olderThan})
	p := response.Prunable
	return Prunable{Rows: list(p.Rows), Skipped: list(p.Skipped), Files: list(p.Files)}, err
}

// Holdings is what a home holds.
type Holdings struct {
	board.Census
	// SetAside are the rows, pruned or not, from whose worktrees files were set aside.
	SetAside board.Rows `json:"set_aside"`
	// Sizes are those of the database and of the home's folders.
	Sizes []Size `json:"sizes"`
}

// Holdings counts and measures what the home holds.
func (c *Client) Holdings(ctx context.Context) (Holdings, error) {
	response, err := c.call(ctx, Request{Op: OpHoldings})
	return response.Holdings, err
}

// Digest says what has happened in a period that ends now, and where all stands.
func (c *Client) Digest(ctx context.Context, period time.Duration) (board.Digest, error) {
	response, err := c.call(ctx, Request{Op: OpDigest, Period: period})
	return *cmp.Or(response.Digest, &board.Digest{}), err
}
