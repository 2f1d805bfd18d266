package tui

import (
	"fmt"
	"path"
	"strconv"
	"strings"
	"time"

	"muster/board"
	"muster/tui/paint"
)

// rowState is the word for where a row stands.
type rowState string

func (g group) title() string {
	return [...]string{"needs you", "working", "idle", "held", "done", "archived"}[g]
}

func (g group) ink(t *paint.Theme) paint.Ink {
	return [...]paint.Ink{t.Alert, t.Busy, t.Faint, t.Faint, t.Good, t.Faint}[g]
}

// look returns a state's sign and ink. No two states share a sign, so none is
// told by colour alone.
func (s rowState) look(t *paint.Theme) (string, paint.Ink) {
	switch board.ViewState(s) {
	case board.StateNeedsInput:
		return "?", t.Alert + t.Strong
	case board.StateFailed:
		return "✗", t.Danger
	case board.StateStarting:
		return "◌", t.Busy
	case board.StateWorking:
		return "●", t.Busy
	case board.StateIdle:
		return "○", t.Good
	case board.StateHeld:
		return "‖", t.Faint
	case board.StateDone:
		return "✓", t.Good
	}
	return "■", t.Faint
}

func (s rowState) words() string { return strings.ReplaceAll(string(s), "_", " ") }

// The marks after a row's summary.
const (
	markPinned   = "★"
	markUnread   = "•"
	markDraft    = "✎"
	markDegraded = "~"
	markQueued   = "+"
	markPaused   = "‖"
)

const (
	minNameWidth, maxNameWidth = 10, 28
	maxPlaceWidth              = 24
	// A list has room for each row's place from this width, and for its
	// branch too from that.
	placeFrom, branchFrom = 56, 76
)

// columns are the widths that the rows in sight share.
type columns struct{ name, place, total int }

func (m *model) drawList(area paint.Rect) []string {
	t, l, inside := m.theme, &m.list, area.Inside()
	box := paint.Box{Title: t.Strong.Paint("Sessions")}
	if m.top() == nil {
		box.Ink = t.Accent
	}
	if l.filter.text != "" {
		box.Subtitle = t.Alert.Paint("/" + board.Plain(l.filter.text))
	}
	if len(l.shown) == 0 {
		return t.Frame(box, t.Centre(m.emptyList(), inside.Width, inside.Height), area.Width, area.Height)
	}
	box.Position = t.Faint.Paint(fmt.Sprintf("%d of %d", l.position()+1, len(l.shown)))

	visible := l.visible(inside.Height)
	widths := m.measure(visible, inside.Width)
	lines := make([]string, len(visible))
	for i, line := range visible {
		if line.row != nil {
			lines[i] = m.drawRow(line.row, widths)
		} else if line.heading {
			title := (line.group.ink(t) + t.Strong).Paint(strings.ToUpper(line.group.title()))
			lines[i] = " " + title + " " + t.Faint.Paint(strconv.Itoa(len(l.shown.of(line.group))))
		}
	}
	return t.Frame(box, lines, area.Width, area.Height)
}

func (m *model) emptyList() []string {
	t := m.theme
	teach := func(s scope, name, does string) string {
		return (t.Accent + t.Strong).Paint(t.Fit(m.keys.first(s, name), len("space")+2)) + does
	}
	if m.list.filter.text != "" {
		return []string{"Nothing matches the filter.", "", teach(scopeList, "back", "clears it")}
	}
	return []string{
		t.Strong.Paint("No sessions yet."),
		"",
		teach(scopeBoard, "new", "starts an agent, or your shell"),
		teach(scopeRow, "follow-up", "then queues a follow-up for it"),
		"",
		t.Faint.Paint("Sessions go on after you quit the board."),
	}
}

func (m *model) measure(visible []line, width int) columns {
	c := columns{name: minNameWidth, total: width}
	for _, line := range visible {
		if line.row != nil {
			c.name = max(c.name, m.theme.Width(board.Plain(line.row.name)))
			c.place = max(c.place, m.theme.Width(m.place(line.row, width)))
		}
	}
	c.name, c.place = min(c.name, maxNameWidth, width*3/10), min(c.place, maxPlaceWidth, width/4)
	return c
}

// place names a row's repository if there are several, and its branch if there is room.
func (m *model) place(r *row, width int) string {
	var parts []string
	if width >= placeFrom && len(m.list.dirs) > 1 {
		parts = append(parts, path.Base(r.dir))
	}
	if width >= branchFrom && r.branch != "" {
		parts = append(parts, r.branch)
	}
	return board.Plain(strings.Join(parts, ":"))
}

func (m *model) drawRow(r *row, c columns) string {
	t, selected := m.theme, r == m.list.selected
	sign, ink := r.state.look(t)
	pointer, name := " ", t.Fit(board.Plain(r.name), c.name)
	if selected {
		pointer = t.Accent.Paint("▸")
	}
	if selected || r.unread {
		name = t.Strong.Paint(name)
	}
	left := pointer + ink.Paint(sign) + " " + name + "  "

	right := m.marks(r)
	if c.place > 0 {
		right += "  " + t.Faint.Paint(t.Fit(m.place(r, c.total), c.place)) + " "
	}
	right += t.Faint.Paint(fmt.Sprintf(" %3s ", age(m.now.Sub(r.since))))

	summary := t.Cut(r.says(), c.total-t.Width(left)-t.Width(right))
	switch {
	case r.state == rowState(board.StateFailed):
		summary = t.Danger.Paint(summary)
	case r.group == groupNeedsYou:
		summary = t.Alert.Paint(summary)
	case !r.unread && (r.group != groupWorking || r.summary == ""):
		summary = t.Faint.Paint(summary)
	}
	if selected {
		return t.Selected.Under(t.Spread(left+summary, right, c.total))
	}
	return t.Spread(left+summary, right, c.total)
}

// says returns the row's summary, or its state for want of one.
func (r *row) says() string {
	if r.summary == "" {
		return r.state.words()
	}
	return board.Plain(r.summary)
}

func (m *model) marks(r *row) string {
	t := m.theme
	var marks strings.Builder
	add := func(shown bool, ink paint.Ink, mark string) {
		if shown {
			marks.WriteString(" " + ink.Paint(mark))
		}
	}
	view, _ := r.id.(board.ViewID)
	add(r.degraded, t.Alert, markDegraded)
	add(m.memory.Drafts[view].Text != "", t.Faint, markDraft)
	add(r.queued > r.paused, t.Busy, markQueued+strconv.Itoa(r.queued-r.paused))
	add(r.paused > 0, t.Alert, markPaused+strconv.Itoa(r.paused))
	add(r.unread, t.Accent, markUnread)
	add(r.pinned, t.Alert, markPinned)
	return marks.String()
}

const (
	day = 24 * time.Hour
	// ageBeat gathers the changes of many rows' ages into one redraw.
	ageBeat = 30 * time.Second
)

// ageUnit returns the unit in which an age is shown. It is never seconds, which
// would keep an idle board drawing.
func ageUnit(d time.Duration) (time.Duration, string) {
	switch {
	case d < time.Hour:
		return time.Minute, "m"
	case d < day:
		return time.Hour, "h"
	case d < 100*day:
		return day, "d"
	case d < 365*day:
		return 7 * day, "w"
	}
	return 365 * day, "y"
}

func age(d time.Duration) string {
	if d < time.Minute {
		return "now"
	}
	unit, letter := ageUnit(d)
	return strconv.Itoa(int(d/unit)) + letter
}

// nextAgeChange returns when an age that is in sight has to be drawn again.
func (m *model) nextAgeChange() (next time.Time) {
	if m.lent() {
		return next
	}
	for _, line := range m.list.visible(m.layout.list.Inside().Height) {
		if line.row != nil {
			d := max(m.now.Sub(line.row.since), 0)
			unit, _ := ageUnit(d)
			next = earliest(next, m.now.Add(unit-d%unit).Truncate(ageBeat).Add(ageBeat))
		}
	}
	return next
}
