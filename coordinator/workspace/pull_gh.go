package workspace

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
	ghTimeout        = 2 * time.Minute
	maxGHOutputBytes = 64 << 10
	// maxBodyBytes is within what GitHub takes.
	maxBodyBytes = 60 << 10
)

// gh is GitHub's program, which finds the repository from its directory.
type gh struct {
	program, dir string
	env          []string
	// forkOwner is whose repository has the branch, if that may not be the one that has the request.
	forkOwner string
}

func findGH(env []string) (gh, error) {
	program, err := proc.LookPath("gh", "/", home.Getenv(env, "PATH"))
	if err != nil {
		return gh{}, errors.New("a pull request is opened with GitHub's gh, which is not installed, or not on the PATH")
	}
	env = home.Unsetenv(git.Environ(env), "GH_FORCE_TTY", "CLICOLOR_FORCE")
	return gh{program: program, env: append(env, "GH_PROMPT_DISABLED=1", "GH_NO_UPDATE_NOTIFIER=1")}, nil
}

// find returns the URL of a branch's open pull request, or "".
func (g gh) find(ctx context.Context, branch string) (string, error) {
	answer, err := g.run(ctx, "", "pr", "list", "--head="+branch, "--state=open", "--json=url,isCrossRepository,headRepositoryOwner")
	if err != nil {
		return "", err
	}
	var open []struct {
		URL                 string
		IsCrossRepository   bool
		HeadRepositoryOwner struct{ Login string }
	}
	if err := json.Unmarshal([]byte(answer), &open); err != nil {
		return "", fmt.Errorf("gh's list of pull requests cannot be read: %w", err)
	}
	for _, request := range open {
		// A stranger's fork may have a branch of the same name.
		if g.forkOwner == "" && !request.IsCrossRepository || g.forkOwner != "" && strings.EqualFold(request.HeadRepositoryOwner.Login, g.forkOwner) {
			return board.Plain(request.URL), nil
		}
	}
	return "", nil
}

func (g gh) create(ctx context.Context, branch, base, title, body string) (string, error) {
	if g.forkOwner != "" {
		branch = g.forkOwner + ":" + branch
	}
	text := textutil.ClipStart(maxBodyBytes)
	fmt.Fprint(text, board.Printable(body))
	answer, err := g.run(ctx, text.String(), "pr", "create", "--head="+branch, "--base="+base, "--title="+board.Summarize(title), "--body-file=-")
	if err != nil {
		return "", err
	}
	url := board.Plain(answer[strings.LastIndexByte(answer, '\n')+1:])
	if !strings.Contains(url, "://") {
		return "", fmt.Errorf("gh named no pull request; it said %q", board.Summarize(answer))
	}
	return url, nil
}

func (g gh) run(ctx context.Context, stdin string, args ...string) (string, error) {
	ctx, cancel := context.WithTimeout(ctx, ghTimeout)
	defer cancel()
	stdout, stderr := textutil.ClipStart(maxGHOutputBytes), textutil.ClipEnds(maxGHOutputBytes)
	cmd := exec.CommandContext(ctx, g.program, args...)
	cmd.Dir, cmd.Env = g.dir, g.env
	cmd.Stdin, cmd.Stdout, cmd.Stderr = strings.NewReader(stdin), stdout, stderr
	cmd.SysProcAttr, cmd.WaitDelay = &syscall.SysProcAttr{Setsid: true}, stopGrace
	if err := cmd.Run(); err != nil {
		complaint := cmp.Or(strings.TrimSpace(stderr.String()), err.Error())
		return "", fmt.Errorf("gh %s %s failed: %w", args[0], args[1], cmp.Or(ctx.Err(), errors.New(complaint)))
	}
	return strings.TrimSpace(stdout.String()), nil
}
