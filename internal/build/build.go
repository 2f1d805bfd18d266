// Package build identifies the running binary and keeps a copy of it in the home.
package build

import (
	"fmt"
	"os"
	"runtime/debug"
	"slices"
	"strings"
	"sync"
	"time"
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

// Stamp tells the newer of two binaries from the older.
type Stamp struct {
	Version string
	// Time is that of the commit that the binary was built from. Packages and
	// copies set a file's time as they please, so it counts only if there is none.
	Time time.Time
}

// Running returns this binary's stamp.
var Running = sync.OnceValue(func() Stamp {
	stamp := Stamp{Version: Version()}
	if info, ok := debug.ReadBuildInfo(); ok {
		stamp.Time = commitTime(info.Settings)
	}
	if file, err := os.Stat(Executable()); err == nil && stamp.Time.IsZero() {
		stamp.Time = file.ModTime()
	}
	return stamp
})

// commitTime is zero unless the source was a commit and nothing more.
func commitTime(settings []debug.BuildSetting) (at time.Time) {
	if !slices.Contains(settings, debug.BuildSetting{Key: "vcs.modified", Value: "false"}) {
		return at
	}
	for _, setting := range settings {
		if setting.Key == "vcs.time" {
			at, _ = time.Parse(time.RFC3339, setting.Value) // the zero time says that there is none
		}
	}
	return at
}

// Before reports whether s is the older. Two releases go by their numbers,
// because a fix to an old one may be the later commit. Any others go by time.
func (s Stamp) Before(other Stamp) bool {
	if a, b := release(s.Version), release(other.Version); a != nil && b != nil {
		return slices.Compare(a, b) < 0
	}
	return s.Time.Before(other.Time)
}

// release returns the numbers of a version such as 1.4.2, and nil for any other kind.
func release(version string) []int {
	const form = "%d.%d.%d"
	var major, minor, patch int
	version = strings.TrimPrefix(version, "v")
	if _, err := fmt.Sscanf(version, form, &major, &minor, &patch); err != nil || version != fmt.Sprintf(form, major, minor, patch) {
		return nil
	}
	return []int{major, minor, patch}
}

// Executable is a path to this binary that, on Linux, outlasts its removal.
func Executable() string {
	const self = "/proc/self/exe"
	if _, err := os.Stat(self); err == nil {
		return self
	}
	path, _ := os.Executable() // an empty path fails where it is used
	return path
}
