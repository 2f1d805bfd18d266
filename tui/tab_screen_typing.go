package tui

import (
	"cmp"
	"strconv"
	"strings"
	"time"
	"unicode"

	tea "charm.land/bubbletea/v2"

	"muster/board"
	"muster/host/protocol"
	"muster/tui/paint"
)

// afterDialog is how long after a dialog has closed a character still belongs to a sentence, and not to the board.
const afterDialog = 3 * time.Second

// typing sends the person's keys to the previewed session.
type typing struct {
	session board.SessionID
	// dialog is set if one was up at the start. The keys are then for it alone, which first names.
	dialog bool
	first  string
	// until is set once that has closed.
	until time.Time
	// pending counts the keys on their way. Refused is the text of those that came too late, and
	// later what was typed after them.
	pending        int
	refused, later string
}

func (m *model) typeInto(v *board.View) {
	switch {
	case m.runEnded(v):
	case m.inside == v.ID:
		m.complain("the board is running inside %s", v.Name)
	case v.Session.Life == board.Launching:
		m.complain("%s is still starting", v.Name)
	case v.Session.Life != board.Live:
		m.complain("%s is not running; %s resumes it", v.Name, m.keys.first(scopeView, "resume"))
	default:
		m.closeSide()
		m.open(&typing{session: v.SessionID(), dialog: v.Session.HasDialog()})
	}
}

func (*typing) scopes() []scope { return []scope{scopeAttached} }
func (*typing) tab() tabName    { return tabScreen }

// live reports whether the session is running and is the one in the preview.
func (t *typing) live(m *model) bool {
	v := m.selectedView()
	return v != nil && v.SessionID() == t.session && v.Session.Running()
}

// changed goes on from a dialog that has closed: to the composer if there is text, or else back to the board.
func (t *typing) changed(m *model) {
	if !t.dialog {
		return
	}
	if !t.atDialog(m) {
		t.leaveDialog(m)
	}
	switch v := m.state.View(t.session.View); {
	case t.until.IsZero() || t.pending > 0 || m.top() != t:
	case t.rest() != "" && v != nil:
		m.close(t)
		if m.compose(v); m.notice.complains() {
			m.open(&refusal{m.notice.text})
			m.notice = notice{}
		}
	case !m.now.Before(t.until):
		m.close(t)
	}
}

func (t *typing) atDialog(m *model) bool {
	if !t.live(m) {
		return false
	}
	session := m.selectedView().Session
	open, _ := session.OpenDialog()
	t.first = cmp.Or(t.first, open.First)
	return session.HasDialog() && open.First == t.first
}

func (t *typing) leaveDialog(m *model) {
	if t.until.IsZero() {
		t.until = m.now.Add(afterDialog)
	}
}

func (t *typing) rest() string { return strings.TrimLeft(t.refused+t.later, " ") }

func (t *typing) closed(m *model) {
	if t.rest() != "" {
		about := t.session.View.String()
		m.memory.keepText(about, strings.TrimLeft(m.memory.Drafts[about].Text+" "+t.rest(), " "))
	}
}

// sends counts a key out, and returns what makes a message of its result.
func (t *typing) sends(key protocol.Key) func(error) tea.Msg {
	t.pending++
	return func(err error) tea.Msg {
		return outcome(func(m *model) {
			t.pending--
			if board.CodeOf(err) == board.Busy {
				t.leaveDialog(m)
				t.refused += key.Text + key.Paste
			} else if err != nil {
				m.complain("%v", err)
			}
		})
	}
}

// input goes on taking keys after the session has ended, because the rest of a
// sentence must not act on the board.
func (t *typing) input(m *model, msg tea.Msg) {
	key, ok := sessionKey(msg)
	switch {
	case !ok:
	case !t.until.IsZero() && (key.Name == "" || t.pending > 0 || key.Name == "BSpace"):
		t.later += key.Text + key.Paste
	case !t.until.IsZero():
		if m.close(t); key.Name != "Escape" && !strings.HasPrefix(key.Name, "C-") {
			m.input(msg) // such as Enter or an arrow, which begin no sentence
		}
	case t.live(m) && t.dialog:
		m.sendKey(t.session, key, t)
	case t.live(m):
		m.sendKey(t.session, key, nil)
	case key.Name == "Enter" || key.Name == "Escape":
		m.close(t)
	}
}

func (t *typing) draw(m *model, box *paint.Box, width, height int) block {
	// An input method composes at the terminal's cursor. Agents that draw their own hide the real
	// one, but keep it at the text, so the pane follows that too, unless it would crop a dialog.
	shown := m.preview
	shown.screen.Cursor.Visible = shown.screen.Cursor.Visible || shown.known && t.live(m) && !t.dialog
	b := shown.draw(m, box, width, height)
	says := " typing into " + m.nameOf(t.session.View) + " "
	switch {
	case !t.live(m):
		says, b.cursor = " the session has ended; esc goes back ", nil
	case !t.until.IsZero():
		says, b.cursor = " closed; text is a follow-up ", nil
	case t.dialog:
		says = " answering " + m.nameOf(t.session.View) + " "
	}
	box.Ink, box.Status = m.theme.Alert, m.theme.Match.Paint(says)
	const cropped = "cropped; attach to see it all"
	if m.preview.screen.Size.Cols > width && m.theme.Width(says+cropped)+paint.LabelMargins <= width {
		box.Position = m.theme.Faint.Paint(cropped)
	}
	return b
}

// sessionKey names a key or paste for a host, which knows how its program wants it encoded.
func sessionKey(msg tea.Msg) (protocol.Key, bool) {
	if paste, ok := msg.(tea.PasteMsg); ok {
		return protocol.Key{Paste: paste.Content}, paste.Content != ""
	}
	key, _ := msg.(tea.KeyPressMsg)
	if key.Text != "" && key.Mod&(tea.ModCtrl|tea.ModAlt) == 0 {
		return protocol.Key{Text: key.Text}, true
	}
	if key.Code > unicode.MaxASCII && key.BaseCode != 0 && key.Mod&(tea.ModCtrl|tea.ModAlt) != 0 {
		key = atPlace(key) // ctrl+c is the same key on every layout
	}
	name := keyName(key.Code)
	if name == "" || key.Mod&(tea.ModSuper|tea.ModHyper|tea.ModMeta) != 0 {
		return protocol.Key{}, false
	}
	for _, modifier := range []struct {
		bit    tea.KeyMod
		prefix string
	}{{tea.ModShift, "S-"}, {tea.ModAlt, "M-"}, {tea.ModCtrl, "C-"}} {
		if key.Mod.Contains(modifier.bit) {
			name = modifier.prefix + name
		}
	}
	return protocol.Key{Name: name}, true
}

func keyName(code rune) string {
	names := map[rune]string{
		tea.KeyEnter: "Enter", tea.KeyKpEnter: "Enter", tea.KeyEscape: "Escape", tea.KeyTab: "Tab",
		tea.KeyBackspace: "BSpace", tea.KeySpace: "Space", tea.KeyInsert: "Insert", tea.KeyDelete: "Delete",
		tea.KeyUp: "Up", tea.KeyDown: "Down", tea.KeyLeft: "Left", tea.KeyRight: "Right",
		tea.KeyHome: "Home", tea.KeyEnd: "End", tea.KeyPgUp: "PageUp", tea.KeyPgDown: "PageDown",
	}
	switch {
	case names[code] != "":
		return names[code]
	case code >= tea.KeyF1 && code <= tea.KeyF12:
		return "F" + strconv.Itoa(int(code-tea.KeyF1)+1)
	case unicode.IsPrint(code):
		return string(code)
	}
	return ""
}
