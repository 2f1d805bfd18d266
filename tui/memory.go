package tui

import (
	"maps"
	"slices"
	"strings"
	"time"

	tea "charm.land/bubbletea/v2"

	"muster/board"
)

const (
	keptTexts     = 200
	keptTextBytes = 4 << 20
	// keepDelay gathers the changes of a burst of typing into one write.
	keepDelay = time.Second
)

// notes are what one board leaves for the next. They are the person's own, and
// no rule depends on them.
type notes struct {
	Drafts map[board.ViewID]draft `json:"drafts,omitempty"`
	// Task is the draft of the new-session form.
	Task string `json:"task,omitempty"`
	// Texts are what was sent or set aside, oldest first.
	Texts []string `json:"texts,omitempty"`
	// Seen holds each view's Since as of when its finished turn was looked at.
	Seen map[board.ViewID]time.Time `json:"seen,omitempty"`

	revision int
}

// draft is a follow-up that has not been queued.
type draft struct {
	Text string `json:"text"`
	// Key is that of a try whose answer never came. The same text is sent with
	// the same key, so that it cannot arrive twice.
	Key string `json:"key,omitempty"`
}

// memory is the notes of a running board.
type memory struct {
	notes
	// stored is the revision that was last handed over for writing, and due the
	// time to hand over the next.
	stored int
	due    time.Time
}

func newMemory(n notes) memory {
	if n.Drafts == nil {
		n.Drafts = map[board.ViewID]draft{}
	}
	if n.Seen == nil {
		n.Seen = map[board.ViewID]time.Time{}
	}
	return memory{notes: n}
}

func (n *notes) setDraft(view board.ViewID, d draft) {
	if strings.TrimSpace(d.Text) == "" {
		d = draft{}
	}
	if n.Drafts[view] == d {
		return
	}
	if n.Drafts[view] = d; d.Text == "" {
		delete(n.Drafts, view)
	}
	n.revision++
}

func (n *notes) setTask(text string) {
	if n.Task != text {
		n.Task = text
		n.revision++
	}
}

func (n *notes) see(v *board.View) {
	n.Seen[v.ID] = v.Since
	n.revision++
}

// addText makes a text the latest in the history.
func (n *notes) addText(text string) {
	if strings.TrimSpace(text) == "" {
		return
	}
	texts := append(slices.DeleteFunc(slices.Clone(n.Texts), func(old string) bool { return old == text }), text)
	first, size := len(texts)-1, len(text)
	for first > 0 && len(texts)-first < keptTexts && size+len(texts[first-1]) <= keptTextBytes {
		first--
		size += len(texts[first])
	}
	n.Texts = texts[first:]
	n.revision++
}

// snapshot returns a copy that another goroutine may read.
func (n *notes) snapshot() notes {
	c := *n
	c.Drafts, c.Seen = maps.Clone(n.Drafts), maps.Clone(n.Seen)
	return c
}

// keepMemory writes changed notes, now or once they are due.
func (m *model) keepMemory(now bool) {
	switch memory := &m.memory; {
	case memory.stored == memory.revision:
	case now || !memory.due.IsZero() && !m.now.Before(memory.due):
		memory.stored, memory.due = memory.revision, time.Time{}
		snapshot := memory.snapshot()
		m.start(func() tea.Msg { return failure(m.world.Keep(snapshot)) })
	case memory.due.IsZero():
		memory.due = m.now.Add(keepDelay)
	}
}
