// Package login keeps a process alive past the terminal and the login that started it.
//
// systemd ends processes by the unit that they are in, which a new terminal session does not
// change. A terminal's unit may end with its window, and a login's at logout. So a process asks
// the user's service manager for a scope of its own. That manager itself ends after the last
// login, unless the user lingers.
package login

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"log/slog"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"strconv"
	"strings"
	"time"
)

const (
	// patience bounds all the dealings with systemd at one start.
	patience    = 2 * time.Second
	moveRecheck = 2 * time.Millisecond

	// EnvRuntime names the folder in which the user's service manager listens.
	EnvRuntime = "XDG_RUNTIME_DIR"
)

// Place is the kind of unit that a process is in.
type Place int

const (
	Elsewhere Place = iota // no systemd, or a service of the system's
	Session                // a login's scope
	Borrowed               // another program's unit under the user's manager, such as a terminal's
	Own                    // a scope of muster's under that manager
)

// Locate returns where a process is, and the name of that unit.
func Locate(pid int) (Place, string) {
	groups, _ := os.ReadFile("/proc/" + strconv.Itoa(pid) + "/cgroup") // without it, there is no systemd
	return locate(string(groups))
}

func locate(groups string) (Place, string) {
	for line := range strings.Lines(groups) {
		fields := strings.SplitN(strings.TrimSpace(line), ":", 3)
		if len(fields) < 3 || fields[1] != "" && fields[1] != "name=systemd" {
			continue
		}
		switch unit, managed := path.Base(fields[2]), strings.Contains(fields[2], "/user@"); {
		case managed && strings.HasPrefix(unit, "muster-") && strings.HasSuffix(unit, ".scope"):
			return Own, unit
		case managed:
			return Borrowed, unit
		case strings.HasPrefix(unit, "session-"):
			return Session, unit
		}
	}
	return Elsewhere, ""
}

// Leave moves this process into a scope of its own, if it would live longer there. It must come
// before any child is started. With no service manager it costs one stat.
func Leave(role string) {
	if !HasManager() {
		return
	}
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	defer cancel()
	if err := leave(ctx, role, func() (Place, string) { return Locate(os.Getpid()) }); err != nil {
		slog.Warn("cannot get a systemd scope, and may end with the terminal or the login", "error", err)
	}
}

// HasManager reports whether the user has a service manager.
func HasManager() bool {
	dir := os.Getenv(EnvRuntime)
	_, err := os.Stat(filepath.Join(dir, "systemd"))
	return dir != "" && err == nil
}

func leave(ctx context.Context, role string, whereabouts func() (Place, string)) error {
	switch place, _ := whereabouts(); place {
	case Elsewhere:
		return nil
	case Session:
		if policy, err := ReadPolicy(ctx); err != nil || !policy.LeavesSession() {
			return err
		}
	case Borrowed, Own: // its starter's
	}
	pid := strconv.Itoa(os.Getpid())
	scope := "muster-" + role + "-" + pid + ".scope"
	// Delegate keeps systemd from stopping a whole session when the kernel kills one process for its memory.
	_, err := busctl(ctx, "--user", "call", "org.freedesktop.systemd1", "/org/freedesktop/systemd1", "org.freedesktop.systemd1.Manager",
		"StartTransientUnit", "ssa(sv)a(sa(sv))", scope, "fail",
		"3", "PIDs", "au", "1", pid, "CollectMode", "s", "inactive-or-failed", "Delegate", "b", "true", "0")
	for ; err == nil; err = ctx.Err() { // the call only queues the move
		if _, unit := whereabouts(); unit == scope {
			return nil
		}
		time.Sleep(moveRecheck)
	}
	return err
}

// busctl returns the values that the program prints.
func busctl(ctx context.Context, args ...string) (*json.Decoder, error) {
	var complaint bytes.Buffer
	cmd := exec.CommandContext(ctx, "busctl", append([]string{"--json=short"}, args...)...)
	cmd.Stderr, cmd.WaitDelay = &complaint, patience
	output, err := cmd.Output()
	if err != nil {
		return nil, fmt.Errorf("busctl: %w: %s", err, bytes.TrimSpace(complaint.Bytes()))
	}
	return json.NewDecoder(bytes.NewReader(output)), nil
}
