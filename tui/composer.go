package tui

import (
	"crypto/rand"
	"strings"

	tea "charm.land/bubbletea/v2"

	"muster/board"
	"muster/tui/paint"
)

// maxComposerLines is how far the composer grows before it scrolls.
const maxComposerLines = 12

// composer writes a follow-up to one view, or changes one that is queued.
type composer struct {
	writing
	view board.ViewID
	// editing is the queued message as it was, if one is being changed.
	editing *board.Message
	// flipped reverses whether a leading "/" or "!" acts.
	flipped bool
}

func (m *model) compose(v *board.View) {
	m.open(&composer{writing: newWriting(m.memory.Drafts[v.ID].Text), view: v.ID})
}

func (c *composer) scopes() []scope {
	if c.editing != nil {
		return []scope{scopeEdit, scopeText}
	}
	return []scope{scopeComposer, scopeText}
}

func (c *composer) pen() *writing               { return &c.writing }
func (c *composer) input(_ *model, msg tea.Msg) { c.text.Input(msg) }
func (c *composer) flip(*model)                 { c.flipped = !c.flipped }

// changed keeps the draft, so that there is no moment at which it could be lost.
func (c *composer) changed(m *model) {
	if text := c.text.Value(); c.editing == nil && text != m.memory.Drafts[c.view].Text {
		m.memory.setDraft(c.view, draft{Text: text})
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
	send := board.Send{View: c.view, Text: c.text.Value(), Now: now, Command: c.runs(m)}
	if !c.finish(m) {
		return
	}
	if send.Key = m.memory.Drafts[c.view].Key; send.Key == "" {
		send.Key = rand.Text()
	}
	m.memory.setDraft(c.view, draft{})
	did := "queued for "
	if now {
		did = "sending now to "
	}
	c.submit(m, send, draft{send.Text, send.Key}, did+m.nameOf(c.view))
}

func (c *composer) save(m *model) {
	if text := c.text.Value(); c.finish(m) {
		c.submit(m, board.Edit{Message: c.editing.ID, Text: text}, draft{Text: text}, "changed the follow-up")
	}
}

// finish closes the composer, unless its text cannot be a message.
func (c *composer) finish(m *model) bool {
	if err := board.CheckText(c.text.Value()); err != nil {
		m.complain("%v", err)
		return false
	}
	m.close(c)
	return true
}

// submit sends a command that carries a text, which becomes a draft again if that fails.
func (c *composer) submit(m *model, command board.Command, d draft, did string) {
	m.memory.addText(d.Text)
	m.keepMemory(true)
	m.ask(func() (board.Result, error) { return m.world.Do(m.ctx, command) }, func(_ board.Result, err error) {
		if err == nil {
			m.tell("%s", did)
			return
		}
		m.restoreDraft(c.view, d)
		m.complain("%v; your text is kept as a draft for %s", err, m.nameOf(c.view))
	})
}

// restoreDraft puts a text back ahead of whatever has been written since.
func (m *model) restoreDraft(view board.ViewID, d draft) {
	if since := m.memory.Drafts[view].Text; since != "" {
		d = draft{Text: d.Text + "\n\n" + since}
	}
	m.memory.setDraft(view, d)
	if c, ok := find[*composer](m); ok && c.view == view && c.editing == nil {
		c.text.Set(d.Text)
	}
}

func (c *composer) dock(m *model) block {
	t := m.theme
	title := "Follow-up to "
	if c.editing != nil {
		title = "Edit the follow-up to "
	}
	box := paint.Box{Title: title + t.Strong.Paint(m.nameOf(c.view)), Status: c.prospect(m), Ink: t.Accent}
	switch {
	case c.runs(m):
		box.Position = t.Match.Paint(" runs as a command ")
	case c.couldRun(m):
		box.Position = t.Faint.Paint("sent as text")
	}
	lines, cursor := c.text.Draw(t, "What should it do next?", m.dockWidth(), 1, min(maxComposerLines, m.size.Rows/3))
	return m.dockBox(box, lines, &cursor)
}

// prospect says what Enter would lead to.
func (c *composer) prospect(m *model) string {
	t, v := m.theme, m.state.View(c.view)
	switch {
	case v == nil || v.Archived:
		return t.Danger.Paint("it has been archived")
	case m.offline != nil:
		return t.Danger.Paint("no coordinator: sending starts one")
	case c.editing != nil:
		if now := m.state.Message(c.editing.ID); now == nil || !now.Waiting() {
			return t.Danger.Paint("too late: it has left the queue")
		}
		return t.Faint.Paint("still queued as it was")
	}
	var reopens string
	if v.Verdict != "" {
		reopens = t.Alert.Paint("reopens it; ")
	}
	if why := m.state.WouldWait(v); why != "" {
		return reopens + t.Alert.Paint("waits: "+board.Plain(why))
	}
	return reopens + t.Good.Paint("goes straight in")
}
