// Package rig runs the real muster binary for tests, each in a world of its own:
// a home, a clean environment with no real agent in it, a scripted stand-in
// agent, and terminals whose screens can be read.
//
// A helper that fails ends its test, and every wait has a deadline. Begin with
// [Main] and [New]; then run.go runs commands, agent.go scripts the stand-in and
// reads its log, turns.go and items.go do that for WorkItems, await.go and expect.go
// wait and compare, terminal.go plays the person, and process.go kills things.
package rig

import (
	"encoding/json"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"muster/internal/home"
	"muster/internal/proc"
	"muster/internal/testing/rig/script"
)

// The stand-in's two dialects, by the names under which they are configured.
const (
	// Generic is a custom agent that reports OSC 7501 and can resume.
	Generic = "standin"
	// Claude stands in for Claude Code, hooks and transcript included.
	Claude = "claude"
)

// Rig is one test's world.
type Rig struct {
	T testing.TB
	// Root holds everything else, and is removed with the test.
	Root string
	// Home is MUSTER_HOME, UserHome is HOME, and Dir is where commands run.
	Home     home.Home
	UserHome string
	Dir      string
	// Env is the whole environment of the commands.
	Env []string

	settings map[string]string
	agents   script.Dir
}

// New returns a world in which [Generic] and [Claude] are configured and
// back-offs are short. When the test ends it stops everything, and fails the
// test if a process is left.
func New(t testing.TB) *Rig {
	t.Helper()
	return NewIn(t, "")
}

// OutsideTmp is a folder for worlds with a sandbox in them, which may leave /tmp open.
const OutsideTmp = "/var/tmp"

// NewIn is [New] with the world's files under dir.
func NewIn(t testing.TB, dir string) *Rig {
	t.Helper()
	r := &Rig{T: t, settings: map[string]string{}}
	r.Check(prepare())
	root, err := os.MkdirTemp(dir, "muster-") //nolint:usetesting // a test's name would make socket paths too long
	r.Check(err)
	t.Cleanup(func() { os.RemoveAll(root) })
	r.Root, err = filepath.EvalSymlinks(root)
	r.Check(err)

	r.Home, r.UserHome, r.Dir = home.At(r.Mkdir("state")), r.Mkdir("user"), r.Mkdir("project")
	r.agents = script.Dir(r.Mkdir("agents"))
	r.Env = []string{
		home.EnvHome + "=" + r.Home.Dir, "HOME=" + r.UserHome, script.EnvDir + "=" + string(r.agents),
		"PATH=" + filepath.Dir(Binary()) + ":" + filepath.Join(programs, "tools"),
		"SHELL=/bin/sh", "TERM=xterm-256color", "LANG=C.UTF-8", "TZ=UTC", "GIT_CONFIG_NOSYSTEM=1",
		"GORACE=atexit_sleep_ms=0 log_path=" + filepath.Join(r.Root, "race"),
	}
	r.Set("agents."+Generic+".command", []string{Standin()})
	r.Set("agents."+Generic+".resume", []string{Standin(), "--continue"})
	r.Set("agents."+Claude+".command", []string{Standin()})
	// Deadlines that a loaded machine could miss stay long until a test shortens them.
	r.Set("timing.restart_backoff", "20ms")
	r.Set("timing.retry_backoff", "20ms")
	r.Set("timing.quiet", "200ms")
	r.Set("timing.settle", "150ms")
	r.Set("timing.stop_grace", "1s")
	t.Cleanup(r.cleanUp)
	return r
}

// Parallel is [New] for a test that runs beside others.
func Parallel(t *testing.T) *Rig {
	t.Helper()
	t.Parallel()
	return New(t)
}

// InBothDialects runs a test with [Claude] and with [Generic], beside other tests.
func InBothDialects(t *testing.T, test func(t *testing.T, agent string)) {
	t.Parallel()
	for _, agent := range []string{Claude, Generic} {
		t.Run(agent, func(t *testing.T) { test(t, agent) })
	}
}

// Check ends the test if there is an error.
func (r *Rig) Check(err error) {
	r.T.Helper()
	if err != nil {
		r.T.Fatal(err)
	}
}

// Need skips the test unless a program is installed, and returns its path.
func (r *Rig) Need(program string) string {
	r.T.Helper()
	path, err := r.lookPath(program)
	if err != nil {
		r.T.Skip(err)
	}
	return path
}

func (r *Rig) lookPath(program string) (string, error) {
	return proc.LookPath(program, r.Dir, home.Getenv(r.Env, "PATH"))
}

// Setenv sets a variable for the commands that are started from now on.
func (r *Rig) Setenv(name, value string) {
	r.Env = append(home.Unsetenv(r.Env, name), name+"="+value)
}

// Set writes a dotted key of the configuration, such as "timing.quiet". The
// value is a string, number, bool or list of them.
func (r *Rig) Set(key string, value any) {
	r.T.Helper()
	encoded, err := json.Marshal(value) // for these, JSON is TOML
	r.Check(err)
	r.settings[key] = string(encoded)
	r.writeSettings()
}

// Unset removes a key of the configuration, or a whole table such as "agents".
func (r *Rig) Unset(key string) {
	r.T.Helper()
	maps.DeleteFunc(r.settings, func(set, _ string) bool { return strings.HasPrefix(set+".", key+".") })
	r.writeSettings()
}

func (r *Rig) writeSettings() {
	r.T.Helper()
	var file strings.Builder
	for _, key := range slices.Sorted(maps.Keys(r.settings)) {
		file.WriteString(key + " = " + r.settings[key] + "\n")
	}
	r.Check(home.Write(r.Home.Config, []byte(file.String())))
}
