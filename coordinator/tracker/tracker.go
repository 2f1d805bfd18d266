// Package tracker reads issues from GitHub and from beads, and closes those of beads,
// through the person's own gh and bd.
package tracker

import (
	"cmp"
	"context"
	"encoding/json"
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
	trackerTimeout = 2 * time.Minute
	// trackerLinger is for a server that bd has started, and that keeps its output open.
	trackerLinger     = 2 * time.Second
	maxIssuesBytes    = 64 << 20
	maxComplaintBytes = 8 << 10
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
	ctx, cancel := context.WithTimeout(ctx, trackerTimeout)
	defer cancel()
	stdout, stderr := textutil.ClipStart(maxIssuesBytes), textutil.ClipEnds(maxComplaintBytes)
	cmd := exec.CommandContext(ctx, path, args...)
	cmd.Env = append(home.Unsetenv(git.Environ(p.env), "CLICOLOR_FORCE", "PWD"), "BD_JSON_ENVELOPE=0")
	cmd.Dir, cmd.Stdout, cmd.Stderr = p.dir, stdout, stderr
	cmd.SysProcAttr, cmd.WaitDelay = &syscall.SysProcAttr{Setsid: true}, trackerLinger
	if err := cmd.Run(); err != nil && !errors.Is(err, exec.ErrWaitDelay) {
		complaint := cmp.Or(board.Plain(stderr.String()), board.Summarize(stdout.String()), err.Error())
		return "", fmt.Errorf("%s %s failed: %w", p.name, args[0], cmp.Or(ctx.Err(), errors.New(board.Redact(complaint))))
	}
	return stdout.String(), nil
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
