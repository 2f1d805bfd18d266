package github

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// Pull is a pull request to [Upstream].
type Pull struct {
	Number      int
	Title, Body string
	// From is the repository that has the Branch.
	From, Branch, Base string
	Draft              bool
	State              State
	// Head is the branch's last commit while the request was open.
	Head        string
	MergeCommit string
	// Queued is set while it is in the merge queue, and Dropped is why it was last taken out.
	Queued  bool
	Dropped string
	// Comments has reviews, their comments and the conversation, oldest first.
	Comments []Comment
}

// URL is its page.
func (p Pull) URL() string { return webURL("pull", p.Number) }

func (p Pull) id() string { return fmt.Sprint("PR_", p.Number) }

// Comment is a review if it has a Verdict, a comment on a line if it has a
// Thread, and otherwise a part of the conversation.
type Comment struct {
	ID           string
	Author, Body string
	Verdict      Verdict
	// Thread is the ID of the thread's first comment, which has the rest.
	Thread   string
	Path     string
	Line     int
	Resolved bool
}

// Verdict is a review's.
type Verdict string

const (
	Approved         Verdict = "APPROVED"
	ChangesRequested Verdict = "CHANGES_REQUESTED"
	Commented        Verdict = "COMMENTED"
)

// Check is a job of GitHub Actions or, if it is External, a commit status.
type Check struct {
	Name string
	// Conclusion is GitHub's word, such as SUCCESS, FAILURE or CANCELLED. Without one it is running.
	Conclusion string
	// Log is a job's log, or the description of a status.
	Log      string
	External bool
}

// A job's id is its position, from 1.
type job struct {
	Check
	commit string
}

// Pulls returns every pull request, oldest first.
func (g *GitHub) Pulls() (all []Pull) {
	g.locked(func() {
		for _, p := range g.pulls {
			g.refresh(p)
			copied := *p
			copied.Comments = slices.Clone(p.Comments)
			all = append(all, copied)
		}
	})
	return all
}

func (g *GitHub) pull(number int) *Pull {
	for _, p := range g.pulls {
		if p.Number == number {
			return p
		}
	}
	return nil
}

func (g *GitHub) listPulls(args object) any {
	var list []object
	for _, p := range slices.Backward(g.pulls) {
		if args.allows("states", string(p.State)) && args.allows("headRefName", p.Branch) && args.allows("baseRefName", p.Base) {
			list = append(list, g.pullObject(p))
		}
	}
	return list
}

func (g *GitHub) pullObject(p *Pull) object {
	g.refresh(p)
	owner, _, _ := strings.Cut(p.From, "/")
	o := object{
		"__typename": "PullRequest", "id": p.id(), "number": p.Number, "url": p.URL(), "title": p.Title, "body": p.Body,
		"state": p.State, "closed": p.State != Open, "merged": p.State == Merged, "isDraft": p.Draft, "author": actor(Me),
		"baseRefName": p.Base, "headRefName": p.Branch, "headRefOid": p.Head, "isCrossRepository": p.From != Upstream,
		"headRepositoryOwner": actor(owner), "headRepository": g.repository(p.From), "repository": g.repository(Upstream),
		"baseRefOid":    func(object) any { return g.tip(Upstream, p.Base) },
		"baseRef":       func(object) any { return object{"name": p.Base, "target": g.commitObject(g.tip(Upstream, p.Base))} },
		"mergeable":     func(object) any { return either(g.conflicts(p), "CONFLICTING", "MERGEABLE") },
		"reviewThreads": g.threads(p), "reviewDecision": p.decision(),
		"reviews":  g.commentsWhere(p, func(c Comment) bool { return c.Verdict != "" }),
		"comments": g.commentsWhere(p, func(c Comment) bool { return c.Verdict == "" && c.Thread == "" }),
		"commits":  []object{{"commit": g.commitObject(p.Head)}},
		"mergeStateStatus": func(object) any {
			return either(g.conflicts(p), "DIRTY", either(p.decision() == ChangesRequested, "BLOCKED", "CLEAN"))
		},
	}
	o["isMergeQueueEnabled"], o["isInMergeQueue"] = g.queues, p.Queued && p.State == Open
	if p.Dropped != "" && !p.Queued {
		o["timelineItems"] = []object{{"__typename": "RemovedFromMergeQueueEvent", "reason": p.Dropped}}
	}
	if p.MergeCommit != "" {
		o["mergeCommit"] = object{"oid": p.MergeCommit}
	}
	return o
}

func (g *GitHub) commitObject(commit string) object {
	return object{"__typename": "Commit", "oid": commit, "statusCheckRollup": func(object) any { return g.rollup(commit) }}
}

func either(condition bool, yes, no string) string {
	if condition {
		return yes
	}
	return no
}

// decision is the last verdict of the colleague, or nil.
func (p Pull) decision() any {
	for _, c := range slices.Backward(p.Comments) {
		if c.Author == Colleague && (c.Verdict == Approved || c.Verdict == ChangesRequested) {
			return c.Verdict
		}
	}
	return nil
}

func (g *GitHub) threads(p *Pull) (list []object) {
	for _, first := range p.Comments {
		if first.Thread == first.ID {
			list = append(list, object{
				"__typename": "PullRequestReviewThread", "id": "T_" + first.ID, "path": first.Path, "line": first.Line, "isResolved": first.Resolved,
				"comments": g.commentsWhere(p, func(c Comment) bool { return c.Thread == first.ID }),
			})
		}
	}
	return list
}

func (g *GitHub) commentsWhere(p *Pull, wanted func(Comment) bool) (list []object) {
	for _, c := range p.Comments {
		if wanted(c) {
			list = append(list, object{
				"id": c.ID, "body": c.Body, "url": p.URL() + "#" + c.ID, "state": cmp.Or(c.Verdict, "SUBMITTED"),
				"author": actor(c.Author), "authorAssociation": association(c.Author), "viewerDidAuthor": c.Author == Me,
				"authorCanPushToRepository": g.canPush(c.Author), "pullRequestReview": object{"authorCanPushToRepository": g.canPush(c.Author)},
			})
		}
	}
	return list
}

func (g *GitHub) rollup(commit string) any {
	if g.ci == nil {
		return nil
	}
	var contexts []object
	for _, check := range g.ci(commit) {
		if check.External {
			contexts = append(contexts, object{
				"__typename": "StatusContext", "context": check.Name, "state": cmp.Or(check.Conclusion, "PENDING"), "description": check.Log,
			})
			continue
		}
		if !slices.Contains(g.jobs, job{check, commit}) {
			g.jobs = append(g.jobs, job{check, commit})
		}
		id := slices.Index(g.jobs, job{check, commit}) + 1
		run := object{
			"__typename": "CheckRun", "databaseId": id, "name": check.Name, "status": "IN_PROGRESS",
			"detailsUrl": webURL("actions/runs/1/job", id), "checkSuite": object{"app": object{"slug": "github-actions"}},
		}
		if check.Conclusion != "" {
			run["status"], run["conclusion"] = "COMPLETED", check.Conclusion
		}
		contexts = append(contexts, run)
	}
	if len(contexts) == 0 {
		return nil
	}
	return object{"contexts": contexts, "state": "EXPECTED"} // muster judges by the contexts
}
