package board

import (
	"strings"
	"time"
)

// Passage is something that was said in a view or an item. It is kept for as long as its
// row is, but only by the store: no rule reads it back.
type Passage struct {
	// It belongs to a View, or else to an Item.
	View ViewID      `json:"view,omitempty"`
	Item ItemID      `json:"item,omitempty"`
	Kind PassageKind `json:"kind"`
	// Message is the one that it is, or that began its turn, if any.
	Message MessageID `json:"message,omitempty"`
	At      time.Time `json:"at"`
	Text    string    `json:"text"`
	// Revises is set if it takes the place of an earlier text of that message or goal. It is not stored.
	Revises bool `json:"-"`
}

// PassageID numbers the stored passages.
type PassageID int64

// PassageKind says what a passage is.
type PassageKind string

const (
	PassagePrompt  PassageKind = "prompt" // a follow-up, a typed prompt, or words to an item's lead
	PassageReply   PassageKind = "reply"
	PassageGoal    PassageKind = "goal"   // an item's title, goal and criteria
	PassageReport  PassageKind = "report" // a Run's summary
	PassageFinding PassageKind = "finding"
	PassageNote    PassageKind = "note" // muster's own, in an item's conversation
)

// These stand in place of the reply that a message never got.
const (
	PassageFailed      PassageKind = "failed" // the text is the provider's
	PassageInterrupted PassageKind = "interrupted"
	PassageEnded       PassageKind = "ended" // the session did
)

// Said reports whether it is anybody's words, and so can be searched for.
func (k PassageKind) Said() bool {
	return k != PassageFailed && k != PassageInterrupted && k != PassageEnded
}

// Subject is the id of its view or item.
func (p Passage) Subject() string { return p.View.String() + p.Item.String() }

func (tx *tx) keep(p Passage) {
	if p.At = tx.Now; !blank(p.Text) || p.Revises || !p.Kind.Said() {
		tx.Changes.Passages = append(tx.Changes.Passages, p)
	}
}

// keepPrompt leaves out muster's own messages, whose every word would be found in every Run.
func (tx *tx) keepPrompt(m *Message, revises bool) {
	if m.Purpose == "" {
		tx.keep(Passage{View: m.View, Kind: PassagePrompt, Message: m.ID, Text: WithFileNames(m.Text, m.Files), Revises: revises})
	}
}

var remarkKinds = map[Speaker]PassageKind{SpeakerUser: PassagePrompt, SpeakerLead: PassageReply, SpeakerMuster: PassageNote}

// keepWordsOf keeps what a command has added to an item. None of its lists shrinks.
func (tx *tx) keepWordsOf(it, before *Item) {
	revises := before != nil
	if before == nil {
		before = &Item{}
	}
	if goal := it.goalText(); goal != before.goalText() {
		tx.keep(Passage{Item: it.ID, Kind: PassageGoal, Text: goal, Revises: revises})
	}
	for i, r := range it.Runs {
		if i >= len(before.Runs) || r.reportedSummary() != before.Runs[i].reportedSummary() {
			tx.keep(Passage{Item: it.ID, Kind: PassageReport, Text: r.reportedSummary()})
		}
	}
	for _, f := range it.Findings[len(before.Findings):] {
		tx.keep(Passage{Item: it.ID, Kind: PassageFinding, Text: f.Note})
	}
	for _, r := range it.Conversation[len(before.Conversation):] {
		tx.keep(Passage{Item: it.ID, Kind: remarkKinds[r.Author], Text: r.Text})
	}
}

func (c Contract) goalText() string {
	return strings.TrimSpace(strings.Join(append([]string{c.Title, c.Goal}, c.Criteria...), "\n"))
}

func (r *Run) reportedSummary() string {
	if r.Report == nil {
		return ""
	}
	return r.Report.Summary
}
