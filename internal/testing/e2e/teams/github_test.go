package teams

import (
	"strings"
	"testing"

	"muster/internal/testing/rig/github"
)

func (w world) gh(args ...string) string {
	w.T.Helper()
	result := w.Start(w.Program("gh", args...)).Wait()
	if result.Code != 0 {
		w.T.Fatalf("gh %s: %s", strings.Join(args, " "), result)
	}
	return strings.TrimSpace(result.Stdout)
}

func TestTheScriptedGitHubServesTheRealGh(t *testing.T) {
	w := newWorld(t)
	w.hub.SetPageSize(1)
	issue := w.hub.AddIssue(github.Issue{Title: "Add limits", Labels: []string{"good first"}})
	w.hub.AddIssue(github.Issue{Title: "Add users"})
	numbers := []string{"--json=number", "--jq=map(.number)"}
	expect(w, "all issues", w.gh(append([]string{"issue", "list"}, numbers...)...), "[2,1]")
	expect(w, "by label", w.gh(append([]string{"issue", "list", "--label=good first"}, numbers...)...), "[1]")
	expect(w, "by search", w.gh(append([]string{"issue", "list", "--search=users"}, numbers...)...), "[2]")
	expect(w, "by number", w.gh("issue", "view", "1", "--json=title,body,url,labels,state", "--jq=.title"), "Add limits")

	w.Git("switch", "--quiet", "--create", "limits")
	w.Commit("limit.txt", "60\n")
	w.Git("push", "--quiet", "origin", "limits")
	url := w.gh("pr", "create", "--head=limits", "--base=main", "--title=Add limits", "--body=Closes #1")
	w.gh("pr", "merge", url, "--squash", "--match-head-commit="+w.Git("rev-parse", "HEAD"))
	expect(w, "the base", w.hub.Show("main", "limit.txt"), "60")
	expect(w, "the issue", w.hub.Issue(issue).State, github.Closed)

	w.hub.MakeFork()
	w.Commit("limit.txt", "70\n")
	w.Git("push", "--quiet", "origin", "limits")
	w.gh("pr", "create", "--head=me:limits", "--base=main", "--title=Raise limits", "--body=")
	expect(w, "where it is from", w.hub.Pulls()[1].From, github.Fork)
}
