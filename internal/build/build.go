// Package build identifies the running binary and keeps a copy of it in the home.
package build

import (
	"io"
	"os"
	"runtime/debug"
	"strconv"
	"sync"
	"time"

	"muster/internal/home"
)

// version is set by the release build.
var version string

// Version is the release's name, or the module's version in other builds.
func Version() string {
	if version != "" {
		return version
	}
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" && info.Main.Version != "(devel)" {
		return info.Main.Version
	}
	return "dev"
}

// Time is when the running binary was made. Of two binaries the later is the
// newer, which also orders builds that have no version.
var Time = sync.OnceValue(func() time.Time {
	info, err := os.Stat(running())
	if err != nil {
		return time.Time{}
	}
	return info.ModTime()
})

// running is a path to this binary that, on Linux, outlasts its removal.
func running() string {
	const self = "/proc/self/exe"
	if _, err := os.Stat(self); err == nil {
		return self
	}
	path, _ := os.Executable() // an empty path fails where it is used
	return path
}

// Install puts this binary in the home unless a newer one is there. Hosts and
// hooks run from that copy, so neither `go run` nor an upgrade takes it away.
func Install(h home.Home) error {
	if installed, err := os.Stat(h.Binary()); err == nil && !installed.ModTime().Before(Time()) {
		return nil
	}
	staged := h.Binary() + "." + strconv.Itoa(os.Getpid())
	defer os.Remove(staged)
	if !link(staged) {
		if err := copyTo(staged); err != nil {
			return err
		}
	}
	return os.Rename(staged, h.Binary())
}

func link(target string) bool {
	path, err := os.Executable()
	if err != nil {
		return false
	}
	info, err := os.Lstat(path)
	return err == nil && info.Mode().IsRegular() && info.ModTime().Equal(Time()) && os.Link(path, target) == nil
}

func copyTo(target string) error {
	from, err := os.Open(running())
	if err != nil {
		return err
	}
	defer from.Close()
	to, err := os.OpenFile(target, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, home.DirMode)
	if err != nil {
		return err
	}
	defer to.Close()
	if _, err := io.Copy(to, from); err != nil {
		return err
	}
	if err := to.Sync(); err != nil {
		return err
	}
	return os.Chtimes(target, Time(), Time())
}
