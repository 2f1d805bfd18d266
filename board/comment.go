package board

import (
	"cmp"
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
func CommentOnItem(item ItemID, comments []Comment) SendBack {
	command := SendBack{Item: item}
	for _, c := range comments {
		command.Findings = append(command.Findings, Finding{Severity: Blocking, Note: c.String()})
	}
	return command
}

// SendBack returns an item for a revision, with the person's own findings. Like
// an approval, it resets every counter.
type SendBack struct {
	Item     ItemID    `json:"item"`
	Findings []Finding `json:"findings"`
}

func (SendBack) Kind() Kind { return "work_send_back" }

func (c SendBack) apply(tx *tx) error {
	it, err := tx.item(c.Item)
	if err != nil {
		return err
	}
	if err := cmp.Or(it.notLanding(), checkFindings(c.Findings)); err != nil {
		return err
	}
	if !it.begun() {
		return Refuse(Invalid, "%s has no work to comment on yet", it.ID)
	}
	if find(it.Actions, func(a *Action) bool { return a.Kind == ActionPlan && !a.Finished() }) != nil {
		return Refuse(Busy, "%s has yet to be planned; wait for the plan, or talk to its lead", it.ID)
	}
	findings, bytes := make([]Finding, len(c.Findings)), 0
	for i, f := range c.Findings {
		f.Run = 0 // no review made it
		findings[i] = f
		bytes += len(f.line())
	}
	if bytes > MaxReportBytes {
		return Refuse(TooLarge, "the findings are longer than the limit of %d KiB", MaxReportBytes>>10)
	}
	tx.log(Event{})
	it.Findings = with(it.Findings, findings...)
	if !it.leadAsksAboutAll() {
		tx.goOn(it)
	}
	it.Counters = Counters{}
	if r, blocking := rejectionForFindings("the person", findings, ""); blocking {
		tx.revise(it, r)
	}
	return nil
}
