package git

import (
	"cmp"
	"context"
	"strings"
	"time"
)

// publishedTimeout bounds each of the commands that ask a remote about one branch.
const publishedTimeout = 2 * time.Minute

// Published returns the commit that a branch has where a remote pushes to, or "". It fetches that commit, and moves no ref.
func (r Repo) Published(ctx context.Context, remote, branch string) (string, error) {
	r.timeout = publishedTimeout
	url, _ := r.ask(ctx, "remote", "get-url", "--push", "--", remote) // it may itself be an address
	url = cmp.Or(url, remote)
	listed, err := r.ask(ctx, "ls-remote", "--", url, heads+branch)
	for line := range strings.SplitSeq(listed, "\n") {
		if commit, found := strings.CutSuffix(line, "\t"+heads+branch); found {
			if _, lacking := r.Resolve(ctx, commit); lacking != nil {
				err = r.do(ctx, "fetch", "--quiet", "--no-tags", "--no-recurse-submodules", "--no-write-fetch-head", "--", url, heads+branch)
			}
			return commit, err
		}
	}
	return "", err
}
