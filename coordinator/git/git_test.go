package git

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"muster/board"
	"muster/internal/proc"
)

func newRepo(t *testing.T) Repo {
	if _, err := exec.LookPath("git"); err != nil {
		t.Skip("git is not installed")
	}
	dir := t.TempDir()
	r := Repo{Dir: dir, Env: []string{"PATH=" + os.Getenv("PATH"), "GIT_CONFIG_NOSYSTEM=1", "HOME=" + dir}}
	if err := r.do(t.Context(), "init", "--initial-branch=日本/main"); err != nil {
		t.Fatal(err)
	}
	return r
}

func TestBranch(t *testing.T) {
	r := newRepo(t)
	r.Env = append(r.Env, "GIT_DIR="+t.TempDir())
	if got := r.Branch(t.Context()); got != "日本/main" {
		t.Errorf("got %q", got)
	}
	if got := r.At(filepath.Join(r.Dir, "absent")).Branch(t.Context()); got != "" {
		t.Errorf("got %q in no directory", got)
	}
}

func TestNothingStartsOnceCancelled(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if err := newRepo(t).Set(ctx, "a.b", "c"); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func TestAHookThatHangsIsKilled(t *testing.T) {
	r := newRepo(t)
	hook := filepath.Join(r.Dir, "pre-commit")
	if err := os.WriteFile(hook, []byte("#!/bin/sh\ntrap '' TERM\nsleep 600\n"), 0o700); err != nil {
		t.Fatal(err)
	}
	r = r.with("core.hooksPath=" + r.Dir)
	r.timeout = 500 * time.Millisecond
	if err := r.RunHook(t.Context(), PreCommit); err == nil || !strings.Contains(err.Error(), "did not finish in 500ms") {
		t.Errorf("got %v", err)
	}
	marker := "HOME=" + r.Dir
	if !proc.AwaitExit(time.Minute, proc.Family(marker, board.Process{})...) {
		t.Error("the hook is still running")
		proc.End(marker, board.Process{}, 0)
	}
}
