package github

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
)

func (g *GitHub) mutation() object {
	return object{
		"createPullRequest": func(args object) any { return g.create(args.object("input")) },
		"updatePullRequest": g.onPull("pullRequestId", func(p *Pull, input object) error {
			p.Title, p.Body = cmp.Or(input.text("title"), p.Title), cmp.Or(input.text("body"), p.Body)
			return nil
		}),
		"mergePullRequest": g.onPull("pullRequestId", func(p *Pull, input object) error {
			switch {
			case !g.canPush(Me):
				return errors.New(Me + " does not have the correct permissions to execute `MergePullRequest`")
			case p.Draft:
				return errors.New("the pull request is still a draft")
			case cmp.Or(input.text("expectedHeadOid"), p.Head) != p.Head:
				return errors.New("the head branch was modified; review and try the merge again")
			}
			return g.merge(p, Method(cmp.Or(input.text("mergeMethod"), string(MergeCommit))))
		}),
		"enablePullRequestAutoMerge": g.onPull("pullRequestId", func(p *Pull, input object) error { // which is how gh joins a queue
			if !g.queues || input.text("expectedHeadOid") != p.Head {
				return errors.New("the pull request cannot be queued at that commit")
			}
			p.Queued = true
			return nil
		}),
		"closePullRequest": g.onPull("pullRequestId", func(p *Pull, _ object) error {
			p.State = Closed
			return nil
		}),
		"addComment": g.onPull("subjectId", func(p *Pull, input object) error {
			g.add(p, Comment{Author: Me, Body: input.text("body")})
			return nil
		}),
		"addPullRequestReviewThreadReply": func(args object) any {
			input := args.object("input")
			thread := strings.TrimPrefix(input.text("pullRequestReviewThreadId"), "T_")
			for _, p := range g.pulls {
				if slices.ContainsFunc(p.Comments, func(c Comment) bool { return c.Thread == thread }) {
					return object{"comment": object{"id": g.add(p, Comment{Author: Me, Body: input.text("body"), Thread: thread})}}
				}
			}
			return missing("a review thread")
		},
	}
}

func (g *GitHub) onPull(idField string, change func(p *Pull, input object) error) resolver {
	return func(args object) any {
		input := args.object("input")
		i := slices.IndexFunc(g.pulls, func(p *Pull) bool { return p.id() == input.text(idField) })
		if i < 0 {
			return missing("a pull request")
		}
		g.refresh(g.pulls[i])
		if err := change(g.pulls[i], input); err != nil {
			return err
		}
		return object{"pullRequest": g.pullObject(g.pulls[i])}
	}
}

// create allows a second request from one branch, as GitHub would not, so that a test sees any attempt.
func (g *GitHub) create(input object) any {
	p := &Pull{
		Number: g.nextNumber(), Title: input.text("title"), Body: input.text("body"), Draft: input["draft"] == true,
		From: Upstream, Branch: input.text("headRefName"), Base: input.text("baseRefName"), State: Open,
	}
	if owner, branch, crosses := strings.Cut(p.Branch, ":"); crosses {
		p.From, p.Branch = owner+"/shop", branch
	}
	g.refresh(p)
	switch {
	case input.text("repositoryId") != "R_"+Upstream:
		return errors.New("only " + Upstream + " takes pull requests")
	case p.Head == "" || g.tip(Upstream, p.Base) == "":
		return fmt.Errorf("there are no commits between %s and %s: both must be branches", p.Base, p.Branch)
	}
	g.pulls = append(g.pulls, p)
	return object{"pullRequest": g.pullObject(p)}
}

func (g *GitHub) add(p *Pull, c Comment) string {
	g.comments++
	c.ID = fmt.Sprint("C_", g.comments)
	if c.Path != "" {
		c.Thread = c.ID
	}
	p.Comments = append(p.Comments, c)
	return c.ID
}
