//go:build crashpoints

package crash

import (
	"os"
	"path/filepath"
	"syscall"

	"muster/internal/home"
)

// Enabled is whether this build has crash points.
const Enabled = true

// At kills this process if the home has a file named "crash-POINT", which it
// removes first, so that each one fires once.
func At(point Point) {
	if os.Remove(trigger(point)) == nil {
		_ = syscall.Kill(os.Getpid(), syscall.SIGKILL) // cannot fail on oneself
		select {}
	}
}

// Armed reports whether [At] would kill this process.
func Armed(point Point) bool {
	_, err := os.Stat(trigger(point))
	return err == nil
}

func trigger(point Point) string {
	return filepath.Join(os.Getenv(home.EnvHome), "crash-"+string(point))
}
