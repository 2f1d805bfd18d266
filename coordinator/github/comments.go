package github

import (
	"context"
	"encoding/json"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"muster/board"
	"muster/internal/crash"
)

// comment is a review, a comment on a line, or a part of the conversation.
type comment struct {
	ID, URL, Body, State, AuthorAssociation string

	ViewerDidAuthor, IsMinimized, AuthorCanPushToRepository bool

	PullRequestReview struct{ AuthorCanPushToRepository bool }
	Author            struct {
		Type  string `json:"__typename"`
		Login string
	}
}

// A reply ends in a mark that names its comment. GitHub does not show it. It is how muster knows
// its own words from the person's, and, after a crash, that it has already replied.
const markStart, markEnd = "<!-- muster: reply to ", " -->"

// answers returns the id of the comment that this is muster's reply to, or "".
func (c comment) answers() string {
	text, marked := strings.CutSuffix(strings.TrimSpace(c.Body), markEnd)
	if at := strings.LastIndex(text, "\n"+markStart); marked && at >= 0 {
		return text[at+len("\n"+markStart):]
	}
	return ""
}

// each visits every comment, with its thread if it is in one.
func (n *node) each(visit func(comment, thread)) {
	for _, c := range slices.Concat(n.Reviews.Nodes, n.Comments.Nodes) {
		visit(c, thread{})
	}
	for _, t := range n.ReviewThreads.Nodes {
		for _, c := range t.Comments.Nodes {
			visit(c, t)
		}
	}
}

// answered goes only by the person's own login, so that nobody else can forge a mark.
func (n *node) answered() map[string]bool {
	ids := map[string]bool{}
	n.each(func(c comment, _ thread) { ids[c.answers()] = ids[c.answers()] || c.ViewerDidAuthor })
	return ids
}

// Access remembers, by comment, whether its author had write access when it was first seen.
type Access map[string]bool

func (g GH) unanswered(ctx context.Context, repo Repo, n *node, access Access) (all []board.HeardComment, err error) {
	answered := n.answered()
	n.each(func(c comment, t thread) {
		asksNothing := c.State == "PENDING" || c.State == "APPROVED" || c.State == "DISMISSED" || strings.TrimSpace(c.Body) == ""
		if err != nil || asksNothing || t.IsResolved || c.IsMinimized || c.answers() != "" || answered[c.ID] {
			return
		}
		writer, known := access[c.ID]
		if !known {
			if writer, err = g.byWriter(ctx, repo, c); err == nil {
				access[c.ID] = writer
			}
		}
		all = append(all, board.HeardComment{
			PullComment: board.PullComment{ID: c.ID, Thread: t.ID, URL: c.URL, Author: c.Author.Login, Path: t.Path, Line: t.Line, Body: c.Body},
			Writer:      writer, Bot: c.Author.Type == "Bot",
		})
	})
	return all, err
}

// byWriter asks, because a member or a collaborator may have only read access. If GitHub will not tell, the answer is no.
func (g GH) byWriter(ctx context.Context, repo Repo, c comment) (bool, error) {
	switch {
	case c.Author.Type == "Bot":
		return false, nil
	case c.ViewerDidAuthor || c.AuthorAssociation == "OWNER" || c.AuthorCanPushToRepository || c.PullRequestReview.AuthorCanPushToRepository:
		return true, nil
	case c.AuthorAssociation != "MEMBER" && c.AuthorAssociation != "COLLABORATOR":
		return false, nil
	}
	status, body, err := g.api(ctx, repo.Host, "", repo.path("collaborators/"+url.PathEscape(c.Author.Login)+"/permission"))
	if err != nil || status == statusForbidden || status == statusNotFound {
		return false, err
	}
	var answer struct{ Permission string }
	if json.Unmarshal([]byte(body), &answer) != nil || status != statusOK {
		return false, fmt.Errorf("GitHub answered with status %d about the access of %s", status, c.Author.Login)
	}
	return answer.Permission == "write" || answer.Permission == "admin", nil
}

// Reply posts each reply that is not there yet, unless its comment has been deleted.
func (g GH) Reply(ctx context.Context, task board.Reply) error {
	repo, _, err := Locate(task.URL)
	if err != nil {
		return err
	}
	r, err := g.read(ctx, repo, []board.Watch{{URL: task.URL, Comments: true}})
	if err != nil {
		return err
	}
	n := r.pulls[0]
	if n == nil {
		return r.missing
	}
	if err := g.complete(ctx, repo.Host, n); err != nil {
		return err
	}
	answered, present := n.answered(), map[string]bool{}
	n.each(func(c comment, _ thread) { present[c.ID] = true })
	for _, reply := range task.Replies {
		to := reply.To
		if answered[to.ID] || !present[to.ID] {
			continue
		}
		vars := variables{ID: to.Thread, Body: reply.Text + "\n\n" + markStart + to.ID + markEnd}
		mutation := `addPullRequestReviewThreadReply(input: {pullRequestReviewThreadId: $id, body: $body})`
		if to.Thread == "" {
			vars.ID, vars.Body = n.ID, fmt.Sprintf("On [the comment of %s](%s): %s", to.Author, to.URL, vars.Body)
			mutation = `addComment(input: {subjectId: $id, body: $body})`
		}
		crash.At(crash.BeforeReply)
		if err := g.graphQL(ctx, repo.Host, `mutation($id: ID!, $body: String!) { `+mutation+` { clientMutationId } }`, vars, &struct{}{}); err != nil {
			return err
		}
		crash.At(crash.AfterReply)
	}
	return nil
}
