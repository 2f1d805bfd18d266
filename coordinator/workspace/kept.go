package workspace

import (
	"path/filepath"

	"muster/internal/home"
)

// RemoveSetAside deletes the files that were set aside from the worktree of a view or an item.
func RemoveSetAside(h home.Home, owner string) error {
	return removeAll(filepath.Join(h.Kept(), owner))
}
