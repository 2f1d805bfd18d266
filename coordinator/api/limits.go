package api

import (
	"context"

	"github.com/gofrs/flock"

	"muster/internal/home"
	"muster/internal/proc"
)

// liftHardLimits replaces a coordinator that was started under lower hard limits
// than this process has, because it could not give a session the caller's. The
// limits only ever rise, so two callers cannot keep replacing each other's.
func liftHardLimits(ctx context.Context, h home.Home) {
	if owner, _ := Owner(h); !proc.MoreLimited(owner) {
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
	if !proc.MoreLimited(owner) {
		return
	}
	if old, err := dial(h); err == nil {
		retire(old, owner)
	}
	if c, err := reach(ctx, h, false); err == nil { // or else the request says what is wrong
		c.Close()
	}
}
