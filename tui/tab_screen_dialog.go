package tui

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"muster/board"
	"muster/tui/paint"
)

const (
	// timeToNotice is how long a dialog that has replaced another must have been there before a key is meant for it.
	timeToNotice = 400 * time.Millisecond
	// justBefore is how recently that other must have been in the pane.
	justBefore = 2 * time.Second
	// Given so many spare lines, the session's screen shows what led to the dialog.
	minScreenBelowDialog = 10
)

// asked is the dialog that stands in the preview's place. There, it is wrapped and not cropped.
type asked struct {
	*page
	session board.SessionID
	dialog  board.Dialog
	// source is what that was made from.
	source *board.Dialog
	// ends has the line at which its text ends, and then each option.
	ends []int
	// read counts the lines that have been in sight.
	read int
	// from is when keys begin to be meant for it.
	from time.Time
	// zoomed is set if the pane was zoomed to show it, and covered while a question has the keyboard.
	zoomed, covered bool
}

// updateAsked follows the selected row's dialog, if muster can read its options.
func (m *model) updateAsked() {
	old, v := m.asked, m.selectedView()
	var d board.Dialog
	if v != nil && v.ID != m.inside {
		d, _ = v.Session.OpenDialog()
	}
	if len(d.Options) > 0 && old != nil && old.of == m.selectedID() && old.source == v.Session.Dialog {
		return
	}
	d = d.Bounded() // a far machine's word is not taken for that
	if old != nil && len(d.Options) > 0 && old.of == m.selectedID() && old.dialog.First == d.First && old.dialog.Text == d.Text && slices.Equal(old.dialog.Options, d.Options) {
		old.dialog, old.source = d, v.Session.Dialog
		return
	}
	if old != nil {
		m.asked, m.firstPage, m.lastAsked = nil, nil, m.now
		m.zoomed = m.zoomed && !old.zoomed
	}
	if len(d.Options) > 0 {
		a := &asked{session: v.SessionID(), dialog: d, source: v.Session.Dialog}
		if m.now.Sub(m.lastAsked) < justBefore {
			a.from = m.now.Add(timeToNotice)
		}
		a.page = &page{name: tabScreen, of: m.selectedID(), fill: func(t *pageText) { a.fill(m, t) }}
		m.asked = a
	}
}

func (a *asked) fill(m *model, t *pageText) {
	t.lines = append(t.lines, t.Flow(t.width, paint.Span{Text: a.dialog.Text})...)
	if a.dialog.Partial {
		t.entry("", t.Danger.Span("This is only a part of it. Attach to read the rest."))
	}
	a.ends = []int{len(t.lines)}
	t.gap()
	for i, o := range a.dialog.Options {
		spans := []paint.Span{t.Strong.Span(o.Label)}
		if o.Description != "" {
			spans = append(spans, t.Faint.Span("  "+o.Description))
		}
		if o.Allows && !a.dialog.Partial {
			spans = append(spans, t.Accent.Span(" ("+m.keys.first(scopeSession, "allow")+")"))
		}
		t.entry(t.Accent.Paint(fmt.Sprint(i+1, " ")), spans...)
		a.ends = append(a.ends, len(t.lines))
	}
}

// height is what the pane needs to show it whole.
func (a *asked) height(m *model, width int) int {
	if a.laid.width == width-2 {
		return len(a.lines) + 2
	}
	t := pageText{Theme: m.theme, width: width - 4}
	a.fill(m, &t)
	return len(t.lines) + 2
}

func (m *model) askedInSight() bool {
	_, hidden := find[sideMode](m)
	return m.asked != nil && !hidden && m.layout.side.Inside().Height > 0
}

// noteRead is called once the pane has been laid out.
func (m *model) noteRead() {
	if !m.askedInSight() {
		return
	}
	a := m.asked
	if _, beneath := find[floating](m); !beneath && a.top <= a.read {
		a.read = max(a.read, a.top+m.layout.side.Inside().Height)
	}
	_, covered := m.top().(*question)
	if a.covered && !covered { // whose key for yes is the same
		a.from = m.now.Add(timeToNotice)
	}
	a.covered = covered
}

func (a *asked) draw(m *model, box *paint.Box, width, height int) block {
	b := a.page.draw(m, box, width, height)
	if spare := height - len(b.lines) - 2; spare >= minScreenBelowDialog {
		rule := m.theme.Line.Paint("─ its screen " + strings.Repeat("─", width))
		b.lines = slices.Concat(b.lines, []string{"", m.theme.Window(rule, 0, width)}, m.preview.draw(m, &paint.Box{}, width, spare).lines)
	}
	box.Ink = m.theme.Alert
	box.Status = m.theme.Alert.Paint("? " + string(a.dialog.Kind))
	if below := len(a.lines) - a.top - height; below > 0 {
		box.Position = m.theme.Alert.Paint(fmt.Sprintf("↓ %d more: %s", below, m.keys.first(scopeView, "scroll")))
	} else if box.Position == "" {
		box.Position = m.previewHint(width - m.theme.Width(box.Status) - paint.LabelMargins)
	}
	return b
}
