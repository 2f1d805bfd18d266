package github

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// State is that of an issue or a pull request.
type State string

const (
	Open   State = "OPEN"
	Closed State = "CLOSED"
	Merged State = "MERGED"
)

// Issue is one of [Upstream]'s.
type Issue struct {
	Number      int
	Title, Body string
	Labels      []string
	// Author is [Colleague], and State is [Open], unless they are set.
	Author string
	State  State
}

// URL is its page.
func (i Issue) URL() string { return webURL("issues", i.Number) }

// AddIssue files an issue, and returns its number.
func (g *GitHub) AddIssue(issue Issue) int {
	issue.Author, issue.State = cmp.Or(issue.Author, Colleague), cmp.Or(issue.State, Open)
	g.locked(func() {
		issue.Number = g.nextNumber()
		g.issues = append(g.issues, &issue)
	})
	return issue.Number
}

// EditIssue changes an issue.
func (g *GitHub) EditIssue(number int, edit func(*Issue)) { g.locked(func() { edit(g.issue(number)) }) }

// Issue returns an issue as it is now.
func (g *GitHub) Issue(number int) (issue Issue) {
	g.locked(func() { issue = *g.issue(number) })
	return issue
}

func (g *GitHub) issue(number int) *Issue {
	for _, issue := range g.issues {
		if issue.Number == number {
			return issue
		}
	}
	return nil
}

func (i Issue) object() object {
	var labels []object
	for _, name := range i.Labels {
		labels = append(labels, object{"id": "L_" + name, "name": name})
	}
	return object{
		"__typename": "Issue", "id": fmt.Sprint("I_", i.Number), "number": i.Number, "title": i.Title, "body": i.Body, "url": i.URL(),
		"state": i.State, "closed": i.State != Open, "labels": labels, "author": actor(i.Author), "authorAssociation": association(i.Author),
	}
}

// issuesWhere lists the newest first.
func (g *GitHub) issuesWhere(wanted func(*Issue) bool) (list []object) {
	for _, issue := range slices.Backward(g.issues) {
		if wanted(issue) {
			list = append(list, issue.object())
		}
	}
	return list
}

func (g *GitHub) listIssues(args object) any {
	return g.issuesWhere(func(i *Issue) bool {
		labelled := args["labels"] == nil || slices.ContainsFunc(i.Labels, func(label string) bool { return args.allows("labels", label) })
		return labelled && args.allows("states", string(i.State))
	})
}

var searchTerm = regexp.MustCompile(`(?:(\w+):)?(?:"([^"]*)"|([^\s()]+))`)

// search knows words, label:, author: and state:, and ignores other qualifiers.
func (g *GitHub) search(args object) any {
	terms := searchTerm.FindAllStringSubmatch(strings.ToLower(args.text("query")), -1)
	return g.issuesWhere(func(i *Issue) bool {
		return !slices.ContainsFunc(terms, func(term []string) bool { return !i.matches(term[1], term[2]+term[3]) })
	})
}

func (i Issue) matches(qualifier, value string) bool {
	switch qualifier {
	case "":
		return strings.Contains(strings.ToLower(i.Title+" "+i.Body), value)
	case "label":
		return slices.ContainsFunc(i.Labels, func(label string) bool { return strings.EqualFold(label, value) })
	case "author":
		return i.Author == value
	case "state", "is":
		return value == "issue" || strings.EqualFold(string(i.State), value)
	}
	return true
}

var closing = regexp.MustCompile(`(?i)\b(?:close[sd]?|fix(?:e[sd])?|resolve[sd]?):? +(?:(?:` + Upstream + `)?#|http://\S+/` + Upstream + `/issues/)(\d+)`)

// closeNamedIn closes the issues that a merged pull request says it closes.
func (g *GitHub) closeNamedIn(body string) {
	for _, match := range closing.FindAllStringSubmatch(body, -1) {
		number, _ := strconv.Atoi(match[1]) // digits
		if issue := g.issue(number); issue != nil {
			issue.State = Closed
		}
	}
}
