package tui

import (
	"slices"
	"strings"

	"muster/board"
	"muster/internal/home"
	"muster/tui/field"
)

// filter chooses rows. Each of its words must occur in a row's id, name,
// summary, directory, branch, agent or reference, and one of its states must
// begin the row's state, phase or group.
type filter struct {
	text   string
	words  []string
	states []string
	// archive is set when the states ask for archived rows, which are
	// otherwise never shown.
	archive bool
}

func parseFilter(text string) filter {
	f := filter{text: strings.TrimSpace(text)}
	for word := range strings.FieldsSeq(strings.ToLower(text)) {
		if states, ok := strings.CutPrefix(word, "state:"); ok {
			f.states = append(f.states, strings.FieldsFunc(states, func(r rune) bool { return r == ',' })...)
		} else {
			f.words = append(f.words, word)
		}
	}
	f.archive = f.names(groupArchived.title())
	return f
}

func (f filter) names(state string) bool {
	return slices.ContainsFunc(f.states, func(prefix string) bool { return strings.HasPrefix(state, prefix) })
}

// reaches reports whether a row is among those that the filter chooses from.
func (f filter) reaches(r *row) bool { return r.group != groupArchived || f.archive }

func (f filter) passes(r *row) bool {
	if !f.reaches(r) || len(f.states) > 0 && !f.names(string(r.state)) && !f.names(r.group.title()) && !f.names(r.phase) {
		return false
	}
	if r.text == "" && len(f.words) > 0 {
		r.text = strings.ToLower(strings.Join([]string{r.id.String(), r.name, r.summary, home.Abbreviate(r.dir), r.branch, r.agent, r.reference}, " "))
	}
	return hasAll(r.text, f.words)
}

func hasAll(text string, words []string) bool {
	return !slices.ContainsFunc(words, func(word string) bool { return !strings.Contains(text, word) })
}

func (m *model) toggleArchiveFilter() {
	if m.list.filter.archive {
		m.list.setFilter(filter{})
	} else {
		m.list.setFilter(parseFilter("state:" + groupArchived.title()))
	}
}

func (m *model) toggleGrouping() {
	m.memory.ByRepository = !m.memory.ByRepository
	m.memory.revision++
	m.listAll()
}

// editFilter opens a prompt that filters as the person types.
func (m *model) editFilter() {
	apply := func(text string) { m.list.setFilter(parseFilter(text)) }
	m.open(&prompt{
		title: "Filter", placeholder: "name, summary, directory, agent, state:" + string(board.StateWorking),
		line: field.NewLine(m.list.filter.text), typed: apply, accept: func(p *prompt) { m.close(p) }, cancel: func() { apply("") },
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
