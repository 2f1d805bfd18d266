// Package git runs the git program. Names and text reach it as arguments or
// standard input, never through a shell.
package git

import (
	"bytes"
	"context"
	"fmt"
	"os/exec"
	"strings"
	"time"

	"muster/internal/home"
	"muster/internal/proc"
)

// Timeout bounds one git command, hooks included.
const Timeout = 10 * time.Minute

// Repo is a directory, and the environment of the person for whom git runs there.
type Repo struct {
	Dir string
	Env []string
}

// Branch returns the branch that is checked out, or "" if none is.
func (r Repo) Branch(ctx context.Context) string {
	branch, _ := r.run(ctx, "symbolic-ref", "--quiet", "--short", "HEAD") // fails outside a repository too
	return branch
}

func (r Repo) run(ctx context.Context, args ...string) (string, error) {
	program, err := proc.LookPath("git", "/", home.Getenv(r.Env, "PATH"))
	if err != nil {
		return "", err
	}
	ctx, cancel := context.WithTimeout(ctx, Timeout)
	defer cancel()
	var stdout, stderr bytes.Buffer
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Dir, cmd.Env, cmd.Stdout, cmd.Stderr = r.Dir, r.Env, &stdout, &stderr
	if err := cmd.Run(); err != nil {
		return "", fmt.Errorf("git %s: %w: %s", args[0], err, strings.TrimSpace(stderr.String()))
	}
	return strings.TrimSuffix(stdout.String(), "\n"), nil
}
