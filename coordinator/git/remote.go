package git

import (
	"context"
	"strings"
)

// Remote returns the remote that a branch follows, or else origin, or "" if
// there is no such remote.
func (r Repo) Remote(ctx context.Context, branch string) (string, error) {
	remote, err := r.Setting(ctx, "branch."+branch+".remote")
	if err != nil || remote != "" && remote != "." { // "." is the repository itself
		return remote, err
	}
	if url, err := r.Setting(ctx, "remote.origin.url"); url == "" {
		return "", err
	}
	return "origin", nil
}

// DefaultBranch returns origin's default branch, as it was last heard of, or "".
func (r Repo) DefaultBranch(ctx context.Context) string {
	const origin = "refs/remotes/origin/"
	ref, _ := r.ask(ctx, "symbolic-ref", "--quiet", origin+"HEAD") // only a clone has it
	return strings.TrimPrefix(ref, origin)
}

// Push moves a remote's branch of the same name forward, and never anywhere else.
func (r Repo) Push(ctx context.Context, remote, branch string) error {
	return r.do(ctx, "push", "--quiet", "--no-follow-tags", "--", remote, heads+branch+":"+heads+branch)
}
