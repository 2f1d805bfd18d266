package build

import (
	"context"
	"io"
	"os"
	"os/exec"
	"strings"
	"time"

	"muster/internal/home"
)

// versionTimeout bounds the wait for the home's binary to name its version.
const versionTimeout = 10 * time.Second

const programMode = 0o700

// Installation is this binary's place in a home. Hosts and hooks run from that
// copy, so neither `go run` nor an upgrade takes it away.
type Installation struct {
	path string
	// replaced is where the binary that it replaced waits, if there was one.
	replaced string
}

// Install puts this binary in the home unless one at least as new is there.
// The caller must hold the start lock until it has called [Installation.Settle].
func Install(h home.Home) (Installation, error) {
	i := Installation{path: h.Binary()}
	if installed, ok := stampOf(i.path); ok && !installed.Before(Running()) {
		return i, nil
	}
	staged, replaced := i.path+".new", i.path+".old"
	os.Remove(staged) // either may be left from a crash
	os.Remove(replaced)
	defer os.Remove(staged)
	if !link(staged) {
		if err := copyTo(staged); err != nil {
			return i, err
		}
	}
	if os.Link(i.path, replaced) == nil {
		i.replaced = replaced
	}
	return i, os.Rename(staged, i.path)
}

// Settle puts the replaced binary back unless this one works in the home. An old
// version that was built today looks newer, and cannot open the database.
func (i Installation) Settle(works bool) {
	if i.replaced != "" && (works || os.Rename(i.replaced, i.path) != nil) {
		os.Remove(i.replaced)
	}
}

// stampOf reads the stamp of an installed binary, whose file has the stamp's
// time. It is false if there is none, or it does not run.
func stampOf(path string) (Stamp, bool) {
	file, err := os.Stat(path)
	if err != nil {
		return Stamp{}, false
	}
	stamp := Stamp{Time: file.ModTime()}
	if release(Version()) == nil {
		return stamp, true // its version could not decide
	}
	ctx, cancel := context.WithTimeout(context.Background(), versionTimeout)
	defer cancel()
	said, err := exec.CommandContext(ctx, path, "--version").Output()
	stamp.Version = strings.TrimSpace(strings.TrimPrefix(string(said), "muster"))
	return stamp, err == nil
}

// link reports whether it could hard-link this binary, which it does only if the
// file is still the running one and has the stamp's time.
func link(target string) bool {
	path, err := os.Executable()
	if err != nil {
		return false
	}
	info, err := os.Lstat(path)
	self, selfErr := os.Stat(Executable())
	return err == nil && selfErr == nil && os.SameFile(info, self) && info.ModTime().Equal(Running().Time) && os.Link(path, target) == nil
}

func copyTo(target string) error {
	from, err := os.Open(Executable())
	if err != nil {
		return err
	}
	defer from.Close()
	to, err := os.OpenFile(target, os.O_WRONLY|os.O_CREATE|os.O_EXCL, programMode)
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
	return os.Chtimes(target, Running().Time, Running().Time)
}
