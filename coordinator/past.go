package coordinator

import (
	"muster/board"
)

// The state leaves the past out (see board/past.go). These two meet its wants, on the
// loop's goroutine, which sheds what they have read before it turns to anything else.

// withPast runs a look again until it has had all that it reached for. That is how
// Find, FindView, FindItem and Finished see archived rows and finished messages too.
func (c *coordinator) withPast(look func() error) error {
	for {
		if err := look(); !c.state.Lacking() {
			return err
		}
		if _, err := c.store.Recall(c.state); err != nil {
			return err
		}
	}
}

// apply is [coordinator.withPast] for a command. Subscribers to the live board are first
// given the archived rows that it reads, since it may change them or build on them.
func (c *coordinator) apply(request board.Request) (board.Outcome, error) {
	for {
		if outcome := c.state.Apply(request); !c.state.Lacking() {
			return outcome, nil
		}
		recalled, err := c.store.Recall(c.state)
		if err != nil {
			return board.Outcome{}, err
		}
		if len(recalled.Views)+len(recalled.Items) > 0 {
			c.offer(recalled, func(s *subscriber) bool { return s.interest == interest{} && !s.archive })
		}
	}
}
