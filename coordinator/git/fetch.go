package git

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"muster/internal/home"
	"muster/internal/proc"
)

// maxStallSeconds is how long a fetch may go without progress.
const maxStallSeconds = 20

// errStalled ends a command that has said nothing for too long.
var errStalled = errors.New("no progress")

// FetchBranch brings one remote-tracking branch up to date, also if it was rewritten, and changes
// nothing else. Unlike other commands, it ends with its context.
func (r Repo) FetchBranch(ctx context.Context, remote, branch string) error {
	if r.stall == 0 {
		r.stall = maxStallSeconds * time.Second
	}
	r.Env = home.Unsetenv(r.Env, "DISPLAY", "WAYLAND_DISPLAY", "SSH_ASKPASS") // so that no helper can open a window
	// Objects that are unpacked as they come show no progress.
	err := r.with("credential.interactive=false").with("fetch.unpackLimit=1").do(ctx,
		"fetch", "--progress", "--no-tags", "--no-prune", "--no-recurse-submodules", "--no-write-fetch-head", "--refmap=",
		"--", remote, "+"+heads+branch+":"+remotes+remote+"/"+branch)
	if f, ok := errors.AsType[*proc.Failure](err); ok {
		f.Complaint = withoutProgress(f.Complaint)
	}
	return err
}

func withoutProgress(complaint string) string {
	var lines []string
	for line := range strings.Lines(complaint) {
		if line = strings.TrimSpace(line); line != "" && !strings.Contains(line, "\r") && !strings.HasSuffix(line, ", done.") {
			lines = append(lines, strings.TrimPrefix(line, "fatal: "))
		}
	}
	return strings.Join(lines, " ")
}

func runWhileItProgresses(ctx context.Context, cmd proc.Command, patience time.Duration) error {
	ctx, end := context.WithCancelCause(ctx)
	defer end(nil)
	watch := watchdog{time.AfterFunc(patience, func() { end(errStalled) }), patience}
	defer watch.Stop()
	cmd.Progress = watch
	err := cmd.Run(ctx)
	if errors.Is(err, errStalled) {
		return fmt.Errorf("%s made %w in %s", cmd.Name, errStalled, patience)
	}
	return err
}

// watchdog is given what a command says, and ends one that falls silent.
type watchdog struct {
	*time.Timer
	patience time.Duration
}

func (w watchdog) Write(p []byte) (int, error) {
	w.Reset(w.patience)
	return len(p), nil
}

// LastHeard returns the latest time at which a remote-tracking ref is known to have been
// current: when its commit was made, when it was moved there, or when a fetch last named that.
func (r Repo) LastHeard(ctx context.Context, shared Dir, ref string) (last time.Time) {
	note := func(t time.Time) {
		if t.After(last) {
			last = t
		}
	}
	var commit string
	var made, moved int64
	answer, _ := r.ask(ctx, "log", "--max-count=1", "--no-show-signature", "--format=%H %ct", endOfOptions, ref, "--") // the ref may be gone
	if _, err := fmt.Sscan(answer, &commit, &made); err != nil {
		return last
	}
	note(time.Unix(made, 0))
	entry, _ := r.ask(ctx, "log", "--walk-reflogs", "--max-count=1", "--no-show-signature", "--date=unix", "--format=%gd", endOfOptions, ref, "--") // a log need not be kept
	moved, _ = strconv.ParseInt(strings.TrimSuffix(entry[strings.LastIndex(entry, "{")+1:], "}"), 10, 64)
	note(time.Unix(moved, 0))
	if info, err := os.Stat(filepath.Join(string(shared), "FETCH_HEAD")); err == nil && strings.Contains(shared.read("FETCH_HEAD"), commit) {
		note(info.ModTime())
	}
	return last
}
