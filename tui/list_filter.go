package tui

import (
	"strings"

	"muster/board"
	"muster/tui/field"
)

// filter chooses rows by their id, name, summary, directory, branch, agent and
// reference, and by their state, phase or group.
type filter struct {
	board.Filter
	text string
	// archive is set when it asks for archived rows, which are otherwise never shown.
	archive bool
}

const archiveFilter = "state:" + string(board.GroupArchived)

func parseFilter(text string) filter {
	f := board.ParseFilter(text)
	return filter{f, strings.TrimSpace(text), f.Names(groupArchived.title())}
}

// reaches reports whether a row is among those that the filter chooses from.
func (f filter) reaches(r *row) bool { return r.group != groupArchived || f.archive }

func (f filter) passes(r *row) bool {
	if !f.reaches(r) || !f.Allows(string(r.state), r.group.title(), r.phase) {
		return false
	}
	if r.text == "" && f.text != "" {
		r.text = strings.ToLower(strings.Join([]string{r.on.qualify(r.id.String()), r.name, r.summary, r.on.abbreviate(r.dir), r.branch, r.agent, r.reference}, " "))
	}
	return f.Finds(r.text)
}

func (m *model) toggleArchiveFilter() {
	if m.list.filter.archive {
		m.list.setFilter(filter{})
	} else {
		m.list.setFilter(parseFilter(archiveFilter))
	}
}

func (m *model) toggleGrouping() {
	m.memory.ByRepository = !m.memory.ByRepository
	m.memory.rowVersion++
	m.onEach((*model).listAll)
}

// editFilter opens a prompt that filters as the person types. Cancelling it leads back to
// the row that was selected, and stays in the archive.
func (m *model) editFilter() {
	text, from, cleared := m.list.filter.text, m.list.selectedKey(), ""
	if strings.HasPrefix(strings.ToLower(text[strings.LastIndexByte(text, ' ')+1:]), "state:") {
		text += " " // what is typed next is a word of its own
	}
	if m.list.filter.archive {
		cleared = archiveFilter
	}
	apply := func(text string) { m.list.setFilter(parseFilter(text)) }
	m.open(&prompt{
		title: "Filter", placeholder: "name, summary, directory, agent, state:" + string(board.StateWorking),
		line: field.NewLine(text), typed: apply, accept: func(p *prompt) { m.close(p) },
		cancel: func() { apply(cleared); m.list.returnTo(from) },
	})
}

// back undoes the last thing that narrowed the board.
func (m *model) back() {
	if m.zoomed {
		m.zoomed = false
	} else if m.list.filter.text != "" {
		m.list.setFilter(filter{})
	}
}
