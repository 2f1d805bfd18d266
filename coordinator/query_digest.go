package coordinator

import (
	"time"

	"muster/board"
)

// digest covers a length of time up to now, so that a client's own clock does not matter.
func (c *coordinator) digest(period time.Duration) (*board.Digest, error) {
	now := time.Now().Round(0)
	since := now.Add(-period)
	if epoch := time.Unix(0, 0); since.Before(epoch) { // the store's times begin there
		since = epoch
	}
	spent, err := c.store.Spent(since)
	if err != nil {
		return nil, err
	}
	var d board.Digest
	return &d, c.look(func() (interest, error) { d = c.state.Digest(since, now, spent); return interest{}, nil })
}
