package tui

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	tea "charm.land/bubbletea/v2"

	"muster/board"
	"muster/tui/paint"
)

// shownFinished is how many finished messages stand above a queue.
const shownFinished = 50

// queueTab shows one view's messages, in the order of their delivery.
type queueTab struct {
	view board.ViewID
	// state has the view's finished messages too, once they have come.
	state  *board.State
	cancel context.CancelFunc
	// cursor stays on its message when that is delivered, so that a key meant
	// for it cannot hit the next.
	cursor board.MessageID
}

func (m *model) newQueueTab(v *board.View) *queueTab {
	ctx, cancel := context.WithCancel(m.ctx)
	q := &queueTab{view: v.ID, cancel: cancel}
	m.start(func() tea.Msg {
		for update := range m.machine.Subscribe(ctx, v.ID) {
			if update.Offline == nil {
				m.terminal.Send(outcome(func(*model) { q.state = update.Onto(q.state) }))
			} else if m.isFar() { // the board's own copy is the first to be back
				m.terminal.Send(outcome(func(*model) { q.state = nil }))
			}
		}
		return nil
	})
	q.changed(m)
	return q
}

func (*queueTab) scopes() []scope { return []scope{scopeQueue, scopeSession, scopeBoard} }
func (*queueTab) tab() tabName    { return tabQueue }
func (q *queueTab) closed(*model) { q.cancel() }

func (q *queueTab) changed(m *model) {
	if v := m.selectedView(); v == nil || v.ID != q.view {
		m.close(q)
	} else if messages, finished := q.messages(m); q.cursor == 0 && len(messages) > 0 {
		q.cursor = messages[min(finished, len(messages)-1)].ID
	}
}

func (q *queueTab) source(m *model) *board.State {
	if q.state == nil {
		return m.state
	}
	return q.state
}

// messages returns what is listed, and how many of those are finished.
func (q *queueTab) messages(m *model) ([]*board.Message, int) {
	state := q.source(m)
	finished := state.Finished(q.view)
	finished = finished[max(len(finished)-shownFinished, 0):]
	return append(finished, state.Queue(q.view)...), len(finished)
}

func (q *queueTab) index(messages []*board.Message) int {
	return slices.IndexFunc(messages, func(message *board.Message) bool { return message.ID == q.cursor })
}

func (q *queueTab) selected(m *model) *board.Message { return q.source(m).Message(q.cursor) }

func (q *queueTab) move(m *model, by int) {
	if messages, _ := q.messages(m); len(messages) > 0 {
		q.cursor = messages[clamp(q.index(messages)+by, 0, len(messages)-1)].ID
	}
}

func (m *model) editMessage(message *board.Message) {
	if !message.Waiting() {
		m.complain("only a follow-up that is still waiting can be edited; this one is %s", stageWords(message))
		return
	}
	m.open(&composer{textBox: newTextBox(message.Text), view: message.View, editing: message})
}

func (m *model) moveEarlier(message *board.Message) { m.moveMessage(message, -1) }
func (m *model) moveLater(message *board.Message)   { m.moveMessage(message, 1) }

// moveMessage goes by the queue that the tab shows, which may be ahead of the board's.
func (m *model) moveMessage(message *board.Message, by int) {
	q, _ := find[*queueTab](m) // only its keys move a message
	at := slices.IndexFunc(q.source(m).Queue(message.View), func(other *board.Message) bool { return other.ID == message.ID })
	m.do(board.Move{Message: message.ID, Position: max(at+1+by, 1)}, "")
}

func (m *model) dropMessage(message *board.Message) {
	m.memory.addText(message.Text)
	m.do(board.Drop{Message: message.ID}, "dropped; ↑ in a text box brings its text back")
}

func (m *model) resendMessage(message *board.Message) {
	if message.Stage != board.Unknown {
		m.complain("only a follow-up that may not have arrived can be resent; this one is %s", stageWords(message))
		return
	}
	m.confirm("Resend to "+m.nameOf(message.View)+"?", "If the first copy did arrive, the agent gets it twice. Check its screen to see whether it did.",
		func() { m.do(board.Resend{Message: message.ID}, "queued again") })
}

func stageWords(message *board.Message) string {
	switch {
	case message.InFlight():
		return "being delivered"
	case message.Finished && message.Stage != board.Dropped:
		return "delivered"
	}
	return string(message.Stage)
}

func (q *queueTab) draw(m *model, box *paint.Box, width, height int) block {
	t := m.theme
	messages, finished := q.messages(m)
	if len(messages) == 0 {
		hint := m.hint(m.keys.first(scopeSession, "follow-up"), "writes one")
		return block{lines: t.Centre([]string{"No follow-ups.", hint}, width, height)}
	}
	box.Position = t.Faint.Paint(fmt.Sprintf("%d queued", len(messages)-finished))

	// Grow outwards from the cursor, so that only what is in sight is drawn.
	at := max(q.index(messages), 0)
	entry := func(i int) []string { return q.drawMessage(m, messages[i], i-finished+1, i == at, width, height) }
	lines := entry(at)
	for above, below := at-1, at+1; len(lines) < height && (above >= 0 || below < len(messages)); above, below = above-1, below+1 {
		if below < len(messages) {
			lines = append(lines, entry(below)...)
		}
		if above >= 0 && len(lines) < height {
			earlier := entry(above)
			lines = append(earlier[max(len(earlier)+len(lines)-height, 0):], lines...)
		}
	}
	return block{lines: lines}
}

func (q *queueTab) drawMessage(m *model, message *board.Message, position int, selected bool, width, height int) []string {
	const indent = 5
	t := m.theme
	sign, ink, note := describeMessage(t, q.source(m), message, position)
	whole := board.WithFileNames(message.Text, message.Files)
	text := []string{t.Cut(board.Summarize(whole), width-indent-1)}
	pointer := " "
	if selected {
		pointer = t.Accent.Paint("▸")
		text = t.Wrap(board.Printable(strings.TrimSpace(whole)), width-indent-1, max(height/2, 1))
	}
	var lines []string
	margin := pointer + ink.Paint(fmt.Sprintf("%3s", sign)) + " "
	for _, line := range text {
		if message.Finished && !selected {
			line = t.Faint.Paint(line)
		}
		lines, margin = append(lines, margin+line), paint.Spaces(indent)
	}
	for _, line := range t.Wrap(note, width-indent-1, 2) {
		lines = append(lines, margin+ink.Paint(line))
	}
	for i := range lines {
		if selected {
			lines[i] = t.Selected.Under(t.Fit(lines[i], width))
		}
	}
	return lines
}

// describeMessage returns a message's sign, and a note on where it stands.
func describeMessage(t *paint.Theme, state *board.State, message *board.Message, position int) (string, paint.Ink, string) {
	why := board.Plain(state.Why(message))
	sign, ink, note := strconv.Itoa(position), t.Faint, stageWords(message)
	switch {
	case message.Stage == board.Unknown:
		sign, ink, note = "?", t.Alert, "may not have arrived: "+why
	case message.Stage == board.Dropped:
		sign, note = "✗", why
		if message.Cause != board.DroppedOnRequest {
			note = "dropped: " + why
		}
	case message.Finished:
		sign, ink = "✓", t.Good
	case message.InFlight():
		ink = t.Busy
	case message.Paused:
		ink, note = t.Alert, why
	default:
		note = "waits: " + why
	}
	if message.Command {
		note += " · a command"
	}
	if message.Author != board.SourceUser {
		note += " · from " + map[board.Source]string{board.SourceAgent: "an agent", board.SourceSystem: "muster"}[message.Author]
	}
	return sign, ink, note
}
