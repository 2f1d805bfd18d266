package tui

import (
	"strings"

	tea "charm.land/bubbletea/v2"

	"muster/board"
	"muster/tui/paint"
)

// maxComposerLines is how far the composer grows before it scrolls.
const maxComposerLines = 12

func (m *model) composerLines() int { return min(maxComposerLines, m.size.Rows/3) }

// composer writes a follow-up to one view, or changes one that is queued.
type composer struct {
	textBox
	view board.ViewID
	// editing is the queued message as it was, if one is being changed.
	editing *board.Message
	// flipped reverses whether a leading "/" or "!" acts.
	flipped bool
}

func (m *model) compose(v *board.View) {
	if !m.runEnded(v) {
		m.open(&composer{textBox: newTextBox(m.memory.Drafts[v.ID.String()].Text), view: v.ID})
	}
}

func (c *composer) scopes() []scope {
	if c.editing != nil {
		return []scope{scopeEditFollowUp, scopeText}
	}
	return []scope{scopeFollowUp, scopeText}
}

func (c *composer) focusText() *textBox         { return &c.textBox }
func (c *composer) input(_ *model, msg tea.Msg) { c.text.Input(msg) }
func (c *composer) flip(*model)                 { c.flipped = !c.flipped }

// draftName is empty for a queued message, which is no draft.
func (c *composer) draftName() string {
	if c.editing != nil {
		return ""
	}
	return c.view.String()
}

// changed keeps the draft, so that there is no moment at which it could be lost.
func (c *composer) changed(m *model) {
	if c.editing == nil {
		m.memory.keepText(c.draftName(), c.text.Value())
	}
}

func (c *composer) closed(m *model) {
	c.changed(m)
	c.setAside(m)
	if text := c.text.Value(); c.editing != nil && text != c.editing.Text {
		m.memory.addText(text)
	}
}

// couldRun reports whether the view's agent would run the text as it stands.
func (c *composer) couldRun(m *model) bool {
	v := m.state.View(c.view)
	return v != nil && !v.Program.Plain() && board.LooksLikeCommand(c.text.Value())
}

// runs reports whether the text goes as a command: a "/word" does unless the
// person says otherwise, and a "!" only if they say so.
func (c *composer) runs(m *model) bool {
	if c.editing != nil {
		return c.editing.Command && c.couldRun(m)
	}
	return c.couldRun(m) && strings.HasPrefix(c.text.Value(), "/") != c.flipped
}

func (c *composer) queue(m *model)   { c.send(m, false) }
func (c *composer) sendNow(m *model) { c.send(m, true) }

func (c *composer) send(m *model, now bool) {
	text, runs := c.text.Value(), c.runs(m)
	if !c.finish(m) || m.leavesDraft() {
		return
	}
	did := "queued for "
	if now {
		did = "sending now to "
	}
	for i, d := range m.takeDraft(c.view.String(), text) {
		send := board.Send{View: c.view, Now: now, Command: runs && i == 0, Key: d.Key}
		send.Text, send.Attach = m.attachments(d.Text)
		m.submit(c.view.String(), d, send, did+m.nameOf(c.view))
	}
	m.keepMemory(true)
}

func (c *composer) save(m *model) {
	if text := c.text.Value(); c.finish(m) {
		m.keepMemory(true)
		m.submit(c.view.String(), draft{Text: text}, board.Edit{Message: c.editing.ID, Text: text}, "changed the follow-up")
	}
}

// finish closes the composer, unless its text cannot be a message.
func (c *composer) finish(m *model) bool {
	if err := c.check(); err != nil {
		m.complain("%v", err)
		return false
	}
	m.close(c)
	return true
}

func (c *composer) check() error {
	text, files := splitFiles(c.text.Value())
	if c.editing != nil {
		return board.CheckMessage(text, len(c.editing.Files))
	}
	return board.CheckMessage(text, len(files))
}

func (c *composer) dock(m *model) block {
	t := m.theme
	title := "Follow-up to "
	if c.editing != nil {
		title = "Edit the follow-up to "
	}
	box := paint.Box{Title: title + t.Strong.Paint(m.nameOf(c.view)), Status: c.effect(m), Ink: t.Accent}
	switch {
	case c.runs(m) && m.narrow():
		box.Position = t.Match.Paint(" command ")
	case c.runs(m):
		box.Position = t.Match.Paint(" runs as a command ")
	case c.couldRun(m):
		box.Position = t.Faint.Paint("sent as text")
	}
	lines, cursor := c.text.Draw(t, "What should it do next?", m.dockWidth(), 1, m.composerLines())
	return m.dockBox(box, lines, &cursor)
}

// effect says what Enter would lead to.
func (c *composer) effect(m *model) string {
	t, v := m.theme, m.state.View(c.view)
	switch {
	case v == nil || v.Archived:
		return t.Danger.Paint("it has been archived")
	case m.cutOff():
		return t.Danger.Paint(m.name + " is out of reach: it stays a draft")
	case c.editing == nil && m.memory.mayHaveArrived(c.draftName(), c.text.Value()):
		return t.Alert.Paint("may have arrived; as it is, it cannot arrive twice")
	case m.offline != nil:
		return t.Danger.Paint("no coordinator: sending starts one")
	case c.editing != nil:
		if now := m.state.Message(c.editing.ID); now == nil || !now.Waiting() {
			return t.Danger.Paint("too late: it has left the queue")
		}
		return t.Faint.Paint("still queued as it was")
	}
	var also string
	if v.Verdict != "" {
		also = t.Alert.Paint("reopens it; ")
	}
	if v.Approach != "" {
		also += t.Busy.Paint("changes the plan; ")
	}
	if why := m.state.WouldWait(v); why != "" {
		return also + t.Alert.Paint("waits: "+board.Plain(why))
	}
	return also + t.Good.Paint("goes straight in")
}
