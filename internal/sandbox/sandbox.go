// Package sandbox knows whether this machine can confine a program, which caches a
// confined one still needs, and how to confine a command with bubblewrap.
package sandbox

import (
	"context"
	"errors"
	"fmt"
	"os/exec"
	"runtime"
	"strings"
	"time"

	"muster/internal/home"
	"muster/internal/proc"
	"muster/internal/textutil"
)

// probeTimeout bounds a trial of the sandbox.
const probeTimeout = 10 * time.Second

// ErrNoBubblewrap says that it is not installed.
var ErrNoBubblewrap = errors.New("bubblewrap is not installed")

// Bubblewrap returns the path of a bwrap that has just been seen to work, or why there is none.
func Bubblewrap(env []string) (string, error) {
	if runtime.GOOS != "linux" {
		return "", errors.New("bubblewrap runs only on Linux")
	}
	bwrap, err := proc.LookPath("bwrap", "/", home.Getenv(env, "PATH"))
	if err != nil {
		return "", ErrNoBubblewrap
	}
	ctx, cancel := context.WithTimeout(context.Background(), probeTimeout)
	defer cancel()
	cmd := exec.CommandContext(ctx, bwrap, "--ro-bind", "/", "/", "--dev", "/dev", "--proc", "/proc",
		"--unshare-user", "--unshare-pid", "--unshare-net", "--die-with-parent", "/bin/sh", "-c", ":")
	complaint := textutil.ClipStart(200)
	cmd.Env, cmd.Stderr, cmd.WaitDelay = env, complaint, time.Second
	if err := cmd.Run(); err != nil {
		return "", fmt.Errorf("bubblewrap cannot start (%s)", strings.Join(strings.Fields(complaint.String()+" "+err.Error()), " "))
	}
	return bwrap, nil
}
