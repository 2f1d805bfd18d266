package board

import (
	"fmt"
	"strings"
)

// Comment is the person's remark on one line of a diff.
type Comment struct {
	File string
	Line int
	Text string
}

func (c Comment) String() string { return fmt.Sprintf("%s:%d: %s", c.File, c.Line, c.Text) }

// CommentOnView makes one follow-up of all the comments.
func CommentOnView(view ViewID, comments []Comment) Send {
	parts := []string{"I have comments on your changes. Please deal with each:"}
	for _, c := range comments {
		parts = append(parts, c.String())
	}
	return Send{View: view, Text: strings.Join(parts, "\n\n")}
}

// CommentOnItem makes a blocking finding of each comment.
func CommentOnItem(item ItemID, comments []Comment) Object {
	object := Object{Item: item}
	for _, c := range comments {
		object.Findings = append(object.Findings, Finding{Severity: Blocking, Note: c.String()})
	}
	return object
}
