package tui

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"muster/board"
	"muster/tui/paint"
)

// sideMode is a mode that lives in the side pane, in place of the preview.
type sideMode interface {
	mode
	// tab is the name of the tab that it belongs to.
	tab() tabName
	// draw may change the border of the pane.
	draw(m *model, box *paint.Box, width, height int) block
}

// scrolled is a side mode that may be longer than the pane.
type scrolled interface {
	mode
	// scroll moves towards the end by some lines, or away from it if by is
	// negative. With zero, it only fits itself to the pane.
	scroll(m *model, by int)
}

type tabName string

const (
	tabScreen   tabName = "Screen"
	tabQueue    tabName = "Queue"
	tabDiff     tabName = "Diff"
	tabActivity tabName = "Activity"
	tabOverview tabName = "Overview"
	tabTalk     tabName = "Talk"
	tabChecks   tabName = "Checks"
	tabDetails  tabName = "Details"
	tabBrief    tabName = "Brief"
)

// tab is one of the titles of the side pane, and the way to what it shows.
type tab struct {
	name  tabName
	count int
	// open returns the mode that shows it. The first tab of a row needs none.
	open func() sideMode
}

func (t tab) label() string {
	if t.count == 0 {
		return string(t.name)
	}
	return string(t.name) + " " + strconv.Itoa(t.count)
}

const tabGap = " │ "

// tabs returns those of the selected row, and the index of the one in front.
func (m *model) tabs() (tabs []tab, front int) {
	v, r := m.selectedView(), m.list.selected
	if r == nil {
		return nil, 0
	}
	var (
		screen   = tab{name: tabScreen}
		queue    = tab{tabQueue, r.queued, func() sideMode { return m.newQueueTab(v) }}
		changes  = tab{tabDiff, len(m.memory.Comments[r.id.String()]), func() sideMode { return m.newDiffTab() }}
		activity = tab{tabActivity, 0, func() sideMode { return m.activityPage() }}
	)
	switch _, it := m.lookUp(r.id); {
	case it != nil:
		tabs = []tab{
			{name: tabOverview}, {tabTalk, len(it.Conversation), func() sideMode { return m.talkPage() }}, changes,
			{tabChecks, 0, func() sideMode {
				return m.itemPage(tabChecks, func(t *pageText, it *board.Item) { checks(t, it, true) })
			}},
		}
	case v == nil:
		tabs = []tab{{name: tabDetails}}
	case r.step > 0:
		tabs = []tab{
			screen, queue, {tabDetails, 0, func() sideMode { return m.itemPage(tabDetails, m.details) }},
			{tabBrief, 0, func() sideMode { return m.briefPage() }}, activity,
		}
	default:
		tabs = []tab{screen, queue, changes, activity}
	}
	if side, ok := find[sideMode](m); ok {
		front = max(slices.IndexFunc(tabs, func(t tab) bool { return t.name == side.tab() }), 0)
	}
	return tabs, front
}

func (m *model) turnTab(by int) {
	if tabs, front := m.tabs(); len(tabs) > 0 {
		m.showTab(tabs[(front+by+len(tabs))%len(tabs)])
	}
}

func (m *model) showTab(t tab) {
	m.closeSide()
	if t.open != nil {
		m.open(t.open())
	}
}

// showTabNamed brings a tab to the front, if the selected row has it.
func (m *model) showTabNamed(name tabName) {
	tabs, front := m.tabs()
	if at := slices.IndexFunc(tabs, func(t tab) bool { return t.name == name }); at >= 0 && at != front {
		m.showTab(tabs[at])
	}
}

// showDiff goes from a step to its item, whose changes they all share.
func (m *model) showDiff() {
	if m.list.selected != nil {
		m.list.selectRow(m.list.owner(m.list.selected))
		m.showTabNamed(tabDiff)
	}
}

// updateFirstPage keeps the first tab of a row that has no screen up to date.
func (m *model) updateFirstPage() {
	switch id := m.selectedID(); {
	case m.asked != nil:
		m.firstPage = m.asked.page
	case id == nil || m.selectedView() != nil:
		m.firstPage = nil
	case m.firstPage != nil && m.firstPage.of == id:
	case m.list.selected.step > 0:
		m.firstPage = m.itemPage(tabDetails, m.details)
	default:
		m.firstPage = m.overviewPage()
	}
	if m.firstPage != nil && m.firstPage.fetch != nil && m.layout.side.Height > 0 {
		m.firstPage.fetch(m)
	}
}

// fitSide scrolls what the side pane shows to the room that it has now.
func (m *model) fitSide() {
	m.onEach((*model).updateFirstPage)
	if m.layout.side.Height == 0 {
		return
	}
	m.ofSelection().scrollFirstPage(0)
	m.ofSelection().noteRead()
	if side, ok := find[scrolled](m); ok {
		side.scroll(m.owners[side], 0)
	}
}

func (m *model) scrollFirstPage(by int) {
	if m.firstPage != nil && m.firstPage.of == m.selectedID() {
		m.firstPage.scroll(m, by)
	}
}

func (m *model) firstPageIsLong() bool {
	return m.firstPage != nil && len(m.firstPage.lines) > m.layout.side.Inside().Height
}

func (m *model) closeSide() {
	if side, ok := find[sideMode](m); ok {
		m.close(side)
	}
}

func (m *model) drawSide(area paint.Rect) block {
	t, r, inside := m.theme, m.list.selected, area.Inside()
	tabs, front := m.tabs()
	labels := make([]string, len(tabs))
	for i, tab := range tabs {
		labels[i] = t.Faint.Paint(tab.label())
		if i == front {
			labels[i] = (t.Accent + t.Strong).Paint(tab.label())
		}
	}
	about := slices.DeleteFunc([]string{r.agent, r.branch, m.abbreviate(r.dir)}, func(s string) bool { return s == "" })
	box := paint.Box{
		Title:    strings.Join(labels, t.Line.Paint(tabGap)),
		Subtitle: t.Strong.Paint(board.Plain(r.name)) + t.Faint.Paint(" · "+board.Plain(strings.Join(about, " · "))),
		Status:   m.status(r),
	}
	var content block
	switch side, inSide := find[sideMode](m); {
	case inSide:
		if m.top() == side {
			box.Ink = t.Accent
		}
		content = side.draw(m.owners[side], &box, inside.Width, inside.Height)
	case m.asked != nil:
		content = m.asked.draw(m, &box, inside.Width, inside.Height)
	case m.firstPage != nil:
		content = m.firstPage.draw(m, &box, inside.Width, inside.Height)
	default:
		content.lines = m.preview.draw(m, &box, inside.Width, inside.Height).lines
		box.Position = cmp.Or(m.previewHint(inside.Width-t.Width(box.Status)-paint.LabelMargins), box.Position)
	}
	if content.cursor != nil {
		content.cursor.X++
		content.cursor.Y++
	}
	return block{t.Frame(box, content.lines, area.Width, area.Height), content.cursor}
}

// previewHint says why the queue waits. Otherwise, given room, it says how to detach,
// since an attached terminal has nowhere to say that.
func (m *model) previewHint(room int) string {
	t, v := m.theme, m.selectedView()
	if queue := m.state.Queue(v.ID); len(queue) > 0 && queue[0].Waiting() {
		_, ink, note := describeMessage(t, m.state, queue[0], 1)
		if m.narrow() { // where the row has the state already
			return ink.Paint(t.Cut(note, m.layout.side.Width-paint.LabelMargins))
		}
		return ink.Paint(t.Cut("queue "+note, max(room, m.layout.side.Width*2/3)))
	}
	way := m.keys.first(scopeSession, "attach") + " attaches, " + m.keys.first(scopeAttached, "detach") + " detaches"
	if m.top() != nil || v.Session.Life != board.Live || t.Width(way) > room {
		return ""
	}
	return t.Faint.Paint(way)
}

// status spells out what a row has room only to abbreviate.
func (m *model) status(r *row) string {
	t := m.theme
	sign, ink := r.state.look(t)
	status := ink.Paint(sign + " " + r.words())
	if r.degraded {
		status += t.Alert.Paint(" " + signDegraded + " " + board.Plain(m.selectedView().Session.Status.Degraded))
	}
	if says := withoutOpening(r.says(), r.words()); says != "" {
		status += t.Faint.Paint(" · " + says)
	}
	return status
}

// sidePage is how far one page moves the side pane.
func (m *model) sidePage() int { return max(m.layout.side.Inside().Height/2, 1) }

// withoutOpening takes some whole words from the beginning of a text, if they are there.
func withoutOpening(text, words string) string {
	rest := strings.TrimPrefix(text, words)
	if trimmed := strings.TrimLeft(rest, ":, "); trimmed != rest || rest == "" {
		return trimmed
	}
	return text
}
