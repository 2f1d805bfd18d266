package board

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"
)

// MaxPullBodyBytes and MaxPullTitleLength are within what GitHub takes.
const (
	MaxPullBodyBytes   = 60 << 10
	MaxPullTitleLength = 256
)

// PullText is what a pull request is opened with.
type PullText struct {
	Title string `json:"title"`
	Body  string `json:"body"`
}

// PullSource is what the repository has towards that text.
type PullSource struct {
	Template string `json:"template,omitempty"`
	// Message is that of the branch's commit, if it has just one, which muster did not word.
	Message string `json:"message,omitempty"`
}

// PullChoice is what the person has said of a new pull request. muster writes what is left out.
type PullChoice struct {
	Title *string `json:"title,omitempty"`
	Body  *string `json:"body,omitempty"`
	Draft bool    `json:"draft,omitempty"`
}

func (c PullChoice) check() error {
	switch {
	case c.Title != nil && Plain(*c.Title) == "":
		return Refuse(Invalid, "the title is empty")
	case c.Title != nil && utf8.RuneCountInString(*c.Title) > MaxPullTitleLength:
		return Refuse(TooLarge, "the title is longer than the limit of %d characters", MaxPullTitleLength)
	case c.Body != nil && len(*c.Body) > MaxPullBodyBytes:
		return Refuse(TooLarge, "the body is longer than the limit of %d KiB", MaxPullBodyBytes>>10)
	}
	return nil
}

// over puts the person's words in the place of muster's.
func (c PullChoice) over(text PullText) PullText {
	set(&text.Title, c.Title)
	set(&text.Body, c.Body)
	return text
}

// PullText proposes the message of a view's only commit, and for what that lacks the view's name and its last reply.
func (v *View) PullText(source PullSource) PullText {
	subject, body, _ := strings.Cut(source.Message, "\n")
	reply := strings.TrimSpace(v.Reply)
	if last := strings.LastIndex(reply, "\n\n"); last > 0 && strings.HasSuffix(reply, "?") { // it was put to the person
		reply = reply[:last]
	}
	return pullParts{summary: cmp.Or(strings.TrimSpace(body), redactProse(reply))}.text(cmp.Or(subject, inWords(v.Name)), source)
}

// inWords makes "Fix the login" of "fix-the-login", and leaves any other kind of name as it is.
func inWords(name string) string {
	if strings.Index(name, "-") < 1 || name != strings.ToLower(name) || strings.Contains(name, " ") {
		return name
	}
	first, size := utf8.DecodeRuneInString(name)
	return strings.ToUpper(string(first)) + strings.ReplaceAll(name[size:], "-", " ")
}

// PullText proposes an item's commit message, what was asked of it and how that was checked, in a repository's template.
func (it *Item) PullText(source PullSource) PullText {
	title, summary, _ := strings.Cut(it.LandingMessage(), "\n")
	parts := pullParts{
		summary: cmp.Or(strings.TrimSpace(summary), it.workSummary()) + it.criteriaSection() + section("Accepted in spite of", bullets(it.Overruling.Objections)),
		testing: it.testingNote(),
	}
	parts.summary, parts.testing = redactProse(parts.summary), redactProse(parts.testing)
	switch issue := it.Issue; {
	case issue.Tracker == TrackerGitHub:
		parts.issue = "Closes " + issue.Key
	case issue.Key != "":
		parts.issue = "Implements " + cmp.Or(issue.URL, issue.Key)
	}
	return parts.text(title, source)
}

func (p pullParts) text(title string, source PullSource) PullText {
	return PullText{shorten(Plain(title), MaxPullTitleLength, "…"), clip(Printable(p.into(source.Template)), MaxPullBodyBytes)}
}

// workSummary stands in for a commit message's body. An issue's own text is not repeated, and nor is the story of the revisions.
func (it *Item) workSummary() string {
	var paragraphs []string
	if it.Issue.Key == "" && !blank(it.Goal) {
		paragraphs = append(paragraphs, strings.TrimSpace(it.Goal))
	}
	for _, a := range it.Actions {
		if a.Kind == ActionImplement && a.Status == ActionSucceeded && !a.Revises && !blank(a.Result) {
			paragraphs = append(paragraphs, strings.TrimSpace(a.Result))
		}
	}
	return strings.Join(paragraphs, "\n\n")
}

// currentReview returns the last review, if it has seen the work as it is.
func (it *Item) currentReview() *Run {
	if review := it.lastReview(); review != nil && it.hasWorkOf(review.Commit) {
		return review
	}
	return nil
}

// criteriaSection ticks those that the review has found met.
func (it *Item) criteriaSection() string {
	var entries []string
	assessed := it.Assessments()
	for _, criterion := range it.Criteria {
		met := slices.ContainsFunc(assessed, func(a Assessment) bool { return a.Criterion == criterion && a.Result == Met })
		if met && it.currentReview() != nil {
			entries = append(entries, "[x] "+criterion)
		} else {
			entries = append(entries, "[ ] "+criterion)
		}
	}
	return section("Acceptance criteria", bullets(entries))
}

func (it *Item) testingNote() string {
	var entries []string
	for _, row := range it.CheckRows() {
		if row.State != CheckNotRun && row.Commit == it.Head { // results outlast a revision
			entries = append(entries, Redact(row.Summary))
		}
	}
	note := cmp.Or(bullets(entries), "No checks have run on these changes.")
	review := it.currentReview()
	if review == nil {
		return note
	}
	note, entries = note+fmt.Sprintf("\n\nReviewed by an agent (%s).", review.Program.Identity()), nil
	for _, f := range review.Report.Findings {
		entries = append(entries, f.Note)
	}
	if len(entries) > 0 {
		note += " It noted:\n\n" + bullets(entries)
	}
	return note
}

// pullBodyAt says first if what is pushed is not the commit that the body tells of.
func pullBodyAt(pushed, checked, body string) string {
	if checked == "" || checked == pushed {
		return body
	}
	return fmt.Sprintf("**The branch has changed since %.12s, and no check or review below has seen that.**\n\n%s", checked, body)
}

func bullets(entries []string) (text string) {
	for _, entry := range entries {
		text += "\n- " + strings.ReplaceAll(strings.TrimSpace(entry), "\n", "\n  ")
	}
	return strings.TrimSpace(text)
}

// section is a text under a heading, or nothing.
func section(heading, text string) string {
	if text == "" {
		return ""
	}
	return "\n\n### " + heading + "\n\n" + text
}
