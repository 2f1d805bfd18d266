package coordinator

import (
	"cmp"
	"strings"

	"muster/board"
	"muster/coordinator/api"
	"muster/coordinator/workspace"
	"muster/host/viewer"
)

// source is the view that an item is made from.
type source struct {
	origin board.Origin
	dir    string
	place  board.Place
}

// readSource also gives the new item the view's directory and base, and a title, where it has none.
func (c *coordinator) readSource(newItem *api.NewItem) (s source, err error) {
	if newItem.From == 0 {
		return s, nil
	}
	var title string
	var session board.SessionID
	err = c.read(func() error {
		v, err := c.state.FindView(newItem.From)
		if err != nil {
			return err
		}
		s.dir, s.place, session = v.Dir, c.state.PlaceOf(v), v.SessionID()
		s.origin, err = c.state.OriginOf(v)
		title = s.origin.Subject(v)
		return err
	})
	if err == nil && s.origin.Outcome == "" { // not every program tells of its replies
		screen, _ := viewer.Viewer{Hosts: viewer.Local{Home: c.home}, Session: session}.Peek(false) // there may be none left
		s.origin.Outcome = board.Tail(board.Redact(strings.TrimSpace(board.Printable(strings.Join(screen.Rows, "\n")))), board.MaxReplyBytes)
	}
	newItem.Title, newItem.Dir = cmp.Or(newItem.Title, title), cmp.Or(newItem.Dir, s.place.Dir)
	if newItem.On == 0 && newItem.Dir == s.place.Dir {
		newItem.Base = cmp.Or(newItem.Base, s.place.Base)
	}
	return s, err
}

// copyChanges returns the origin of an item in a place, with the view's changes.
func (c *coordinator) copyChanges(s source, place board.Place, title string, env []string) (board.Origin, error) {
	if s.origin.View == 0 {
		return s.origin, nil
	}
	own := s.place
	if !own.Isolated() {
		var err error
		if own, err = workspace.Locate(c.life, s.dir, place.Base, env); err != nil {
			return s.origin, err
		}
	}
	if cmp.Or(own.Git, own.Dir) != cmp.Or(place.Git, place.Dir) {
		return s.origin, board.Refuse(board.Invalid, "%s works in %s, so its changes cannot go to %s; leave out the directory", s.origin.View, own.Dir, place.Dir)
	}
	if !place.Isolated() {
		return s.origin, nil // the item works on the very same files
	}
	err := workspace.CopyChanges(c.life, &s.origin, s.place, s.dir, place, board.Plain(title)+"\n", env)
	return s.origin, err
}

// dropUnusedChanges drops the copy of a request that was refused, or was a repeat.
func (c *coordinator) dropUnusedChanges(item board.ItemID, origin board.Origin, place board.Place, env []string) {
	var unused bool
	_ = c.read(func() error { // if this one is stopping, the copy is only left over
		it := c.state.Item(item)
		unused = it == nil || it.Origin.Ref != origin.Ref
		return nil
	})
	if unused {
		_ = workspace.DropChanges(c.life, origin, place, env) // as above
	}
}
