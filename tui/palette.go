package tui

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"

	"muster/board"
	"muster/tui/field"
	"muster/tui/paint"
)

const (
	paletteWidth, paletteLines = 84, 14
	paletteNameWidth           = 16
)

// palette finds an action of the key table by its name or its description, and runs it.
type palette struct {
	search *field.Line
	all    []listedAction
	cursor int
	// row was selected when it opened, and over had the keyboard.
	row  *row
	over mode
	// dialog is the one that the row had open.
	dialog *asked
}

// scopeTabs are the tabs whose actions the palette can lead to.
var scopeTabs = map[scope]tabName{scopeQueue: tabQueue, scopeDiff: tabDiff}

func (m *model) openPalette() {
	elsewhere := []scope{scopeSession, scopeView, scopeItem, scopeQueue, scopeDiff}
	onBoard := slices.Contains(m.scopes(), scopeBoard)
	all := slices.DeleteFunc(m.offered(), func(o listedAction) bool {
		return o.name == paletteName || !o.near && (!onBoard || !slices.Contains(elsewhere, o.scope))
	})
	m.open(&palette{search: field.NewLine(""), all: all, row: m.list.selected, over: m.top(), dialog: m.ofSelection().asked})
}

// paletteName is that of the bindings which open it.
const paletteName = "find action"

func (*palette) scopes() []scope { return []scope{scopePalette} }

func (p *palette) input(_ *model, msg tea.Msg) {
	before := p.search.Value()
	if p.search.Input(msg); p.search.Value() != before {
		p.cursor = 0
	}
}

// matches has the actions of this place first, and of those the ones whose name fits best.
// Until something is typed, it has only those that apply.
func (p *palette) matches() []listedAction {
	typed := strings.ToLower(board.Plain(p.search.Value()))
	wanted, spaced := board.ParseFilter(typed), strings.NewReplacer("_", " ", "-", " ").Replace
	found := slices.DeleteFunc(slices.Clone(p.all), func(o listedAction) bool { return !wanted.Finds(o.words()) || typed == "" && !o.applies })
	fit := func(o listedAction) (misfit int) {
		name, label, text := spaced(o.name), spaced(o.label), spaced(typed)
		tests := []bool{name == text || label == text, strings.HasPrefix(name, text) || strings.HasPrefix(label, text), wanted.Finds(o.name), wanted.Finds(strings.ToLower(o.help)), true}
		if misfit = slices.Index(tests, true); !o.near && misfit > 0 {
			misfit += len(tests)
		}
		return misfit
	}
	slices.SortStableFunc(found, func(a, b listedAction) int { return cmp.Compare(fit(a), fit(b)) })
	return found
}

func (p *palette) move(by int) { p.cursor = clamp(p.cursor+by, 0, len(p.matches())-1) }

// run does what the action's key would have done where the palette was opened.
func (p *palette) run(m *model) {
	matches := p.matches()
	if len(matches) == 0 {
		return
	}
	o := matches[p.cursor]
	m.close(p)
	m = m.front()
	tab, inTab := scopeTabs[o.scope]
	switch {
	case m.top() != p.over || o.actsOnOneRow() && !p.sameRow(m):
		m.open(&refusal{"The row has changed since you opened the palette, so nothing was done."})
	case slices.Contains(m.scopes(), o.scope):
		m.runBinding(o.binding, o.name)
	case inTab && m.hasTab(tab):
		m.showTabNamed(tab)
		m.tell("this is the %s tab; here, %s is for %s", tab, cmp.Or(strings.Join(o.keys, " or "), "the palette"), o.name)
	default:
		m.open(&refusal{fmt.Sprintf("%q is for %s, and does not apply to what is selected.", o.name, lowerFirst(o.scope.title))})
	}
}

// sameRow reports whether the selected row is the one that the person saw, and asks nothing new of them.
func (p *palette) sameRow(m *model) bool {
	was, now := p.row, m.list.selected
	if was == nil || now == nil {
		return was == now
	}
	return was.key() == now.key() && m.ofSelection().asked == p.dialog && (now.group != groupNeedsYou || was.since.Equal(now.since) && was.summary == now.summary)
}

func (m *model) hasTab(name tabName) bool {
	tabs, _ := m.ofSelection().tabs()
	return slices.ContainsFunc(tabs, func(t tab) bool { return t.name == name })
}

func lowerFirst(title string) string { return strings.ToLower(title[:1]) + title[1:] }

func (p *palette) float(m *model, room paint.Rect) block {
	t, width := m.theme, floatWidth(paletteWidth, room)
	inner, matches := width-2, p.matches()
	search, column := p.search.Draw(t, "type what you want to do", inner-4, true)
	lines := []string{t.Accent.Paint(" : ") + search, ""}
	height := clamp(paletteLines, 1, room.Height-2-len(lines))
	top := max(p.cursor-height+1, 0)
	for i, o := range matches[top:min(top+height, len(matches))] {
		name, help, keys := t.Strong, paint.Ink(""), t.Accent.Paint(firstKey(o.free))
		if !o.applies {
			name, help = t.Faint, t.Faint
		}
		if !o.near {
			keys = t.Faint.Paint(t.Cut(lowerFirst(o.scope.title), inner/4))
		}
		line := " " + name.Paint(t.Fit(o.label, min(paletteNameWidth, inner/3))) + " " + help.Paint(o.help)
		lines = append(lines, m.pointAt(top+i == p.cursor, t.Spread(line, " "+keys+" ", inner-1)))
	}
	box := paint.Box{Title: t.Strong.Paint("Actions"), Ink: t.Accent}
	if p.row != nil {
		box.Subtitle = t.Faint.Paint(board.Plain(p.row.name))
	}
	if len(matches) == 0 {
		lines = append(lines, t.Faint.Paint(" No action has those words."))
	} else {
		box.Position = t.Faint.Paint(fmt.Sprintf("%d of %d", p.cursor+1, len(matches)))
	}
	return block{t.Frame(box, lines, width, height+4), &tea.Position{X: column + 4, Y: 1}}
}

func paletteKeys() keyTable {
	move := func(by int) func(*model) { return in(func(p *palette, _ *model) { p.move(by) }) }
	return within(scopePalette,
		bind("enter", "run", "do it", in((*palette).run)).inFooter(1, nil),
		bind("down ctrl+n tab", "next", "next action", move(1)).inFooter(2, nil),
		bind("up ctrl+p shift+tab", "previous", "previous action", move(-1)).inFooter(3, nil),
		bind("esc ctrl+c", "close", "close", (*model).closeTop).inFooter(4, nil).leaves(),
	)
}
