package workspace

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"time"

	"muster/coordinator/git"
)

const (
	// lockPatience is how long another git may hold up a job.
	lockPatience = 10 * time.Second
	lockRecheck  = 100 * time.Millisecond
)

// heldLock returns a lock that some git has taken on a worktree or its branch, or "".
func heldLock(own, shared git.Dir, branch string) string {
	locks := []string{
		filepath.Join(string(own), "index.lock"), filepath.Join(string(own), "HEAD.lock"),
		filepath.Join(string(shared), "refs", "heads", branch+".lock"),
	}
	if i := slices.IndexFunc(locks, exists); i >= 0 {
		return locks[i]
	}
	return ""
}

// awaitUnlocked never removes a lock. Its age says nothing: a commit holds one for as
// long as its editor is open.
func awaitUnlocked(ctx context.Context, own, shared git.Dir, branch string) error {
	for deadline := time.Now().Add(lockPatience); ; {
		lock := heldLock(own, shared, branch)
		if lock == "" {
			return nil
		}
		if time.Now().After(deadline) {
			return fmt.Errorf("another git command holds the lock %s; let it finish or, if it has crashed, delete that file, and try again", lock)
		}
		select {
		case <-time.After(lockRecheck):
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}
