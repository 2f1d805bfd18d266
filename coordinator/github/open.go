package github

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"
	"time"

	"muster/board"
	"muster/internal/crash"
)

const openRetryPause = 2 * time.Second

// Open returns a branch's pull request, and makes one if there is none. forkOwner is whose
// repository has the branch, if that may not be the one that has the request.
func (g GH) Open(ctx context.Context, task board.PushAndOpen, forkOwner string) (pull board.PullRequest, err error) {
	for try := 1; ; try++ {
		pull = task.Request
		pull.URL, err = g.find(ctx, task, forkOwner)
		if pull.Existed = pull.URL != ""; err == nil && !pull.Existed {
			pull.URL, err = g.create(ctx, task, forkOwner)
			crash.At(crash.AfterOpen)
		}
		if err == nil || !task.Automatic || try == board.MaxPullTries {
			return pull, err
		}
		if err := sleepUntil(ctx, g.nextTry(ctx, err)); err != nil {
			return pull, err
		}
	}
}

// nextTry is soon, unless the failure was a rate limit. When that ends, only gh api tells.
func (g GH) nextTry(ctx context.Context, failure error) time.Time {
	if !tellsOfLimit(failure) {
		return time.Now().Add(openRetryPause)
	}
	if err := g.graphQL(ctx, "", `{ viewer { login } }`, variables{}, &struct{}{}); err != nil && TroubleOf(err).Kind == board.TroubleRateLimit {
		return TroubleOf(err).Until
	}
	return time.Now().Add(usualRateLimit)
}

// find returns the URL of the branch's open request, or "". An automatic push also takes one that has ended
// at its commit, unless the person has given that up: it is the one that was opened just before a crash.
func (g GH) find(ctx context.Context, task board.PushAndOpen, forkOwner string) (string, error) {
	state := "--state=open"
	if task.Automatic {
		state = "--state=all"
	}
	answer, err := g.Run(ctx, "", "pr", "list", "--head="+task.Request.Branch, state, "--json=url,closed,headRefOid,isCrossRepository,headRepositoryOwner")
	if err != nil {
		return "", err
	}
	var newestFirst []struct {
		URL, HeadRefOid           string
		Closed, IsCrossRepository bool
		HeadRepositoryOwner       struct{ Login string }
	}
	if err := json.Unmarshal([]byte(answer), &newestFirst); err != nil {
		return "", fmt.Errorf("gh's list of pull requests cannot be read: %w", err)
	}
	givenUp := false
	for _, p := range newestFirst {
		// A stranger's fork may have a branch of the same name.
		ours := forkOwner == "" && !p.IsCrossRepository || forkOwner != "" && strings.EqualFold(p.HeadRepositoryOwner.Login, forkOwner)
		givenUp = givenUp || p.URL == task.GivenUp
		if ours && (!p.Closed || !givenUp && p.HeadRefOid == task.Commit) {
			return board.Plain(p.URL), nil
		}
	}
	return "", nil
}

func (g GH) create(ctx context.Context, task board.PushAndOpen, forkOwner string) (string, error) {
	head := task.Request.Branch
	if forkOwner != "" {
		head = forkOwner + ":" + head
	}
	args := []string{"pr", "create", "--head=" + head, "--base=" + task.Request.Base, "--title=" + board.Plain(task.Title), "--body-file=-"}
	if task.Draft {
		args = append(args, "--draft")
	}
	answer, err := g.Run(ctx, board.Printable(task.Body), args...)
	if err != nil {
		return "", err
	}
	url := board.Plain(answer[strings.LastIndexByte(answer, '\n')+1:])
	if !strings.Contains(url, "://") {
		return "", fmt.Errorf("gh named no pull request; it said %q", board.Summarize(answer))
	}
	return url, nil
}

// Merge merges a pull request that is still at a commit, or puts it in the repository's merge queue.
func (g GH) Merge(ctx context.Context, task board.MergePull) error {
	repo, _, err := Locate(task.URL)
	if err != nil {
		return err
	}
	if err := g.limits.await(ctx, repo.Host); err != nil {
		return err
	}
	crash.At(crash.BeforePullMerge)
	_, err = g.Run(ctx, "", "pr", "merge", task.URL, "--"+string(task.Method), "--match-head-commit="+task.Commit)
	crash.At(crash.AfterPullMerge)
	return err
}
