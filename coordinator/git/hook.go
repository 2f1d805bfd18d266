package git

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"

	"golang.org/x/sys/unix"

	"muster/internal/proc"
	"muster/internal/sandbox"
)

// Hook names one of a repository's hooks. muster runs those of a commit itself,
// so that it knows which one refused, and can give signing a deadline of its own.
type Hook string

const (
	PreCommit        Hook = "pre-commit"
	PrepareCommitMsg Hook = "prepare-commit-msg"
	CommitMsg        Hook = "commit-msg"
	PostCommit       Hook = "post-commit"
	PostCheckout     Hook = "post-checkout"
)

// Refusal is a hook that ran to its end, and said no.
type Refusal struct {
	Hook   Hook
	Output string
}

func (r *Refusal) Error() string { return "the " + string(r.Hook) + " hook refused: " + r.Output }

// WithoutHooks returns the same git, which runs none.
func (r Repo) WithoutHooks() Repo { return r.with("core.hooksPath=" + os.DevNull) }

// findHook returns the file of a hook, or "" if there is none that can run, and that of the index.
func (r Repo) findHook(ctx context.Context, hook Hook) (program, index string, err error) {
	answer, err := r.ask(ctx, "rev-parse", "--git-path", "index", "--git-path", "hooks/"+string(hook))
	index, program, _ = strings.Cut(answer, "\n")
	if program = absolute(r.Dir, program); err != nil || unix.Access(program, unix.X_OK) != nil {
		return "", "", err
	}
	return program, absolute(r.Dir, index), nil
}

// HasHook reports whether there is one to run.
func (r Repo) HasHook(ctx context.Context, hook Hook) (bool, error) {
	program, _, err := r.findHook(ctx, hook)
	return program != "", err
}

// RunHook runs a hook, if there is one, as git would from the top of a worktree.
func (r Repo) RunHook(ctx context.Context, hook Hook, args ...string) error {
	program, index, err := r.findHook(ctx, hook)
	if program == "" {
		return err
	}
	if hook != PostCheckout {
		r.index = index
	}
	// The shell also runs a script that names no interpreter.
	argv := append([]string{"/bin/sh", "-c", `exec "$0" "$@" >&2`, program}, args...)
	if r.Confiner != nil {
		bounds, err := r.hookBounds(ctx, program, args)
		if err != nil {
			return err
		}
		argv = r.Confiner.Command(bounds, argv...)
	}
	err = r.run(ctx, "the "+string(hook)+" hook", argv[0], argv[1:], "", nil)
	if f, ok := errors.AsType[*proc.Failure](err); ok {
		if f.Complaint == "" {
			f.Complaint = "the " + string(hook) + " hook printed nothing"
		}
		return &Refusal{Hook: hook, Output: f.Complaint}
	}
	return err
}

// hookBounds let a hook change a linked worktree, stage that, and edit a message. It can move no branch.
func (r Repo) hookBounds(ctx context.Context, program string, args []string) (sandbox.Bounds, error) {
	answer, err := r.ask(ctx, "rev-parse", "--git-dir", "--git-common-dir")
	own, shared, _ := strings.Cut(answer, "\n")
	own, shared = absolute(r.Dir, own), absolute(r.Dir, shared)
	b := sandbox.Bounds{Dir: r.Dir, Readable: []string{r.Dir, shared, program}}
	if own != shared {
		b.Writable = []string{r.Dir, own, shared + "/objects"}
		b.Readable = append(b.Readable, r.Dir+"/.git", own+"/commondir", own+"/gitdir", own+"/config.worktree")
	}
	if len(args) > 0 && filepath.IsAbs(args[0]) {
		b.Writable = append(b.Writable, args[0])
	}
	return b, err
}

// VetMessage returns a commit's message as its hooks leave it.
func (r Repo) VetMessage(ctx context.Context, message string) (string, error) {
	file, err := os.CreateTemp("", "COMMIT_EDITMSG-")
	if err != nil {
		return "", err
	}
	defer os.Remove(file.Name())
	_, err = file.WriteString(strings.TrimSpace(strings.ReplaceAll(message, "\x00", "")) + "\n")
	if err := errors.Join(err, file.Close()); err != nil {
		return "", err
	}
	if err := r.RunHook(ctx, PrepareCommitMsg, file.Name(), "message"); err != nil {
		return "", err
	}
	if err := r.RunHook(ctx, CommitMsg, file.Name()); err != nil {
		return "", err
	}
	vetted, err := os.ReadFile(file.Name())
	return string(vetted), err
}
