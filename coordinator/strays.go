package coordinator

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"muster/board"
	"muster/internal/home"
)

// refuseStrays fails if the home has a session or a worktree that came after
// all that the database knows. Its id would be given out again, and its new
// owner would take over the old one's host or work.
func refuseStrays(h home.Home, state *board.State) error {
	laterSession := func(name string) bool {
		id, err := board.ParseSessionID(name)
		v := state.View(id.View)
		return err == nil && (v == nil || id.Instance > v.SessionID().Instance)
	}
	laterWorktree := func(name string) bool {
		var view board.ViewID
		var item board.ItemID
		return view.UnmarshalText([]byte(name)) == nil && state.View(view) == nil ||
			item.UnmarshalText([]byte(name)) == nil && state.Item(item) == nil
	}
	strays := slices.Concat(entriesIn(h.Sessions(), laterSession), entriesIn(h.Worktrees(), laterWorktree))
	if len(strays) == 0 {
		return nil
	}
	return fmt.Errorf("the database %s knows nothing of %s, so it has been deleted or replaced by an older copy; "+
		"put it back, or else delete the later folders in sessions and move away those in worktrees", h.Database(), strays[0])
}

func entriesIn(dir string, wanted func(name string) bool) (paths []string) {
	entries, _ := os.ReadDir(dir) // what cannot be read fails when it is used
	for _, entry := range entries {
		if wanted(entry.Name()) {
			paths = append(paths, filepath.Join(dir, entry.Name()))
		}
	}
	return paths
}
