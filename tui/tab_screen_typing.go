package tui

import (
	"strconv"
	"unicode"

	tea "charm.land/bubbletea/v2"

	"muster/board"
	"muster/host/protocol"
	"muster/tui/paint"
)

// typing sends the person's keys to the previewed session.
type typing struct {
	session board.SessionID
	// dialog is set if one was up at the start. The keys are then for it alone,
	// and the mode ends with it.
	dialog bool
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

func (t *typing) changed(m *model) {
	if t.dialog && (!t.live(m) || !m.selectedView().Session.HasDialog()) {
		m.close(t)
	}
}

// input goes on taking keys after the session has ended, because the rest of a
// sentence must not act on the board.
func (t *typing) input(m *model, msg tea.Msg) {
	key, ok := sessionKey(msg)
	switch {
	case !ok:
	case t.live(m):
		m.sendKey(t.session, key, t.dialog)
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
	case t.dialog:
		says = " answering " + m.nameOf(t.session.View) + " "
	}
	box.Ink, box.Status = m.theme.Alert, m.theme.Match.Paint(says)
	if m.preview.screen.Size.Cols > width {
		box.Position = m.theme.Faint.Paint("cropped; attach to see it all")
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
