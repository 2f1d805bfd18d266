package coordinator

import (
	"context"
	"slices"

	"muster/board"
	"muster/coordinator/api"
)

// maxBacklog is how many updates a subscriber may fall behind before it is
// given a new snapshot in their place.
const maxBacklog = 256

// interest is in one view, in one item and its Runs' views, or else in everything.
type interest struct {
	view board.ViewID
	item board.ItemID
}

func (i interest) inView(v *board.View) bool {
	return i == interest{} || i.view == v.ID || i.item != 0 && i.item == v.Item
}

// items returns what it takes to describe the one view or item: the item, or
// the view's if it is a Run's, and those that it waits for.
func (i interest) items(state *board.State) []*board.Item {
	it := state.Item(i.item)
	if v := state.View(i.view); v != nil {
		it = state.Item(v.Item)
	}
	if it == nil {
		return nil
	}
	items := append([]*board.Item{it}, state.Unfinished(it)...)
	for _, later := range items {
		for _, id := range later.Before() {
			if earlier := state.Item(id); earlier != nil && !slices.Contains(items, earlier) { // always there, until the later one is over
				items = append(items, earlier)
			}
		}
	}
	return items
}

type subscriber struct {
	interest
	// archive is set if an interest in everything began with the archived rows too.
	archive bool
	// updates is closed when the subscriber has fallen behind.
	updates chan board.Changes
}

// publish never waits for a subscriber.
func (c *coordinator) publish(changes board.Changes, logged bool) {
	if logged {
		close(c.logged)
		c.logged = make(chan struct{})
	}
	c.offer(changes, func(*subscriber) bool { return true })
}

// offer gives some of the subscribers their share of changes.
func (c *coordinator) offer(changes board.Changes, to func(*subscriber) bool) {
	for s := range c.subscribers {
		if !to(s) {
			continue
		}
		var share board.Changes
		// Only a new snapshot can say that rows are gone.
		current := changes.Pruned.Empty() && contain(func() { share = s.share(c.state, changes) }) == nil
		switch {
		case current && share.Empty():
		case current && len(s.updates) < cap(s.updates): // only the loop sends
			s.updates <- share
		default:
			close(s.updates)
			delete(c.subscribers, s)
		}
	}
}

// share picks the changes that a subscriber is to see. Only one view's gets
// finished messages; to any other, a message that finishes is gone.
func (i interest) share(state *board.State, changes board.Changes) board.Changes {
	share := board.Changes{Forgotten: slices.Clone(changes.Forgotten), Controls: changes.Controls}
	for _, v := range changes.Views {
		if i.inView(v) {
			share.Views = append(share.Views, v)
		}
	}
	for _, it := range changes.Items {
		if i == (interest{}) && state.Item(it.ID) == it {
			share.Items = append(share.Items, it)
		}
	}
	// They go together, because an edit may name one that the subscriber has not seen.
	if items := i.items(state); slices.ContainsFunc(items, func(it *board.Item) bool { return slices.Contains(changes.Items, it) }) {
		share.Items = items
	}
	for _, m := range changes.Messages {
		switch {
		case !i.inView(state.View(m.View)) || state.Message(m.ID) != m: // a later version follows
		case m.Finished && i.view == 0:
			share.Forgotten = append(share.Forgotten, m.ID)
		default:
			share.Messages = append(share.Messages, m)
		}
	}
	return share
}

// snapshot always has the view that the client runs in, which decides who it
// speaks for.
func (i interest) snapshot(state *board.State, from board.ViewID, archive bool) (snapshot board.Changes, err error) {
	own, _ := state.FindView(from) // there may be none
	snapshot.Controls = state.Controls()
	switch {
	case i.item != 0:
		it, err := state.FindItem(i.item)
		if err != nil {
			return snapshot, err
		}
		snapshot.Items, snapshot.Views = i.items(state), state.ViewsOf(it)
	case i.view != 0:
		v, err := state.FindView(i.view)
		if err != nil {
			return snapshot, err
		}
		snapshot.Items, snapshot.Views, snapshot.Messages = i.items(state), []*board.View{v}, state.Finished(v.ID)
	default:
		state.Need(board.Want{AllViews: archive})
		state.Need(board.Want{AllItems: archive})
		snapshot.Items, snapshot.Views = state.Items(), state.Views()
	}
	for _, v := range snapshot.Views {
		snapshot.Messages = append(snapshot.Messages, state.Queue(v.ID)...)
	}
	if own != nil && !slices.Contains(snapshot.Views, own) {
		snapshot.Views = append(snapshot.Views, own)
	}
	return snapshot, nil
}

// subscribe sends a snapshot and then each change, until the client goes.
func (c *coordinator) subscribe(ctx context.Context, request api.Request, send func(api.Response) error) error {
	in := interest{request.View, request.Item}
	if err := c.look(func() (interest, error) { return in, nil }); err != nil {
		return err
	}
	if in == (interest{}) {
		go survive(func() { c.watchBases(ctx) })
	}
	for {
		s := &subscriber{interest: in, archive: !request.Live, updates: make(chan board.Changes, maxBacklog)}
		var snapshot board.Changes
		err := c.read(func() (err error) {
			if snapshot, err = in.snapshot(c.state, request.From, s.archive); err == nil && !c.state.Lacking() {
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
