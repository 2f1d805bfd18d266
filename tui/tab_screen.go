package tui

import (
	"context"
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"

	"muster/board"
	"muster/host/protocol"
	"muster/tui/paint"
)

// preview is the screen of the one session that is being watched.
type preview struct {
	of     watched
	cancel context.CancelFunc
	screen protocol.Screen
	// known is set once the host, or its last screen, has been heard from.
	known bool
}

// watched is a session at one stage of its life. Each stage is watched afresh,
// because a host that is launching may not answer yet.
type watched struct {
	session board.SessionID
	life    board.Life
	// returns counts the times that a far machine has come back, after each of which it has to be asked again.
	returns int
}

// followSelection watches the session that is in sight, and only that.
func (m *model) followSelection() {
	var want watched
	v := m.selectedView()
	inSight := v != nil && m.layout.side.Height > 0 && !m.lent()
	if inSight && v.ID != m.inside {
		want = watched{v.SessionID(), v.Session.Life, m.heard + m.link.ups}
	}
	a, attaches := m.top().(*attaching)
	if inSight || v != nil && attaches && a.awake() {
		m.markSeen(v)
	}

	p := &m.preview
	if want == p.of {
		return
	}
	if p.cancel != nil {
		p.cancel()
	}
	if want.session != p.of.session {
		*p = preview{}
	}
	p.of = want
	if want == (watched{}) {
		return
	}
	ctx, cancel := context.WithCancel(m.ctx)
	p.cancel = cancel
	m.start(func() tea.Msg {
		for screen := range m.machine.Session(want.session).Watch(ctx) {
			m.terminal.Send(outcome(func(*model) {
				if ctx.Err() == nil {
					p.screen, p.known = screen, true
				}
			}))
		}
		return nil
	})
}

func (p *preview) draw(m *model, box *paint.Box, width, height int) block {
	t, used := m.theme, usedRows(p.screen.Rows)
	ended := p.of.life == board.Over
	var note string
	switch {
	case m.selectedView() != nil && m.selectedView().ID == m.inside:
		note = "This board is running in it."
	case !p.known && m.stale():
		note = m.name + " is out of reach."
	case used > 0 || !p.known:
	case ended:
		note = "The session left no screen."
	case !p.screen.Cursor.Visible:
		note = "Nothing on its screen yet."
	}
	if note != "" {
		return block{lines: t.Centre([]string{t.Faint.Paint(note)}, width, height)}
	}
	if ended {
		box.Position = t.Faint.Paint("last screen")
	}
	screen := squeeze(p.screen, used, height)
	left, top := crop(screen, usedRows(screen.Rows), width, height)
	var b block
	for _, row := range screen.Rows[top:min(top+height, len(screen.Rows))] {
		b.lines = append(b.lines, t.Window(row, left, width))
	}
	if m.cutOff() {
		t.Fade(b.lines)
	} else if c := screen.Cursor; p.known && !ended && (paint.Rect{X: left, Y: top, Width: width, Height: height}).Contains(c.X, c.Y) {
		b.cursor = &tea.Position{X: c.X - left, Y: c.Y - top}
	}
	return b
}

// usedRows counts the rows down to the last that has text.
func usedRows(rows []string) int {
	n := len(rows)
	for n > 0 && blank(rows[n-1]) {
		n--
	}
	return n
}

func blank(row string) bool { return strings.TrimSpace(ansi.Strip(row)) == "" }

// squeeze shortens the gaps in a screen that is too tall. An agent keeps its
// input box at the bottom, and a short pane would show that and nothing it said.
func squeeze(screen protocol.Screen, used, height int) protocol.Screen {
	rows, cursor := screen.Rows, screen.Cursor
	screen.Rows = slices.Clone(rows)
	for y, excess := used-1, used-height; y > 0 && excess > 0; y-- {
		if blank(rows[y]) && blank(rows[y-1]) && (y != cursor.Y || !cursor.Visible) {
			screen.Rows, excess = slices.Delete(screen.Rows, y, y+1), excess-1
			if y < cursor.Y {
				screen.Cursor.Y--
			}
		}
	}
	return screen
}

// crop chooses the corner of a screen's window: the end of its text, moved as
// far as it takes to show the cursor. A hidden cursor says nothing about where
// to look.
func crop(screen protocol.Screen, used, width, height int) (left, top int) {
	c := screen.Cursor
	if !c.Visible {
		return 0, max(used-height, 0)
	}
	top = max(used, c.Y+1) - height
	if c.Y < top {
		top = c.Y - height/2
	}
	if c.X >= width {
		left = min(c.X-width*3/4, screen.Size.Cols-width)
	}
	return max(left, 0), clamp(top, 0, len(screen.Rows)-height)
}
