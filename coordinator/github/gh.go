// Package github opens, watches, answers and merges pull requests. It is the one place that
// runs the person's gh. It holds no token, and decides nothing: the rules are in board.
package github

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os/exec"
	"strings"
	"syscall"
	"time"

	"muster/board"
	"muster/coordinator/git"
	"muster/internal/home"
	"muster/internal/proc"
	"muster/internal/textutil"
)

const (
	ghTimeout         = 2 * time.Minute
	ghLinger          = 2 * time.Second
	maxAnswerBytes    = 32 << 20
	maxGHMessageBytes = 8 << 10

	exitNotLoggedIn = 4
)

// GH is GitHub's program, in a person's environment.
type GH struct {
	// Dir is where it runs, and finds the repository of a command that names none.
	Dir     string
	program string
	env     []string
	limits  *Limits
}

// Find returns the gh of an environment. [GH.Run] alone needs no limits.
func Find(env []string, limits *Limits) (GH, error) {
	program, err := proc.LookPath("gh", "/", home.Getenv(env, "PATH"))
	if err != nil {
		return GH{}, errors.New("GitHub's gh is not installed, or not on the PATH")
	}
	env = home.Unsetenv(git.Environ(env), "GH_FORCE_TTY", "CLICOLOR_FORCE", "GH_DEBUG")
	return GH{Dir: "/", program: program, env: append(env, "GH_PROMPT_DISABLED=1", "GH_NO_UPDATE_NOTIFIER=1"), limits: limits}, nil
}

// Run returns what a command prints, trimmed, even if it fails.
func (g GH) Run(ctx context.Context, stdin string, args ...string) (string, error) {
	ctx, cancel := context.WithTimeout(ctx, ghTimeout)
	defer cancel()
	stdout, stderr := textutil.ClipEnds(maxAnswerBytes), textutil.ClipEnds(maxGHMessageBytes)
	cmd := exec.CommandContext(ctx, g.program, args...)
	cmd.Dir, cmd.Env = g.Dir, g.env
	cmd.Stdin, cmd.Stdout, cmd.Stderr = strings.NewReader(stdin), stdout, stderr
	cmd.SysProcAttr, cmd.WaitDelay = &syscall.SysProcAttr{Setsid: true}, ghLinger
	err := cmd.Run()
	printed := strings.TrimSpace(stdout.String())
	if err == nil {
		return printed, nil
	}
	complaint := cmp.Or(board.Redact(strings.TrimSpace(stderr.String())), err.Error())
	if args[0] == "api" && cmd.ProcessState != nil && cmd.ProcessState.ExitCode() == exitNotLoggedIn {
		return printed, Trouble{board.PullTrouble{Kind: board.TroubleLogin}}
	}
	return printed, fmt.Errorf("gh %s %s failed: %w", args[0], args[1], cmp.Or(ctx.Err(), errors.New(complaint)))
}

// SameLogin reports whether gh is the same person in two environments.
func SameLogin(a, b []string) bool {
	for _, name := range []string{"PATH", "HOME", "XDG_CONFIG_HOME", "GH_CONFIG_DIR", "GH_TOKEN", "GITHUB_TOKEN", "GH_ENTERPRISE_TOKEN", "GITHUB_ENTERPRISE_TOKEN"} {
		if home.Getenv(a, name) != home.Getenv(b, name) {
			return false
		}
	}
	return true
}
