package proc

import (
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"syscall"

	"golang.org/x/sys/unix"

	"muster/board"
)

// A program inherits its umask and resource limits from its parent, but those
// that muster starts are to have their caller's. So the limits travel, and are
// stored, as one more entry of the caller's environment.
const envLimits = "MUSTER_LIMITS"

// LimitedRole is the first argument of a muster that is to call [ExecLimited].
const LimitedRole = "with-limits"

type limits struct {
	Umask     int                    `json:"umask"`
	Resources map[string]unix.Rlimit `json:"resources"`
}

// passedOn returns the limits that this process's children get. A shell is asked
// for two of them: Go raises its own limit of open files and hides the original,
// and a umask can be read only by changing it.
var passedOn = sync.OnceValues(func() (limits, error) {
	l := limits{Resources: map[string]unix.Rlimit{}}
	for name, resource := range resources {
		var limit unix.Rlimit
		if err := unix.Getrlimit(resource, &limit); err != nil {
			return l, err
		}
		l.Resources[name] = limit
	}
	shell := exec.Command("/bin/sh", "-c", "umask; ulimit -Sn")
	shell.Env = []string{}
	said, err := shell.Output()
	if err != nil {
		return l, err
	}
	files := l.Resources["nofile"]
	_, err = fmt.Sscanf(strings.Replace(string(said), "unlimited", fmt.Sprint(files.Max), 1), "%o\n%d", &l.Umask, &files.Cur)
	l.Resources["nofile"] = files
	return l, err
})

// WithLimits adds this process's umask and resource limits to its environment,
// for [Limit] to find. If they cannot be read, a program has those of its parent.
func WithLimits(env []string) []string {
	env, _ = cutLimits(env)
	own, err := passedOn()
	if err != nil {
		return env
	}
	encoded, _ := json.Marshal(own) // numbers cannot fail
	return append(env, envLimits+"="+string(encoded))
}

func cutLimits(env []string) (rest []string, encoded string) {
	return slices.DeleteFunc(slices.Clone(env), func(entry string) bool {
		value, found := strings.CutPrefix(entry, envLimits+"=")
		if found {
			encoded = value
		}
		return found
	}), encoded
}

// Limit gives a command that has yet to start the limits that its environment
// carries. Go can run nothing between fork and exec, so where they differ from
// what it would inherit, the command starts as a muster that sets them.
func Limit(cmd *exec.Cmd) error {
	env, encoded := cutLimits(cmd.Env)
	if encoded == "" {
		return nil
	}
	cmd.Env = env
	var wanted limits
	if err := json.Unmarshal([]byte(encoded), &wanted); err != nil {
		return fmt.Errorf("the stored limits cannot be read: %w", err)
	}
	if own, err := passedOn(); err == nil && own.Umask == wanted.Umask && maps.Equal(own.Resources, wanted.Resources) {
		return nil
	}
	self, err := os.Executable()
	cmd.Path, cmd.Args = self, slices.Concat([]string{self, LimitedRole, encoded, cmd.Path}, cmd.Args)
	return err
}

// MoreLimited reports whether a process has a lower hard limit than this one,
// and none that is higher.
func MoreLimited(p board.Process) (lower bool) {
	if !Alive(p) {
		return false
	}
	for _, resource := range resources {
		var own unix.Rlimit
		theirs, err := limitOf(p.PID, resource)
		if err != nil || unix.Getrlimit(resource, &own) != nil || theirs.Max > own.Max {
			return false
		}
		lower = lower || theirs.Max < own.Max
	}
	return lower
}

// ExecLimited takes on limits, and becomes the program at path. It returns only
// if that fails. A hard limit that it is not allowed to raise stays as it is.
func ExecLimited(encoded, path string, argv []string) error {
	var wanted limits
	if err := json.Unmarshal([]byte(encoded), &wanted); err != nil {
		return err
	}
	env := os.Environ()
	syscall.Umask(wanted.Umask)
	for name, limit := range wanted.Resources {
		var now unix.Rlimit
		resource, known := resources[name]
		if known && unix.Setrlimit(resource, &limit) != nil && unix.Getrlimit(resource, &now) == nil {
			_ = unix.Setrlimit(resource, &unix.Rlimit{Cur: min(limit.Cur, now.Max), Max: now.Max}) // the nearest that can be had
		}
	}
	return fmt.Errorf("cannot run %s: %w", argv[0], syscall.Exec(path, argv, env))
}
