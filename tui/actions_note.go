package tui

import "muster/board"

// onPendingStep reports whether the selected row is an Action that is yet to start.
func (m *model) onPendingStep() bool {
	step, ok := m.selectedID().(stepID)
	return ok && step.action != "" && m.selectedItem().Action(step.action).Status == board.ActionPending
}

func (m *model) takesNote() bool {
	return m.onPendingStep() && m.selectedItem().TakesNote(m.selectedID().(stepID).action) == nil
}

func (m *model) addNote(step stepID) {
	it, about := m.state.Item(step.item), step.String()
	if err := it.TakesNote(step.action); err != nil {
		m.complain("%v", err)
		return
	}
	m.openMessageBox(&messageBox{
		about: about, title: "Note for " + m.theme.Strong.Paint(board.Plain(about)), quote: it.Action(step.action).Objective,
		placeholder: "What should its agent know?", effect: func() string { return "goes into its brief" },
		send: func(d draft) {
			m.submit(about, d, board.Note{Item: step.item, Action: step.action, Text: d.Text}, "noted for "+about)
		},
	})
}
