package tracker

import (
	"cmp"
	"context"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"muster/board"
	"muster/coordinator/github"
)

const githubFields = "--json=number,title,body,url"

type githubIssue struct {
	Number           int
	Title, Body, URL string
}

type ghProgram struct{ github.GH }

func (g ghProgram) run(ctx context.Context, args ...string) (string, error) {
	return g.Run(ctx, "", args...)
}

// GitHub returns the issues with some numbers or addresses, in that order. Given none, it returns the open
// ones that have all the labels and match the search, oldest first: at most one more than [board.MaxImport].
func GitHub(ctx context.Context, dir string, env, named, labels []string, search string) (all []board.Candidate, err error) {
	var gh ghProgram
	if gh.GH, err = github.Find(env, nil); err != nil {
		return nil, err
	}
	gh.Dir = dir
	var issues []githubIssue
	for _, name := range named {
		issue, err := ask[githubIssue](ctx, gh, "issue", "view", githubFields, "--", name)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", board.Summarize(name), err)
		}
		issues = append(issues, issue)
	}
	if len(named) == 0 {
		args := []string{"issue", "list", githubFields, fmt.Sprint("--limit=", board.MaxImport+1), "--search=" + search}
		if issues, err = ask[[]githubIssue](ctx, gh, append(args, labelFlags(labels)...)...); err != nil {
			return nil, err
		}
		slices.SortFunc(issues, func(a, b githubIssue) int { return cmp.Compare(a.Number, b.Number) })
	}
	for _, issue := range issues {
		key, err := issue.key()
		if err != nil {
			return nil, err
		}
		if !slices.ContainsFunc(all, func(c board.Candidate) bool { return c.Issue.Key == key }) {
			all = append(all, board.Candidate{Issue: board.Issue{Tracker: board.TrackerGitHub, Key: key, URL: issue.URL}, Contract: contract(issue.Title, issue.Body)})
		}
	}
	return all, nil
}

// key refuses a pull request, which gh also gives for a number.
func (i githubIssue) key() (string, error) {
	if address, err := url.Parse(i.URL); err == nil {
		if repo, isIssue := strings.CutSuffix(address.Path, fmt.Sprint("/issues/", i.Number)); isIssue {
			return fmt.Sprint(strings.TrimPrefix(repo, "/"), "#", i.Number), nil
		}
	}
	return "", board.Refuse(board.Invalid, "%s is not an issue", board.Summarize(i.URL))
}
