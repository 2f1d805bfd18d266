package tui

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"

	"muster/board"
	"muster/internal/textutil"
	"muster/tui/diff"
)

// comment is a remark on a line of a diff that has yet to be sent.
type comment struct {
	Path string    `json:"path"`
	Line int       `json:"line"`
	Kind diff.Kind `json:"kind"`
	Code string    `json:"code"`
	Text string    `json:"text"`
	// Key tells it from an earlier one with the same words.
	Key string `json:"key"`
}

func commentOn(s spot) comment {
	return comment{Path: s.file.Path, Line: s.line.Number, Kind: s.line.Kind, Code: board.Summarize(s.line.Text)}
}

func (c comment) place() string {
	if c.Kind == diff.Removed {
		return fmt.Sprintf("%s, removed line %d", c.Path, c.Line)
	}
	return fmt.Sprintf("%s:%d", c.Path, c.Line)
}

// anchor returns the nearest line that still has the comment's code, or nil.
func (c comment) anchor(files []*diff.File) (nearest *diff.Line) {
	distance := func(l *diff.Line) int { return max(l.Number-c.Line, c.Line-l.Number) }
	for _, f := range files {
		if f.Path != c.Path {
			continue
		}
		for i := range f.Lines {
			l := &f.Lines[i]
			nearer := nearest == nil || distance(l) < distance(nearest)
			if nearer && l.Kind == c.Kind && board.Summarize(l.Text) == c.Code {
				nearest = l
			}
		}
	}
	return nearest
}

// located returns a comment with the number that its line has now.
func (d *diffTab) located(c comment) comment {
	if d.shown == nil {
		return c
	}
	if line := c.anchor(d.shown.Files); line != nil {
		c.Line = line.Number
	}
	return c
}

// comment writes a comment on the line under the cursor, or changes the one there.
func (d *diffTab) comment(m *model) {
	var c comment
	_, it := m.lookUp(d.of)
	switch here := d.here(); {
	case it != nil && !m.notOver(it):
		return
	case here.kind == spotComment:
		c = d.comments[here.comment]
	case here.kind != spotCode || here.line.Kind == diff.Hunk || here.line.Kind == diff.Remark:
		m.complain("move to a line of code to comment on it")
		return
	default:
		c = commentOn(here)
	}
	row := d.of.String()
	m.openMessageBox(&messageBox{
		about: row + " " + c.place() + c.Key, initial: c.Text, gathered: true,
		title: "Comment on " + m.theme.Strong.Paint(d.located(c).place()), quote: c.Code, placeholder: "What should change here?",
		effect: func() string { return "not sent until you press " + m.keys.first(scopeDiff, "send comments") },
		send: func(written draft) {
			m.memory.dropComments(row, c)
			c.Text, c.Key = written.Text, written.Key
			m.memory.addComment(row, c)
		},
	})
}

func (d *diffTab) uncomment(m *model) {
	here := d.here()
	if here.kind != spotComment {
		m.complain("move to a comment to remove it")
		return
	}
	m.memory.addText(d.comments[here.comment].Text)
	m.memory.dropComments(d.of.String(), d.comments[here.comment])
	m.tell("removed; ↑ in a text box brings its text back")
}

// send sends all the comments at once. They are kept until that has worked.
func (d *diffTab) send(m *model) {
	comments := d.comments
	send := func(command board.Command, did string) {
		m.doThen(command, func() {
			m.memory.dropComments(d.of.String(), comments...)
			m.tell("%s", did)
		})
	}
	switch v, it := m.lookUp(d.of); {
	case len(comments) == 0:
		m.complain("there are no comments; %s writes one", m.keys.first(scopeDiff, "comment"))
	case v != nil:
		send(d.followUp(v.ID), "queued "+textutil.Count(len(comments), "comment")+" for "+v.Name)
	case m.notOver(it):
		object := board.CommentOnItem(it.ID, d.quoted())
		stakes := textutil.Count(len(comments), "blocking finding") + " will force a revision, which has to pass the checks and the review again."
		m.confirm("Send "+m.nameOf(it.ID)+" back?", stakes, func() { send(object, "sent "+it.ID.String()+" back for a revision") })
	}
}

// quoted gives each comment its line of code, which may move again before it is read.
func (d *diffTab) quoted() []board.Comment {
	all := make([]board.Comment, len(d.comments))
	for i, c := range d.comments {
		all[i] = board.Comment{File: c.Path, Line: d.located(c).Line, Text: fmt.Sprintf("%s\n> %c %s", c.Text, c.Kind, c.Code)}
	}
	return all
}

// followUp has the same key for the same comments, so that they cannot arrive twice.
func (d *diffTab) followUp(view board.ViewID) board.Send {
	send, key := board.CommentOnView(view, d.quoted()), sha256.New()
	for _, c := range d.comments {
		key.Write([]byte(c.Key))
	}
	send.Key = hex.EncodeToString(key.Sum(nil))
	return send
}
