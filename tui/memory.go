package tui

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"time"

	tea "charm.land/bubbletea/v2"
)

const (
	keptChoices   = 50
	keptTexts     = 200
	keptTextBytes = 4 << 20
	// keepDelay gathers the changes of a burst of typing into one write.
	keepDelay = time.Second
)

// notes are what one board leaves for the next. They are the person's own, and
// no rule depends on them.
type notes struct {
	// These are about this machine, and Machines about each of the others.
	machineNotes
	Machines map[string]*machineNotes `json:"machines,omitempty"`
	// Task is the draft of the new-session form.
	Task string `json:"task,omitempty"`
	// Texts are what was sent or set aside, oldest first.
	Texts []string `json:"texts,omitempty"`

	ByRepository bool `json:"by_repository,omitempty"`
	// Seen is when the person last pressed a key.
	Seen time.Time `json:"seen,omitzero"`

	rowVersion int
}

// machineNotes are the notes that make sense on one machine only.
type machineNotes struct {
	// Drafts and Comments go by what they are about, which is mostly a row's id.
	Drafts   map[string]draft     `json:"drafts,omitempty"`
	Comments map[string][]comment `json:"comments,omitempty"`
	Tries    []try                `json:"tries,omitempty"`
	// Agent was the last to be started. Dirs, and each agent's Models, have the latest first.
	Agent  string              `json:"agent,omitempty"`
	Dirs   []string            `json:"dirs,omitempty"`
	Models map[string][]string `json:"models,omitempty"`

	edits int
}

// draft is a text that has not been sent.
type draft struct {
	Text string `json:"text"`
	// Key is that of a try whose answer never came. The same text is sent with
	// the same key, so that it cannot arrive twice.
	Key string `json:"key,omitempty"`
}

// memory is the notes of a running board, with one machine's in front.
type memory struct {
	*machineNotes
	*notes
}

// keeping has the version of the notes that was last handed over for writing, and
// the time to hand over the next.
type keeping struct {
	stored int
	due    time.Time
}

func newMemory(n notes) memory {
	n = n.snapshot()
	return memory{&n.machineNotes, &n}
}

// of returns the memory for a far machine.
func (n *notes) of(machine string) memory {
	if n.Machines[machine] == nil {
		n.Machines[machine] = (&machineNotes{}).clone()
	}
	return memory{n.Machines[machine], n}
}

// version goes up with every change.
func (n *notes) version() int {
	version := n.rowVersion + n.edits
	for _, far := range n.Machines {
		version += far.edits
	}
	return version
}

func (n *machineNotes) setDraft(about string, d draft) {
	if strings.TrimSpace(d.Text) == "" {
		d = draft{}
	}
	if n.Drafts[about] == d {
		return
	}
	n.Drafts[about] = d
	if d.Text == "" {
		delete(n.Drafts, about)
	}
	n.edits++
}

// keepText makes a text a draft. One that has not changed keeps its key.
func (n *machineNotes) keepText(about, text string) {
	if text != n.Drafts[about].Text {
		n.setDraft(about, draft{Text: text})
	}
}

func (n *notes) setTask(text string) {
	if n.Task != text {
		n.Task = text
		n.rowVersion++
	}
}

// see notes that the person is there. That is worth a write of its own once a minute.
func (n *notes) see(now time.Time) {
	if !n.Seen.IsZero() && !n.Seen.Truncate(time.Minute).Equal(now.Truncate(time.Minute)) {
		n.rowVersion++
	}
	n.Seen = now.Round(0) // the time of day, which goes on while the machine sleeps
}

func (n *machineNotes) useDir(dir string) {
	n.Dirs = latestFirst(n.Dirs, dir)
	n.edits++
}

func (n *machineNotes) useAgent(agent, model string) {
	n.Agent, n.Models[agent] = agent, latestFirst(n.Models[agent], model)
	n.edits++
}

func latestFirst(choices []string, latest string) []string {
	others := slices.DeleteFunc(slices.Clone(choices), func(choice string) bool { return choice == latest })
	return append([]string{latest}, others[:min(len(others), keptChoices-1)]...)
}

// addText makes a text the latest in the history.
func (n *notes) addText(text string) {
	if text, _ = splitFiles(text); strings.TrimSpace(text) == "" {
		return
	}
	texts := append(slices.DeleteFunc(slices.Clone(n.Texts), func(old string) bool { return old == text }), text)
	first, size := len(texts)-1, len(text)
	for first > 0 && len(texts)-first < keptTexts && size+len(texts[first-1]) <= keptTextBytes {
		first--
		size += len(texts[first])
	}
	n.Texts = texts[first:]
	n.rowVersion++
}

// snapshot returns a copy that another goroutine may read.
func (n *notes) snapshot() notes {
	c := *n
	c.machineNotes, c.Machines = *n.clone(), map[string]*machineNotes{}
	for name, far := range n.Machines {
		c.Machines[name] = cmp.Or(far, &machineNotes{}).clone()
	}
	return c
}

// clone leaves no map nil.
func (n *machineNotes) clone() *machineNotes {
	c := *n
	c.Drafts, c.Comments, c.Models = map[string]draft{}, map[string][]comment{}, map[string][]string{}
	maps.Copy(c.Drafts, n.Drafts)
	maps.Copy(c.Comments, n.Comments)
	maps.Copy(c.Models, n.Models)
	return &c
}

// keepMemory writes changed notes, now or once they are due.
func (m *model) keepMemory(now bool) {
	switch k, version := &m.keeping, m.memory.version(); {
	case k.stored == version:
	case now || !k.due.IsZero() && !m.now.Before(k.due):
		k.stored, k.due = version, time.Time{}
		snapshot := m.memory.snapshot()
		m.start(func() tea.Msg { return failure(m.terminal.Keep(snapshot)) })
	case k.due.IsZero():
		k.due = m.now.Add(keepDelay)
	}
}

func (n *machineNotes) addComment(row string, c comment) {
	n.setComments(row, append(slices.Clone(n.Comments[row]), c))
}

func (n *machineNotes) dropComments(row string, dropped ...comment) {
	n.setComments(row, slices.DeleteFunc(slices.Clone(n.Comments[row]), func(c comment) bool { return slices.Contains(dropped, c) }))
}

func (n *machineNotes) setComments(row string, comments []comment) {
	n.Comments[row] = comments
	if len(comments) == 0 {
		delete(n.Comments, row)
	}
	n.edits++
}
