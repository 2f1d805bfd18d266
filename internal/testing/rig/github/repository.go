package github

import (
	"slices"
	"strings"
)

func (g *GitHub) query() object {
	return object{
		"__type": g.describe, "viewer": actor(Me), "search": g.search,
		"repository": func(args object) any {
			name := args.text("owner") + "/" + args.text("name")
			if name != Upstream && (name != Fork || !g.forked) {
				return missing("a Repository with the name '" + name + "'")
			}
			return g.repository(name)
		},
		"node": func(args object) any {
			for _, p := range g.pulls {
				for _, node := range append(g.threads(p), g.pullObject(p)) {
					if node["id"] == args["id"] {
						return node
					}
				}
			}
			return missing("a node with the global id of '" + args.text("id") + "'")
		},
	}
}

func actor(login string) object {
	if login == Bot {
		return object{"__typename": "Bot", "login": login, "id": "B_" + login}
	}
	return object{"__typename": "User", "login": login, "id": "U_" + login}
}

func association(login string) string {
	switch login {
	case Me, Colleague, Reader:
		return "MEMBER"
	}
	return "NONE"
}

func (g *GitHub) repository(name string) object {
	owner, short, _ := strings.Cut(name, "/")
	repo := object{
		"__typename": "Repository", "id": "R_" + name, "name": short, "nameWithOwner": name, "owner": actor(owner),
		"url": "http://" + Host + "/" + name, "defaultBranchRef": object{"name": "main"}, "viewerPermission": "WRITE",
		"mergeCommitAllowed": slices.Contains(g.methods, MergeCommit), "squashMergeAllowed": slices.Contains(g.methods, Squash),
		"rebaseMergeAllowed": slices.Contains(g.methods, Rebase), "viewerDefaultMergeMethod": g.methods[0],
	}
	if name == Fork {
		repo["isFork"], repo["parent"] = true, g.repository(Upstream)
		return repo
	}
	if !g.canPush(Me) {
		repo["viewerPermission"] = "READ"
	}
	repo["hasIssuesEnabled"], repo["issues"], repo["pullRequests"] = true, g.listIssues, g.listPulls
	repo["issue"], repo["pullRequest"], repo["issueOrPullRequest"] = g.numbered("Issue"), g.numbered("PullRequest"), g.numbered("Issue", "PullRequest")
	return repo
}

func (g *GitHub) numbered(kinds ...string) resolver {
	return func(args object) any {
		number := args.number("number")
		if issue := g.issue(number); issue != nil && slices.Contains(kinds, "Issue") {
			return issue.object()
		}
		if p := g.pull(number); p != nil && slices.Contains(kinds, "PullRequest") {
			return g.pullObject(p)
		}
		return missing("an " + strings.Join(kinds, " or ") + " with that number")
	}
}

// nextNumber counts issues and pull requests together, as GitHub does.
func (g *GitHub) nextNumber() int { return len(g.issues) + len(g.pulls) + 1 }
