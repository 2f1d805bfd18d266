//go:build crashpoints

package crash

import (
	"os"
	"syscall"

	"muster/internal/home"
)

// Enabled is whether this build has crash points.
const Enabled = true

// At kills this process if the home has the point's [Point.Trigger], which it
// removes first, so that each one fires once.
func At(point Point) {
	if os.Remove(point.Trigger(os.Getenv(home.EnvHome))) == nil {
		_ = syscall.Kill(os.Getpid(), syscall.SIGKILL) // cannot fail on oneself
		select {}
	}
}

// Armed reports whether [At] would kill this process.
func Armed(point Point) bool {
	_, err := os.Stat(point.Trigger(os.Getenv(home.EnvHome)))
	return err == nil
}

// PanicAt panics every time, for as long as the home has the point's [Point.Trigger].
func PanicAt(point Point) {
	if Armed(point) {
		panic(string(point))
	}
}
