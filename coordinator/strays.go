package coordinator

import (
	"fmt"
	"os"
	"path/filepath"

	"muster/board"
)

// refuseStrays fails if the home has a session or a worktree that came after
// all that the database knows. Its id would be given out again, and its new
// owner would take over the old one's host or work.
func (c *coordinator) refuseStrays() error {
	last := c.state.Last()
	var resumed []board.SessionID // of the past's views, whose first sessions cannot be later than anything
	for _, name := range namesIn(c.home.Sessions()) {
		id, err := board.ParseSessionID(name)
		switch v := c.state.View(id.View); {
		case err != nil:
		case id.View > last.View, v != nil && id.Instance > v.Session.Instance:
			return c.stray(c.home.Sessions(), name)
		case v == nil && id.Instance > 1:
			resumed = append(resumed, id)
		}
	}
	if len(resumed) > 0 {
		later, err := c.store.LaterSession(resumed)
		if err != nil {
			return err
		}
		if later.View != 0 {
			return c.stray(c.home.Sessions(), later.String())
		}
	}
	for _, name := range namesIn(c.home.Worktrees()) {
		if owner := board.RowNamed(name); owner.View > last.View || owner.Item > last.Item {
			return c.stray(c.home.Worktrees(), name)
		}
	}
	return nil
}

func (c *coordinator) stray(dir, name string) error {
	return fmt.Errorf("the database %s knows nothing of %s, so it has been deleted or replaced by an older copy; "+
		"put it back, or else delete the later folders in sessions and move away those in worktrees", c.home.Database(), filepath.Join(dir, name))
}

// namesIn lists a folder in no order, which takes half the time. What cannot be read fails when it is used.
func namesIn(dir string) []string {
	folder, err := os.Open(dir)
	if err != nil {
		return nil
	}
	defer folder.Close()
	names, _ := folder.Readdirnames(0)
	return names
}
