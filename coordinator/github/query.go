package github

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"muster/board"
)

// maxPages bounds the further pages of one list. A longer one is an error, so that nothing is judged by a part.
const maxPages = 50

// The sizes of the first pages keep a query for many requests within GitHub's limits, and cheap.
const (
	more         = `pageInfo { hasNextPage endCursor }`
	commentParts = `id url body viewerDidAuthor isMinimized authorAssociation author { __typename login }`
	checkParts   = more + ` nodes { __typename
		... on CheckRun { databaseId name status conclusion detailsUrl title summary
			checkSuite { app { slug } workflowRun { event workflow { name } } } }
		... on StatusContext { context state description targetUrl } }`
	lineCommentParts  = more + ` nodes { ` + commentParts + ` state pullRequestReview { authorCanPushToRepository } }`
	threadParts       = more + ` nodes { id isResolved path line comments(first: 20) { ` + lineCommentParts + ` } }`
	reviewParts       = more + ` nodes { ` + commentParts + ` state authorCanPushToRepository }`
	conversationParts = more + ` nodes { ` + commentParts + ` }`

	statusParts = `id state isDraft headRefOid mergeable mergeStateStatus reviewDecision mergeCommit { oid }
		isInMergeQueue autoMergeRequest { enabledAt }
		timelineItems(last: 1, itemTypes: [ADDED_TO_MERGE_QUEUE_EVENT, REMOVED_FROM_MERGE_QUEUE_EVENT, AUTO_MERGE_DISABLED_EVENT]) {
			nodes { ... on RemovedFromMergeQueueEvent { reason } ... on AutoMergeDisabledEvent { reason } } }
		baseRef { target { oid ... on Commit { statusCheckRollup { state } } } }
		commits(last: 1) { nodes { commit { oid statusCheckRollup { contexts(first: 100) { ` + checkParts + ` } } } } }`
	talkParts = `reviewThreads(first: 50) { ` + threadParts + ` } reviews(first: 50) { ` + reviewParts + ` } comments(first: 50) { ` + conversationParts + ` }`
)

type page[T any] struct {
	PageInfo struct {
		HasNextPage bool
		EndCursor   string
	}
	Nodes []T
}

type commit struct {
	Oid               string
	StatusCheckRollup struct {
		State    string
		Contexts page[check]
	}
}

// node is a pull request, or the part of one or of a thread that a further page asks for.
type node struct {
	ID, State, HeadRefOid, Mergeable, MergeStateStatus, ReviewDecision string

	IsDraft     bool
	BaseRef     struct{ Target commit }
	MergeCommit commit
	Commits     page[struct{ Commit commit }]

	IsInMergeQueue   bool
	AutoMergeRequest *struct{}
	TimelineItems    page[struct{ Reason string }]

	ReviewThreads     page[thread]
	Reviews, Comments page[comment]
}

func (n *node) checks() *page[check] {
	if len(n.Commits.Nodes) == 0 {
		return &page[check]{}
	}
	return &n.Commits.Nodes[0].Commit.StatusCheckRollup.Contexts
}

type thread struct {
	ID, Path   string
	Line       int
	IsResolved bool
	Comments   page[comment]
}

// variables are those of every query. Each uses some.
type variables struct {
	Owner string `json:"owner,omitempty"`
	Name  string `json:"name,omitempty"`
	ID    string `json:"id,omitempty"`
	After string `json:"after,omitempty"`
	Body  string `json:"body,omitempty"`
}

// errIncomplete comes with an answer from which a part is missing.
var errIncomplete = errors.New("GitHub answered")

func (g GH) graphQL(ctx context.Context, host, query string, vars variables, into any) error {
	request, _ := json.Marshal(struct { // plain data cannot fail
		Query     string    `json:"query"`
		Variables variables `json:"variables"`
	}{query, vars})
	status, body, err := g.api(ctx, host, string(request), "graphql", "--input=-")
	if err != nil {
		return err
	}
	var answer struct {
		Data    json.RawMessage
		Message string
		Errors  []struct {
			Message string
			Path    []any // names and positions
		}
	}
	unread := json.Unmarshal([]byte(body), &answer)
	if unread == nil && len(answer.Data) > 0 {
		unread = json.Unmarshal(answer.Data, into)
	}
	for _, e := range answer.Errors {
		const depthOfPull = 2
		if slices.Contains(e.Path, any("checkSuite")) || slices.Contains(e.Path, any("baseRef")) {
			continue // a narrow token may not read those, and they only refine the answer
		}
		if len(e.Path) != depthOfPull || unread != nil {
			return fmt.Errorf("GitHub answered: %s", e.Message)
		}
		err = fmt.Errorf("%w: %s", errIncomplete, e.Message)
	}
	if unread != nil || len(answer.Data) == 0 {
		return fmt.Errorf("GitHub answered with status %d: %s", status, board.Summarize(body))
	}
	return err
}

// rest adds the further pages of a list. In the selection, %s stands for their arguments.
func rest[T any](ctx context.Context, g GH, host, id, selection string, list *page[T], of func(*node) *page[T]) error {
	query := `query($id: ID!, $after: String) { node(id: $id) { ` + fmt.Sprintf(selection, `(first: 100, after: $after)`) + ` } }`
	for n := 0; list.PageInfo.HasNextPage; n++ {
		if n == maxPages {
			return fmt.Errorf("a list has more than %d pages", maxPages)
		}
		var answer struct{ Node node }
		if err := g.graphQL(ctx, host, query, variables{ID: id, After: list.PageInfo.EndCursor}, &answer); err != nil {
			return err
		}
		next := of(&answer.Node)
		list.PageInfo, list.Nodes = next.PageInfo, append(list.Nodes, next.Nodes...)
	}
	return nil
}

func (g GH) complete(ctx context.Context, host string, n *node) error {
	onPull := func(selection string) string { return `... on PullRequest { ` + selection + ` }` }
	comments := func(n *node) *page[comment] { return &n.Comments }
	checks := onPull(`commits(last: 1) { nodes { commit { statusCheckRollup { contexts%s { ` + checkParts + ` } } } } }`)
	if err := rest(ctx, g, host, n.ID, checks, n.checks(), (*node).checks); err != nil {
		return err
	}
	if err := rest(ctx, g, host, n.ID, onPull(`comments%s { `+conversationParts+` }`), &n.Comments, comments); err != nil {
		return err
	}
	if err := rest(ctx, g, host, n.ID, onPull(`reviews%s { `+reviewParts+` }`), &n.Reviews, func(n *node) *page[comment] { return &n.Reviews }); err != nil {
		return err
	}
	err := rest(ctx, g, host, n.ID, onPull(`reviewThreads%s { `+threadParts+` }`), &n.ReviewThreads, func(n *node) *page[thread] { return &n.ReviewThreads })
	for i := 0; err == nil && i < len(n.ReviewThreads.Nodes); i++ {
		t := &n.ReviewThreads.Nodes[i]
		err = rest(ctx, g, host, t.ID, `... on PullRequestReviewThread { comments%s { `+lineCommentParts+` } }`, &t.Comments, comments)
	}
	return err
}

// repository is the answer about some pull requests. One that could not be had is nil, and missing says why.
type repository struct {
	methods []board.MergeMethod
	pulls   []*node
	missing error
}

// read asks about a repository's pull requests in one query.
func (g GH) read(ctx context.Context, repo Repo, watches []board.Watch) (r repository, err error) {
	var query strings.Builder
	query.WriteString(`query($owner: String!, $name: String!) { repository(owner: $owner, name: $name) {
		squash: squashMergeAllowed merge: mergeCommitAllowed rebase: rebaseMergeAllowed`)
	for i, w := range watches {
		_, number, _ := Locate(w.URL) // which gave the repository
		parts := statusParts
		if w.Comments {
			parts += " " + talkParts
		}
		fmt.Fprintf(&query, "\np%d: pullRequest(number: %d) { %s }", i, number, parts)
	}
	var answer struct{ Repository map[string]json.RawMessage }
	r.missing = g.graphQL(ctx, repo.Host, query.String()+" } }", variables{Owner: repo.Owner, Name: repo.Name}, &answer)
	if r.missing == nil {
		r.missing = errors.New("GitHub left the pull request out of its answer")
	} else if !errors.Is(r.missing, errIncomplete) {
		return r, r.missing
	}
	for _, method := range []board.MergeMethod{board.BySquash, board.ByMerge, board.ByRebase} {
		if string(answer.Repository[string(method)]) == "true" {
			r.methods = append(r.methods, method)
		}
	}
	r.pulls = make([]*node, len(watches))
	for i := range watches {
		if json.Unmarshal(answer.Repository[fmt.Sprint("p", i)], &r.pulls[i]) != nil {
			r.pulls[i] = nil
		}
	}
	return r, nil
}
