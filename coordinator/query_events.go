package coordinator

import (
	"context"

	"muster/board"
	"muster/coordinator/api"
)

// eventsPage bounds the events in one response.
const eventsPage = 2000

// events sends the audit trail a page at a time, and follows it if asked to.
func (c *coordinator) events(ctx context.Context, request api.Request, send func(api.Response) error) error {
	for after := request.After; ; {
		var about []string
		var newest int64
		var logged <-chan struct{}
		err := c.read(func() (err error) {
			newest, logged = c.store.LastEvent(), c.logged
			about, err = subjects(c.state, request.Ref)
			return err
		})
		if err != nil {
			return err
		}
		page, err := c.store.Events(after, newest, eventsPage, about...)
		if err != nil {
			return err
		}
		more := len(page) == eventsPage
		if err := send(api.Response{Events: page, More: more}); err != nil || !more && !request.Follow {
			return err
		}
		if more {
			after = page[len(page)-1].Seq
			continue
		}
		after = max(after, newest) // the others' events need not be read again
		select {
		case <-logged:
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

// subjects lists what the events of a view, or of an item and its Runs, are about.
// No subject stands for all of them.
func subjects(state *board.State, ref string) ([]string, error) {
	if ref == "" {
		return nil, nil
	}
	var id board.ItemID
	if id.UnmarshalText([]byte(ref)) != nil {
		v, err := state.Find(ref)
		if err != nil {
			return nil, err
		}
		return []string{v.ID.String()}, nil
	}
	it, err := state.FindItem(id)
	if err != nil {
		return nil, err
	}
	all := []string{id.String()}
	for _, v := range state.ViewsOf(it) {
		all = append(all, v.ID.String())
	}
	return all, nil
}
