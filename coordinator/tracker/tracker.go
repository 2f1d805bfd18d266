// Package tracker reads issues from GitHub and from beads, and closes those of beads,
// through the person's own gh and bd.
package tracker

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"time"

	"muster/board"
	"muster/coordinator/git"
	"muster/internal/home"
	"muster/internal/proc"
	"muster/internal/textutil"
)

const (
	trackerTimeout = 2 * time.Minute
	maxIssuesBytes = 64 << 20
)

// program is a tracker's, in a directory and a person's environment.
type program struct {
	name, dir string
	env       []string
}

func (p program) run(ctx context.Context, args ...string) (string, error) {
	path, err := proc.LookPath(p.name, "/", home.Getenv(p.env, "PATH"))
	if err != nil {
		return "", fmt.Errorf("%s is not installed, or not on the PATH", p.name)
	}
	stdout := textutil.ClipStart(maxIssuesBytes)
	env := append(home.Unsetenv(git.Environ(p.env), "CLICOLOR_FORCE", "PWD"), "BD_JSON_ENVELOPE=0")
	err = proc.Command{Name: p.name + " " + args[0], Path: path, Args: args, Dir: p.dir, Env: env, Stdout: stdout, Timeout: trackerTimeout}.Run(ctx)
	if f, ok := errors.AsType[*proc.Failure](err); ok { // asked for JSON, bd may complain in that
		f.Complaint = cmp.Or(board.Plain(f.Complaint), board.Summarize(stdout.String()))
		return "", f.Redacted()
	}
	return stdout.String(), err
}

type runner interface {
	run(ctx context.Context, args ...string) (string, error)
}

// ask decodes the JSON that a program prints.
func ask[T any](ctx context.Context, p runner, args ...string) (answer T, err error) {
	printed, err := p.run(ctx, args...)
	if err != nil {
		return answer, err
	}
	if err := json.Unmarshal([]byte(printed), &answer); err != nil {
		return answer, fmt.Errorf("the tracker's answer to %q cannot be read: %w", args[0], err)
	}
	return answer, nil
}

// contract fits an issue's words to an item. A title that is too long is kept whole in the goal.
func contract(title string, texts ...string) board.Contract {
	c := board.Contract{Title: board.Summarize(title)}
	if c.Title != board.Plain(title) {
		c.Goal = board.Plain(title)
	}
	for _, text := range texts {
		c.Goal = strings.TrimSpace(c.Goal + "\n\n" + prose(text))
	}
	return c
}

func prose(text string) string { return strings.TrimSpace(board.Printable(textutil.WithLF(text))) }

// labelFlags quotes each label, because both programs read the flag as CSV.
func labelFlags(labels []string) (flags []string) {
	for _, label := range labels {
		if strings.ContainsAny(label, `,"`) {
			label = `"` + strings.ReplaceAll(label, `"`, `""`) + `"`
		}
		flags = append(flags, "--label="+label)
	}
	return flags
}
