package api

import (
	"context"

	"github.com/gofrs/flock"

	"muster/board"
	"muster/internal/home"
	"muster/internal/proc"
)

// confined reports whether a coordinator lacks what a session would get from this process: its
// hard limits, or on macOS the keychain.
func confined(owner board.Process) bool {
	return proc.MoreLimited(owner) || proc.WouldGiveKeychain(owner)
}

// replaceConfined replaces such a coordinator. Its successor only ever has more, so
// two callers cannot keep replacing each other's.
func replaceConfined(ctx context.Context, h home.Home) {
	if owner, _ := Owner(h); !confined(owner) {
		return
	}
	ctx, cancel := context.WithTimeout(ctx, startTimeout)
	defer cancel()
	lock := flock.New(h.StartLock(), flock.SetPermissions(home.FileMode))
	if _, err := lock.TryLockContext(ctx, startRecheck); err != nil {
		return
	}
	defer lock.Close()
	owner, _ := Owner(h)
	if !confined(owner) {
		return
	}
	if old, err := dial(h); err == nil {
		retire(old, owner)
	}
	if c, err := reach(ctx, h, false); err == nil { // or else the request says what is wrong
		c.Close()
	}
}
