package tui

import (
	"fmt"
	"slices"
	"strings"

	"muster/board"
	"muster/internal/human"
)

// draftToSeveral names the draft of a follow-up to the marked rows.
const draftToSeveral = "several"

func (m *model) toggleMark() {
	l := &m.list
	if l.selected == nil {
		return
	}
	r := l.owner(l.selected)
	if l.marked[r.id] {
		delete(l.marked, r.id)
	} else {
		l.marked[r.id] = true
	}
	l.move(1 + len(r.steps) - l.selected.step)
}

// markSection marks every row under the selected one's heading.
func (m *model) markSection() {
	for section := range m.list.shown.sections {
		if slices.Contains(section, m.list.selected) {
			for _, r := range section {
				m.list.marked[ownerOf(r.id)] = true
			}
		}
	}
}

func (m *model) unmark() { clear(m.list.marked) }

// batch is one command for each of several rows.
type batch struct {
	ids      []rowID
	commands []board.Command
	// costs has a line for each row that has something to lose.
	costs []string
}

// batchOfMarked gives each marked row a command. Those that the filter hides are among them.
func (m *model) batchOfMarked(each func(*board.View, *board.Item) (command board.Command, stakes string)) (b batch) {
	for _, r := range m.list.all {
		if m.list.marked[r.id] {
			command, stakes := each(m.lookUp(r.id))
			if b.ids, b.commands = append(b.ids, r.id), append(b.commands, command); stakes != "" {
				b.costs = append(b.costs, m.nameOf(r.id)+": "+stakes)
			}
		}
	}
	return b
}

// carryOut sends a batch. The rows that refuse stay marked, and failed is then called.
func (m *model) carryOut(b batch, did string, failed func()) {
	left, refusals := len(b.ids), []string(nil)
	for i, id := range b.ids {
		delete(m.list.marked, id)
		m.ask(func() (board.Result, error) { return m.world.Do(m.ctx, b.commands[i]) }, func(_ board.Result, err error) {
			if left--; err != nil {
				m.list.marked[id], refusals = true, append(refusals, err.Error())
			}
			switch {
			case left > 0:
			case len(refusals) == 0:
				m.tell("%s %s", did, human.Count(len(b.ids), "row"))
			default:
				failed()
				m.complain("%s %d of %d; the rest stay selected: %s", did, len(b.ids)-len(refusals), len(b.ids), strings.Join(slices.Compact(refusals), "; "))
			}
		})
	}
}

// confirmBatch carries out a batch, after asking if anything is at stake.
func (m *model) confirmBatch(b batch, question, did string) {
	carryOut := func() { m.carryOut(b, did, func() {}) }
	if len(b.costs) == 0 {
		carryOut()
		return
	}
	m.confirm(fmt.Sprintf(question, human.Count(len(b.ids), "row")), strings.Join(b.costs, "\n"), carryOut)
}

func (m *model) finishMarked() {
	m.confirmBatch(m.batchOfMarked(func(v *board.View, it *board.Item) (board.Command, string) {
		if it != nil {
			return board.Complete{Item: it.ID}, m.itemStakes(it)
		}
		return board.Done{View: v.ID}, ""
	}), "Mark %s done?", "marked done")
}

// archiveMarked brings the marked rows back instead, if all are archived.
func (m *model) archiveMarked() {
	restores := true
	for id := range m.list.marked {
		v, it := m.lookUp(id)
		restores = restores && (v != nil && v.Archived || it != nil && it.Archived)
	}
	if restores {
		m.confirmBatch(m.batchOfMarked(func(v *board.View, it *board.Item) (board.Command, string) {
			if it != nil {
				return board.UnarchiveItem{Item: it.ID}, ""
			}
			return board.Unarchive{View: v.ID}, ""
		}), "", "brought back")
		return
	}
	m.confirmBatch(m.batchOfMarked(func(v *board.View, it *board.Item) (board.Command, string) {
		if it != nil {
			return board.ArchiveItem{Item: it.ID}, m.itemStakes(it)
		}
		return board.Archive{View: v.ID}, m.viewStakes(v)
	}), "Archive %s?", "archived")
}

func (m *model) writeToMarked() {
	var names []string
	for _, r := range m.list.all {
		if m.list.marked[r.id] {
			names = append(names, board.Plain(r.name))
		}
	}
	whom := board.Summarize(strings.Join(names, ", "))
	m.openMessageBox(&messageBox{
		about: draftToSeveral, title: "Follow-up to " + m.theme.Strong.Paint(human.Count(len(names), "row")), placeholder: "What should they all do next?",
		effect: func() string { return whom },
		send: func(d draft) {
			b := m.batchOfMarked(func(v *board.View, it *board.Item) (board.Command, string) {
				if it != nil {
					return board.Say{Item: it.ID, Text: d.Text}, ""
				}
				return board.Send{View: v.ID, Text: d.Text, Key: d.Key + v.ID.String()}, ""
			})
			m.carryOut(b, "queued for", func() { m.restoreDraft(draftToSeveral, d) })
		},
	})
}
