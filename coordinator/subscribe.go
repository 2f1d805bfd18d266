package coordinator

import (
	"context"
	"slices"

	"muster/board"
	"muster/coordinator/api"
)

const (
	// maxBacklog is how many updates a subscriber may fall behind before it is
	// given a new snapshot in their place.
	maxBacklog = 256
	// eventsPage bounds the events in one response.
	eventsPage = 2000
)

// subscriber is one client's interest in the whole board, or in one view.
type subscriber struct {
	view board.ViewID
	// updates is closed when the subscriber has fallen behind.
	updates chan board.Changes
}

// publish never waits for a subscriber.
func (c *coordinator) publish(changes board.Changes, logged bool) {
	if logged {
		close(c.logged)
		c.logged = make(chan struct{})
	}
	for s := range c.subscribers {
		share := s.share(changes)
		if share.Empty() {
			continue
		}
		select {
		case s.updates <- share:
		default:
			close(s.updates)
			delete(c.subscribers, s)
		}
	}
}

// share picks the changes that a subscriber is to see. To the whole board's, a
// message that finishes is one that is gone.
func (s *subscriber) share(changes board.Changes) board.Changes {
	share := board.Changes{Forgotten: slices.Clone(changes.Forgotten)}
	for _, v := range changes.Views {
		if s.view == 0 || s.view == v.ID {
			share.Views = append(share.Views, v)
		}
	}
	finished := map[board.MessageID]bool{}
	for _, m := range changes.Messages {
		if s.view == 0 {
			finished[m.ID] = m.Finished // its last version counts: a doubt can reopen it
		}
		if s.view == 0 && !m.Finished || s.view == m.View {
			share.Messages = append(share.Messages, m)
		}
	}
	for id, gone := range finished {
		if gone {
			share.Forgotten = append(share.Forgotten, id)
		}
	}
	return share
}

// snapshot always has the view that the client runs in, which decides who it
// speaks for.
func (c *coordinator) snapshot(view, from board.ViewID) (snapshot board.Changes, err error) {
	if view == 0 {
		snapshot.Views = c.state.Views()
	} else if v := c.state.View(view); v != nil {
		snapshot.Views, snapshot.Messages = []*board.View{v}, c.state.Finished(view)
	} else {
		return snapshot, board.Refuse(board.NotFound, "there is no view %s", view)
	}
	for _, v := range snapshot.Views {
		snapshot.Messages = append(snapshot.Messages, c.state.Queue(v.ID)...)
	}
	if own := c.state.View(from); own != nil && !slices.Contains(snapshot.Views, own) {
		snapshot.Views = append(snapshot.Views, own)
	}
	return snapshot, nil
}

// subscribe sends a snapshot and then each change, until the client goes.
func (c *coordinator) subscribe(ctx context.Context, view, from board.ViewID, send func(api.Response) error) error {
	for {
		s := &subscriber{view: view, updates: make(chan board.Changes, maxBacklog)}
		var snapshot board.Changes
		err := c.read(func() (err error) {
			if snapshot, err = c.snapshot(view, from); err == nil {
				c.subscribers[s] = true
			}
			return err
		})
		if err == nil {
			err = s.relay(ctx, snapshot, send)
		}
		_ = c.read(func() error { delete(c.subscribers, s); return nil }) // a stopped loop has no subscribers
		if err != nil {
			return err
		}
	}
}

// relay returns nil when the subscriber has fallen behind.
func (s *subscriber) relay(ctx context.Context, snapshot board.Changes, send func(api.Response) error) error {
	update := api.Update{Snapshot: true, Changes: snapshot}
	for {
		if err := send(api.Response{Update: update}); err != nil {
			return err
		}
		select {
		case changes, current := <-s.updates:
			if !current || len(s.updates) >= maxBacklog-1 {
				return nil
			}
			update = api.Update{Changes: changes}
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

// events sends the audit trail a page at a time, and follows it if asked to.
func (c *coordinator) events(ctx context.Context, request api.Request, send func(api.Response) error) error {
	for after := request.After; ; {
		var subjects []string
		var logged <-chan struct{}
		err := c.read(func() error {
			if logged = c.logged; request.Ref == "" {
				return nil
			}
			v, err := c.state.Find(request.Ref)
			if err == nil {
				subjects = []string{v.ID.String()}
			}
			return err
		})
		if err != nil {
			return err
		}
		page, err := c.store.Events(after, eventsPage, subjects...)
		if err != nil {
			return err
		}
		more := len(page) == eventsPage
		if err := send(api.Response{Events: page, More: more}); err != nil || !more && !request.Follow {
			return err
		}
		if len(page) > 0 {
			after = page[len(page)-1].Seq
		}
		if more {
			continue
		}
		select {
		case <-logged:
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}
