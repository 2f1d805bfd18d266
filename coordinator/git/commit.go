package git

import (
	"context"
	"errors"
	"io"
	"strings"

	"muster/internal/home"
)

// identified fills in muster for whatever the person's identity lacks.
func (r Repo) identified(ctx context.Context) Repo {
	// A configuration that cannot be read fails the command that follows.
	if name, _ := r.Setting(ctx, "user.name"); name == "" {
		r = r.with("user.name=muster")
	}
	if email, _ := r.Setting(ctx, "user.email"); email == "" && home.Getenv(r.Env, "EMAIL") == "" {
		r = r.with("user.email=muster@localhost")
	}
	return r
}

// StageAll stages every change, and every new file that is not ignored.
func (r Repo) StageAll(ctx context.Context) error { return r.do(ctx, "add", "--all") }

// Untrack takes paths out of the index, and leaves their files.
func (r Repo) Untrack(ctx context.Context, paths []string) error {
	if len(paths) == 0 {
		return nil
	}
	return r.stream(ctx, strings.Join(paths, "\x00")+"\x00", io.Discard, "update-index", "--force-remove", "-z", "--stdin")
}

// Commit commits the index, and with that concludes a merge. Hooks run.
func (r Repo) Commit(ctx context.Context, message string) error {
	message = strings.ReplaceAll(message, "\x00", "")
	err := r.identified(ctx).stream(ctx, message, io.Discard, "commit", "--quiet", "--cleanup=whitespace", "--file=-")
	// With something to commit, git says why it fails, unless a hook is the cause.
	if f, ok := errors.AsType[*failure](err); ok && f.complaint == "" {
		f.complaint = "a pre-commit or commit-msg hook refused it, and printed nothing"
	}
	return err
}

// Merge fast-forwards to a commit if it can, and otherwise leaves a merge to be
// committed or aborted. It returns the files that conflict.
func (r Repo) Merge(ctx context.Context, commit string) ([]string, error) {
	err := r.identified(ctx).do(ctx, "merge", "--quiet", "--ff", "--no-commit", "--no-squash", "--no-autostash", endOfOptions, commit)
	if answeredNo(err) {
		if conflicts, _ := r.Unmerged(ctx); len(conflicts) > 0 { // else the merge's own error says more
			return conflicts, nil
		}
	}
	return nil, err
}

// AbortMerge undoes an unfinished merge.
func (r Repo) AbortMerge(ctx context.Context) error { return r.do(ctx, "merge", "--abort") }

// FastForward moves the checkout and its branch on to a commit, unless that
// would overwrite a local change or an ignored file.
func (r Repo) FastForward(ctx context.Context, commit string) error {
	return r.do(ctx, "merge", "--quiet", "--ff-only", "--no-squash", "--no-autostash", "--no-overwrite-ignore", endOfOptions, commit)
}

// Shelve saves everything uncommitted in the log of a ref under refs/, and
// returns the worktree to its last commit.
func (r Repo) Shelve(ctx context.Context, ref, message string) error {
	if err := r.StageAll(ctx); err != nil {
		return err
	}
	tree, err := r.ask(ctx, "write-tree")
	if err != nil {
		return err
	}
	commit, err := r.identified(ctx).feed(ctx, message, "commit-tree", "--no-gpg-sign", "-p", "HEAD", tree)
	if err != nil {
		return err
	}
	if err := r.do(ctx, "update-ref", "--create-reflog", "--", "refs/"+ref, commit); err != nil {
		return err
	}
	return r.do(ctx, "reset", "--quiet", "--hard")
}
