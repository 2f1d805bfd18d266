package api

import (
	"context"
	"errors"
	"log/slog"
	"os/exec"
	"time"

	"github.com/gofrs/flock"

	"muster/internal/home"
	"muster/internal/proc"
)

// A host replaces a coordinator that has died, but between two Runs an item has no
// host. So there is one standby for a home with work in it, which does only that.

// StandbyRole is the argument that makes muster a standby.
const StandbyRole = "standby"

const (
	// standbyHandover is how long a standby waits for one that is leaving.
	standbyHandover = time.Second
	// The pause before a revival doubles between these, while coordinators live no longer than the latter.
	minStandbyPause = 50 * time.Millisecond
	maxStandbyPause = 10 * time.Second
)

// CallStandby starts a standby, which leaves again if there is one.
func CallStandby(h home.Home) error {
	cmd := exec.Command(h.Binary(), StandbyRole)
	cmd.Env = h.DaemonEnv()
	return proc.Detach(cmd)
}

// StandBy revives the home's coordinator until one says goodbye, or the home is deleted.
func StandBy(h home.Home) error {
	lock := flock.New(h.StandbyLock(), flock.SetPermissions(home.FileMode))
	handover, cancel := context.WithTimeout(context.Background(), standbyHandover)
	defer cancel()
	if _, err := lock.TryLockContext(handover, startRecheck); errors.Is(err, context.DeadlineExceeded) {
		return nil
	} else if err != nil {
		return err
	}
	defer lock.Close()
	home.LogTo(h.Log())
	for pause := minStandbyPause; ; pause = min(2*pause, maxStandbyPause) {
		owner, _ := Owner(h)
		for limit := maxStandbyPause; !proc.AwaitExit(limit, owner); limit = 24 * time.Hour {
			pause = minStandbyPause
		}
		if _, died := Owner(h); !died {
			return nil
		}
		time.Sleep(pause)
		if err := Revive(context.Background(), h); err != nil && !errors.Is(err, ErrShutDown) {
			slog.Warn("the standby cannot start a coordinator", "error", err)
		}
	}
}
