package tui

import (
	"crypto/rand"
	"strings"

	tea "charm.land/bubbletea/v2"

	"muster/board"
	"muster/tui/paint"
)

// maxQuoteLines is how much of what a letter answers stands above it.
const maxQuoteLines = 4

// letter writes a text that is not one session's follow-up: to an item's lead,
// to several rows, about a line.
type letter struct {
	writing
	// about names its draft.
	about              string
	title, placeholder string
	// quote is what it answers, if anything.
	quote string
	// optional lets it be sent empty.
	optional bool
	// prospect, if set, says what sending it would lead to.
	prospect func() string
	send     func(draft)
}

func (m *model) write(l *letter) {
	l.writing = newWriting(m.memory.Drafts[l.about].Text)
	m.open(l)
}

func (*letter) scopes() []scope               { return []scope{scopeLetter, scopeText} }
func (l *letter) pen() *writing               { return &l.writing }
func (l *letter) draftName() string           { return l.about }
func (l *letter) input(_ *model, msg tea.Msg) { l.text.Input(msg) }
func (l *letter) changed(m *model)            { m.memory.keepText(l.about, l.text.Value()) }

func (l *letter) closed(m *model) {
	l.changed(m)
	l.setAside(m)
}

func (l *letter) post(m *model) {
	text := l.text.Value()
	if l.optional && strings.TrimSpace(text) == "" {
		text = ""
	} else if err := board.CheckText(text); err != nil {
		m.complain("%v", err)
		return
	}
	m.close(l)
	l.send(m.takeDraft(l.about, text))
}

func (l *letter) dock(m *model) block {
	t := m.theme
	box := paint.Box{Title: l.title, Ink: t.Accent}
	if l.prospect != nil {
		box.Status = t.Faint.Paint(l.prospect())
	}
	var lines []string
	if l.quote != "" {
		for _, line := range t.Wrap(board.Printable(l.quote), m.dockWidth()-2, clamp(m.size.Rows/6, 1, maxQuoteLines)) {
			lines = append(lines, t.Line.Paint("│ ")+t.Alert.Paint(line))
		}
	}
	text, cursor := l.text.Draw(t, l.placeholder, m.dockWidth(), 1, min(maxComposerLines, m.size.Rows/3))
	cursor.Y += len(lines)
	return m.dockBox(box, append(lines, text...), &cursor)
}

// takeDraft removes a draft that is about to be sent, and returns it with its key.
func (m *model) takeDraft(about, text string) draft {
	d := draft{Text: text, Key: m.memory.Drafts[about].Key}
	if d.Key == "" {
		d.Key = rand.Text()
	}
	m.memory.setDraft(about, draft{})
	m.memory.addText(text)
	m.keepMemory(true)
	return d
}

// submit sends a command that carries a text, which becomes a draft again if that fails.
func (m *model) submit(about string, d draft, command board.Command, did string) {
	m.ask(func() (board.Result, error) { return m.world.Do(m.ctx, command) }, func(result board.Result, err error) {
		if err == nil || d.Text == "" {
			m.report(did)(result, err)
			return
		}
		m.restoreDraft(about, d)
		m.complain("%v; your text is kept as a draft", err)
	})
}

// drafter is a writer whose text is a draft.
type drafter interface {
	writer
	draftName() string
}

// restoreDraft puts a text back ahead of whatever has been written since.
func (m *model) restoreDraft(about string, d draft) {
	if since := m.memory.Drafts[about].Text; since != "" {
		d = draft{Text: d.Text + "\n\n" + since}
	}
	m.memory.setDraft(about, d)
	if open, ok := find[drafter](m); ok && open.draftName() == about {
		open.pen().text.Set(d.Text)
	}
}
