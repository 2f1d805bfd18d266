// Package github opens, watches, answers and merges pull requests. It is the one place that
// runs the person's gh. It holds no token, and decides nothing: the rules are in board.
package github

import (
	"context"
	"errors"
	"strings"
	"time"

	"muster/board"
	"muster/coordinator/git"
	"muster/internal/home"
	"muster/internal/proc"
	"muster/internal/textutil"
)

const (
	ghTimeout      = 2 * time.Minute
	maxAnswerBytes = 32 << 20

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
	stdout := textutil.ClipEnds(maxAnswerBytes)
	err := proc.Command{
		Name: "gh " + args[0] + " " + args[1], Path: g.program, Args: args, Dir: g.Dir, Env: g.env, Stdin: stdin, Stdout: stdout, Timeout: ghTimeout,
	}.Run(ctx)
	if f, ok := errors.AsType[*proc.Failure](err); ok && args[0] == "api" && f.Exit == exitNotLoggedIn {
		err = Trouble{board.PullTrouble{Kind: board.TroubleLogin}}
	} else if ok {
		err = f.Redacted()
	}
	return strings.TrimSpace(stdout.String()), err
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
