package tui

import (
	"cmp"
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"

	"muster/board"
	"muster/coordinator/api"
	"muster/internal/config"
	"muster/tui/field"
	"muster/tui/paint"
)

const (
	adopterWidth = 110
	adopterLines = 14
)

// adopter picks one of the conversations that were begun outside muster.
type adopter struct {
	on     *model
	search *field.Line
	all    []api.Conversation
	known  bool
	cursor int
}

func (m *model) openAdopter() {
	a := &adopter{on: m, search: field.NewLine("")}
	m.open(a)
	m.start(func() tea.Msg {
		all, err := m.machine.Adoptable(m.ctx, "")
		return outcome(func(m *model) {
			a.all, a.known = all, true
			if err != nil {
				m.complain("%v", err)
			}
		})
	})
}

func (a *adopter) turnToNextMachine(m *model) {
	m.close(a)
	m.nextMachine().openAdopter()
}

func (*adopter) scopes() []scope { return []scope{scopeAdopt} }

func (a *adopter) input(_ *model, msg tea.Msg) {
	a.search.Input(msg)
	a.cursor = 0
}

func (a *adopter) matches() []api.Conversation {
	wanted := board.ParseFilter(a.search.Value())
	return slices.DeleteFunc(slices.Clone(a.all), func(past api.Conversation) bool {
		return !wanted.Finds(strings.ToLower(past.Agent + " " + a.on.abbreviate(past.Dir) + " " + past.Title))
	})
}

func (a *adopter) move(by int) { a.cursor = clamp(a.cursor+by, 0, len(a.matches())-1) }

func (a *adopter) adopt(m *model) {
	matches := a.matches()
	if len(matches) == 0 {
		return
	}
	past := matches[a.cursor]
	m.close(a)
	m.startView(api.Start{Choice: config.Choice{Agent: past.Agent}, Dir: past.Dir, Adopt: past.Conversation, Topic: past.Title}, "adopted "+past.Title, func() {})
}

func (a *adopter) float(m *model, room paint.Rect) block {
	t, width := m.theme, floatWidth(adopterWidth, room)
	inner, matches := width-2, a.matches()
	search, column := a.search.Draw(t, "type to narrow them down", inner-4, true)
	lines := []string{t.Accent.Paint(" / ") + search, ""}
	height := clamp(min(len(a.all), adopterLines), 1, room.Height-2-len(lines))
	top := max(a.cursor-height+1, 0)
	for i, past := range matches[top:min(top+height, len(matches))] {
		about := t.Cut(board.Plain(past.Agent+" · "+a.on.abbreviate(past.Dir)), inner/3) + " · " + age(m.now.Sub(past.At))
		title := cmp.Or(board.Plain(past.Title), board.Plain(past.ID))
		lines = append(lines, m.pointAt(top+i == a.cursor, t.Spread(" "+title, t.Faint.Paint("  "+about+" "), inner-1)))
	}
	switch {
	case !a.known:
		lines = append(lines, t.Faint.Paint(" Looking…"))
	case len(matches) == 0:
		lines = append(lines, t.Faint.Paint(" No recent conversation is left to adopt."))
	}
	box := paint.Box{Title: t.Strong.Paint("Adopt a conversation" + m.onMachine()), Status: t.Faint.Paint("first quit any agent that has it open"), Ink: t.Accent}
	return block{t.Frame(box, lines, width, height+4), &tea.Position{X: column + 4, Y: 1}}
}
