package tui

import (
	"cmp"
	"fmt"
	"path"
	"strconv"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"muster/board"
	"muster/internal/home"
	"muster/tui/paint"
)

const (
	minNameWidth, maxNameWidth = 10, 28
	maxPlaceWidth              = 16
	// A list has room for each row's repository from this width.
	placeFrom = 56
	// From this width, it has room for a branch that is the usual one, or only repeats the row's name.
	echoFrom = 80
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
	if len(l.marked) > 0 {
		box.Status = (t.Accent + t.Strong).Paint(fmt.Sprintf("%d selected", len(l.marked)))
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
			lines[i] = line.row.on.drawRow(line.row, widths)
		} else if line.heading != nil {
			lines[i] = m.drawHeading(line.heading)
		}
	}
	return t.Frame(box, lines, area.Width, area.Height)
}

func (m *model) drawHeading(section rows) string {
	t, first, n := m.theme, section[0].place(), 0
	for _, r := range section {
		if r.step == 0 && (r.group == first.slot().group || r.repo != "") {
			n++
		}
	}
	under := first.slot().group
	title := (under.ink(t) + t.Strong).Paint(strings.ToUpper(under.title()))
	if first.repo != "" {
		title = t.Strong.Paint(board.Plain(home.Abbreviate(first.repo)))
	}
	return " " + title + " " + t.Faint.Paint(strconv.Itoa(n))
}

func (m *model) emptyList() []string {
	t := m.theme
	teach := func(s scope, name, does string) string {
		return (t.Accent + t.Strong).Paint(t.Fit(m.keys.first(s, name), len("space")+2)) + does
	}
	if m.readingArchive() {
		return []string{"Reading the archive…"}
	}
	if m.list.filter.archive && m.list.groups[groupArchived] == 0 {
		return []string{"Nothing is archived.", "", teach(scopeList, "back", "goes back")}
	}
	if m.list.filter.text != "" {
		return []string{"Nothing matches the filter.", "", teach(scopeList, "back", "clears it")}
	}
	goal, after := "has a goal built, checked and reviewed", "Sessions go on after you quit the board."
	if m.narrow() {
		goal, after = "has a goal built and checked", "Sessions go on after you quit."
	}
	return []string{
		t.Strong.Paint("No sessions yet."),
		"",
		teach(scopeBoard, "new", "starts an agent, or your shell"),
		teach(scopeSession, "follow-up", "then queues a follow-up for it"),
		teach(scopeBoard, "work", goal),
		"",
		t.Faint.Paint(after),
	}
}

func (m *model) measure(visible []line, width int) columns {
	c := columns{name: minNameWidth, total: width}
	for _, line := range visible {
		if line.row != nil {
			c.name = max(c.name, m.theme.Width(line.row.indent()+board.Plain(line.row.name)))
			c.place = max(c.place, m.theme.Width(m.placeLabel(line.row, width)))
		}
	}
	c.name, c.place = min(c.name, maxNameWidth, width*3/10), min(c.place, maxPlaceWidth, width/6)
	return c
}

// placeLabel names a row's repository if there are several, and there is room.
func (m *model) placeLabel(r *row, width int) string {
	if width < placeFrom || !m.list.dirsDiffer() || r.repo != "" || r.step > 0 {
		return ""
	}
	return board.Plain(path.Base(r.dir))
}

// dirsDiffer reports whether the rows' directories have more than one name.
func (l *list) dirsDiffer() bool {
	var first string
	for place := range l.dirs {
		if first = cmp.Or(first, path.Base(place.dir)); first != path.Base(place.dir) {
			return true
		}
	}
	return false
}

func branchLabel(r *row, width int) string {
	if width < echoFrom && (r.branch == "main" || r.branch == "master" || strings.HasPrefix(r.branch, "muster/"+r.id.String()+"-")) {
		return ""
	}
	return board.Plain(r.branch)
}

func (m *model) drawRow(r *row, c columns) string {
	t, selected := m.theme, r == m.list.selected
	pointer, name := " ", t.Fit(board.Plain(r.name), max(c.name-t.Width(r.indent()), 0))
	switch marked := m.list.marked[r.key()]; {
	case selected && marked:
		pointer = t.Match.Paint("▸")
	case selected:
		pointer = t.Accent.Paint("▸")
	case marked:
		pointer = t.Accent.Paint(signMarked)
	}
	if selected || r.unread {
		name = t.Strong.Paint(name)
	}
	left := pointer + t.Line.Paint(r.indent()) + r.state.sign(t) + " " + name + "  "

	right := m.rowSigns(r)
	if c.place > 0 {
		right += "  " + t.Faint.Paint(t.Fit(m.placeLabel(r, c.total), c.place)) + " "
	}
	right += t.Faint.Paint(fmt.Sprintf(" %3s ", m.ageOf(r)))

	// The branch has only the room that the summary leaves.
	if branch := branchLabel(r, c.total); branch != "" && t.Width(left+r.besideSigns()+"   "+branch+right) <= c.total {
		right = t.Faint.Paint(branch) + right
	}
	summary := t.Cut(r.besideSigns(), c.total-t.Width(left)-t.Width(right))
	switch {
	case m.stale():
		left, summary = pointer+t.Faint.Paint(ansi.Strip(left[len(pointer):])), t.Faint.Paint(summary)
		right = t.Faint.Paint(ansi.Strip(right))
	case r.state == stateFailed:
		summary = t.Danger.Paint(summary)
	case r.state == stateMergeable, r.merged && r.group == groupIdle:
		summary = t.Good.Paint(summary)
	case r.state == stateNeedsInput, r.asks, r.refused:
		summary = t.Alert.Paint(summary)
	case !r.unread && (r.state != stateWorking || r.summary == ""):
		summary = t.Faint.Paint(summary)
	}
	if selected {
		return t.Selected.Under(t.Spread(left+summary, right, c.total))
	}
	return t.Spread(left+summary, right, c.total)
}

// indent is what stands between the margin and a row's sign.
func (r *row) indent() string {
	if r.step == 0 {
		return r.familyIndent()
	}
	return "  " + r.treeLine
}

// says returns the row's summary, or its state for want of one.
func (r *row) says() string {
	if r.summary == "" {
		return r.words()
	}
	return board.Plain(r.summary)
}

func (m *model) rowSigns(r *row) string {
	t := m.theme
	var signs strings.Builder
	add := func(shown bool, ink paint.Ink, sign string) {
		if shown {
			signs.WriteString(" " + ink.Paint(sign))
		}
	}
	id := r.id.String()
	add(r.reference != "" && r.pull.URL == "" && !m.narrow(), t.Faint, board.ShortReference(r.reference))
	signs.WriteString(m.pullSigns(r.pull))
	add(r.behind > 0, t.Faint, signBehind+strconv.Itoa(r.behind))
	add(r.baseAge != "", t.Alert, signBehind+"?"+r.baseAge)
	add(r.ports.Served, t.Good, ":"+strconv.Itoa(r.ports.First))
	add(r.degraded, t.Alert, signDegraded)
	add(m.memory.Drafts[id].Text != "" || m.memory.Comments[id] != nil, t.Faint, signDraft)
	add(r.queued > r.paused, t.Busy, signQueued+strconv.Itoa(r.queued-r.paused))
	add(r.paused > 0, t.Alert, signPaused+strconv.Itoa(r.paused))
	add(r.unread && !r.asks, t.Accent, signUnread)
	add(r.asks, t.Alert+t.Strong, signAsks)
	add(r.pinned, t.Alert, signPinned)
	add(m.stale() && r.step == 0, t.Faint, "silent")
	return signs.String()
}
