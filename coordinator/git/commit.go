package git

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"time"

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

// signTimeout bounds a commit that is signed. Its hooks have run before that.
const signTimeout = 20 * time.Second

// sign runs a command that makes a commit, with --gpg-sign if the person's commits are signed.
func (r Repo) sign(ctx context.Context, stdin, verb string, args ...string) (string, error) {
	signs, err := r.lookUp(ctx, "config", "--type=bool", "--get", "commit.gpgSign")
	if err != nil {
		return "", err
	}
	r = r.identified(ctx).WithoutHooks()
	if signs != "true" {
		return r.feed(ctx, stdin, append([]string{verb}, args...)...)
	}
	r.timeout = cmp.Or(r.timeout, signTimeout)
	answer, err := r.feed(ctx, stdin, append([]string{verb, "--gpg-sign"}, args...)...)
	if err != nil && ctx.Err() == nil {
		return "", fmt.Errorf("signing the commit failed; if the signer wants a passphrase, unlock the key first: %w", err)
	}
	return answer, err
}

// Commit commits the index, and with that concludes a merge. No hook runs.
func (r Repo) Commit(ctx context.Context, message string) error {
	_, err := r.sign(ctx, strings.ReplaceAll(message, "\x00", ""), "commit", "--quiet", "--allow-empty", "--cleanup=whitespace", "--file=-")
	return err
}

// CommitTree makes a commit of a tree, signed as the person's are, and moves nothing.
func (r Repo) CommitTree(ctx context.Context, tree, message string, parents ...string) (string, error) {
	return r.sign(ctx, message, "commit-tree", treeArguments(tree, parents)...)
}

// CommitTreeUnsigned is [Repo.CommitTree] for a commit that is never to reach a base.
func (r Repo) CommitTreeUnsigned(ctx context.Context, tree, message string, parents ...string) (string, error) {
	return r.identified(ctx).feed(ctx, message, append([]string{"commit-tree", "--no-gpg-sign"}, treeArguments(tree, parents)...)...)
}

func treeArguments(tree string, parents []string) (args []string) {
	for _, parent := range parents {
		args = append(args, "-p", parent)
	}
	return append(args, tree)
}

// Replay commits another commit's changes again, with its author and message. If they
// conflict or add nothing it reports false, and the checkout must be restored.
func (r Repo) Replay(ctx context.Context, commit string) (bool, error) {
	if err := r.identified(ctx).do(ctx, "cherry-pick", "--no-commit", commit); answeredNo(err) {
		return false, nil
	} else if err != nil {
		return false, err
	}
	if staged, err := r.Staged(ctx); len(staged) == 0 {
		return false, err
	}
	_, err := r.sign(ctx, "", "commit", "--quiet", "--allow-empty-message", "--reuse-message="+commit)
	return err == nil, err
}

// Merge fast-forwards to a commit if it can, and otherwise leaves a merge to be
// committed or aborted. It returns the files that conflict.
func (r Repo) Merge(ctx context.Context, commit string) ([]string, error) {
	return r.merge(ctx, commit, "--no-squash")
}

// Squash is [Repo.Merge] that changes only the index and the files.
func (r Repo) Squash(ctx context.Context, commit string) ([]string, error) {
	return r.merge(ctx, commit, "--squash")
}

func (r Repo) merge(ctx context.Context, commit, how string) ([]string, error) {
	err := r.identified(ctx).do(ctx, "merge", "--quiet", "--ff", "--no-commit", how, "--no-autostash", "--no-verify-signatures", endOfOptions, commit)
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

// Shelve saves the index in the log of a ref under refs/, and returns the
// worktree to its last commit.
func (r Repo) Shelve(ctx context.Context, ref, message string) error {
	tree, err := r.WriteTree(ctx)
	if err != nil {
		return err
	}
	commit, err := r.CommitTreeUnsigned(ctx, tree, message, "HEAD")
	if err != nil {
		return err
	}
	if err := r.do(ctx, "update-ref", "--create-reflog", "--", "refs/"+ref, commit); err != nil {
		return err
	}
	return r.Reset(ctx)
}

// Reset makes the index and the tracked files those of the last commit.
func (r Repo) Reset(ctx context.Context) error { return r.do(ctx, "reset", "--quiet", "--hard") }
