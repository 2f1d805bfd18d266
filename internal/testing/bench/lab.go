package main

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"time"
)

// patience bounds every wait for a program.
const patience = time.Minute

// lab is what the measures share.
type lab struct {
	ctx    context.Context
	root   string
	binary string
	short  bool
}

// newLab builds muster with the flags of .goreleaser.yaml, unless it is given
// one. The file is new either way, or this process, as a client, would take the
// coordinator for an older muster's and replace it.
func newLab(ctx context.Context, root, binary string, short bool) *lab {
	l := &lab{ctx: ctx, root: root, binary: filepath.Join(root, "muster"), short: short}
	must(exec.LookPath("tmux"))
	if binary != "" {
		check(os.WriteFile(l.binary, must(os.ReadFile(binary)), 0o700))
		return l
	}
	build := exec.CommandContext(ctx, "go", "build", "-buildvcs=false", "-trimpath", "-ldflags=-s -w", "-o", l.binary, "muster")
	build.Env = append(os.Environ(), "CGO_ENABLED=1", "CGO_CFLAGS=-O2")
	output(build)
	return l
}

func (l *lab) describe() string {
	return fmt.Sprintf("%d cores of %s, Linux %s, %s, %s, load %s", runtime.NumCPU(), field("/proc/cpuinfo", "model name"),
		firstWord("/proc/sys/kernel/osrelease"), runtime.Version(), output(exec.Command("tmux", "-V")), firstWord("/proc/loadavg"))
}

// samples is how many to take of what a full run takes n of.
func (l *lab) samples(n int) int {
	if l.short {
		return max(n/5, 1)
	}
	return n
}

func (l *lab) directory() string { return must(os.MkdirTemp(l.root, "")) }

// pause also ends a run that has been interrupted.
func (l *lab) pause(d time.Duration) {
	select {
	case <-time.After(d):
	case <-l.ctx.Done():
		check(l.ctx.Err())
	}
}

func output(cmd *exec.Cmd) string {
	said, err := cmd.CombinedOutput()
	if err != nil {
		check(fmt.Errorf("%s: %w\n%s", cmd, err, said))
	}
	return strings.TrimSpace(string(said))
}
