package tui

import (
	"slices"

	tea "charm.land/bubbletea/v2"
)

// The board starts without the archive, and reads it when the filter first asks for it.
// From then on, the subscription keeps those rows up to date like any others.

// archiveRead is the reading of the archive for one snapshot. The next snapshot needs another.
type archiveRead struct{ done bool }

func (m *model) readArchive() {
	if !m.list.filter.archive || m.archive != nil || m.offline != nil {
		return
	}
	read := &archiveRead{}
	m.archive = read
	m.start(func() tea.Msg {
		rows, err := m.machine.Archive(m.ctx)
		return outcome(func(m *model) {
			switch {
			case m.archive != read:
			case err != nil:
				m.archive = nil
				m.list.setFilter(filter{})
				m.complain("cannot read the archive: %v", err)
			default:
				read.done = true
				m.state.Recall(rows)
				m.listAll()
			}
		})
	})
}

// readingArchive reports whether the list may still lack rows that the filter asks for.
func (m *model) readingArchive() bool {
	return m.list.filter.archive && slices.ContainsFunc(m.machines, func(m *model) bool {
		return m.archive == nil && (m.offline == nil || !m.isFar()) || m.archive != nil && !m.archive.done
	})
}
