package tui

import (
	"fmt"
	"slices"
	"strings"

	"muster/board"
	"muster/internal/textutil"
)

// draftToSeveral names the draft of a follow-up to the marked rows.
const draftToSeveral = "several"

// toggleMark marks or unmarks the selected row, and moves on past it and its steps.
func (m *model) toggleMark() {
	l := &m.list
	if l.selected == nil {
		return
	}
	r := l.owner(l.selected)
	if l.marked[r.key()] {
		delete(l.marked, r.key())
	} else {
		l.marked[r.key()] = true
	}
	l.move(1 + len(r.steps) - l.selected.step)
}

// markSection marks every row under the selected one's heading.
func (m *model) markSection() {
	for section := range m.list.shown.sections {
		if slices.Contains(section, m.list.selected) {
			for _, r := range section {
				m.list.marked[r.key().owner()] = true
			}
		}
	}
}

func (m *model) unmark() { clear(m.list.marked) }

// marksApply reports whether keys act on the marked rows, and not on the selected one.
func (m *model) marksApply() bool { return len(m.list.marked) > 0 && m.top() == nil }

// markedRows returns them in the list's order. Those that the filter hides are among them.
func (m *model) markedRows() (marked rows) {
	for _, r := range m.list.all {
		if m.list.marked[r.key()] {
			marked = append(marked, r)
		}
	}
	return marked
}

// batch is one command for each of several rows.
type batch struct {
	rows     rows
	commands []board.Command
	// costs has a line for each row that has something to lose.
	costs []string
}

// newBatch asks each for a row's command, with its machine, and its view or else its item.
func (m *model) newBatch(targets rows, each func(*model, *board.View, *board.Item) (command board.Command, stakes string)) batch {
	b := batch{rows: targets}
	for _, r := range targets {
		v, it := r.on.lookUp(r.id)
		command, stakes := each(r.on, v, it)
		b.commands = append(b.commands, command)
		if stakes != "" {
			b.costs = append(b.costs, r.on.nameOf(r.id)+": "+stakes)
		}
	}
	return b
}

// carryOut sends a batch, and says what it did with a format that takes the number
// of rows. Those that refuse stay marked. At the end, answered is called if it is set.
func (m *model) carryOut(b batch, did string, answered func(refused bool)) {
	all, left := textutil.Count(len(b.rows), "row"), len(b.rows)
	var refusals []string
	for i, r := range b.rows {
		delete(m.list.marked, r.key())
		r.on.send(b.commands[i], func(_ board.Result, err error) {
			left--
			if err != nil {
				m.list.marked[r.key()] = true
				refusals = append(refusals, err.Error())
			}
			if left == 0 && answered != nil {
				answered(len(refusals) > 0)
			}
			switch {
			case left > 0:
			case len(refusals) == 0:
				m.tell(did, all)
			default:
				some := fmt.Sprintf("%d of %s", len(b.rows)-len(refusals), all)
				m.complain(did+"; the rest stay selected: %s", some, strings.Join(slices.Compact(refusals), "; "))
			}
		})
	}
}

// confirmBatch carries out a batch, after asking if anything is at stake.
func (m *model) confirmBatch(b batch, question, did string) {
	carryOut := func() { m.carryOut(b, did, nil) }
	if len(b.costs) == 0 {
		carryOut()
		return
	}
	m.confirm(fmt.Sprintf(question, textutil.Count(len(b.rows), "row")), strings.Join(b.costs, "\n"), carryOut)
}

func (m *model) finishMarked() {
	b := m.newBatch(m.markedRows(), func(m *model, v *board.View, it *board.Item) (board.Command, string) {
		if it != nil {
			return board.Complete{Item: it.ID}, m.itemStakes(it)
		}
		return board.Done{View: v.ID}, ""
	})
	m.confirmBatch(b, "Mark %s done?", "marked %s done")
}

// archiveMarked brings the marked rows back instead, if all are archived.
func (m *model) archiveMarked() {
	marked := m.markedRows()
	if !slices.ContainsFunc(marked, func(r *row) bool { return r.group != groupArchived }) {
		m.unarchiveRows(marked)
		return
	}
	b := m.newBatch(marked, func(m *model, v *board.View, it *board.Item) (board.Command, string) {
		if it != nil {
			return board.ArchiveItem{Item: it.ID}, m.itemStakes(it)
		}
		return board.Archive{View: v.ID}, m.viewStakes(v)
	})
	m.confirmBatch(b, "Archive %s?", "archived %s")
}

func (m *model) unarchiveRows(archived rows) {
	b := m.newBatch(archived, func(m *model, v *board.View, it *board.Item) (board.Command, string) {
		if it != nil {
			return board.UnarchiveItem{Item: it.ID}, ""
		}
		return board.Unarchive{View: v.ID}, ""
	})
	m.carryOut(b, "brought back %s", nil)
}

// writeToMarked fixes its targets as the box opens, whatever is marked later.
func (m *model) writeToMarked() {
	targets := m.markedRows()
	names := make([]string, len(targets))
	for i, r := range targets {
		names[i] = board.Plain(r.name)
	}
	whom := board.Summarize(strings.Join(names, ", "))
	m = m.local() // which keeps the draft
	m.openMessageBox(&messageBox{
		about: draftToSeveral, title: "Follow-up to " + m.theme.Strong.Paint(textutil.Count(len(targets), "row")), placeholder: "What should they all do next?",
		effect: func() string { return whom },
		send: func(d draft) {
			b := m.newBatch(targets, func(m *model, v *board.View, it *board.Item) (board.Command, string) {
				if it != nil {
					return board.Say{Item: it.ID, Text: d.Text, Key: d.Key}, ""
				}
				return board.Send{View: v.ID, Text: d.Text, Key: d.Key + v.ID.String()}, ""
			})
			if slices.ContainsFunc(targets, func(r *row) bool { return r.on.isFar() }) {
				m.memory.beginTry(draftToSeveral, d)
			}
			m.carryOut(b, "queued for %s", func(refused bool) {
				if refused {
					m.restoreDraft(draftToSeveral, d)
				} else {
					m.memory.endTry(d.Key)
				}
			})
		},
	})
}
