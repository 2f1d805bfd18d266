package tui

import (
	"slices"

	"muster/board"
)

// thisMachine is the name by which this one is chosen.
const thisMachine = "local"

func (m *model) label() string {
	if m.isFar() {
		return m.name
	}
	return thisMachine
}

// machineLabelled returns this one for a name that is no longer configured.
func (c *common) machineLabelled(label string) *model {
	return c.machines[max(slices.IndexFunc(c.machines, func(m *model) bool { return m.label() == label }), 0)]
}

// nextMachine goes round them all.
func (m *model) nextMachine() *model {
	return m.machines[(slices.Index(m.machines, m)+1)%len(m.machines)]
}

// onMachine ends a title with the name of the machine, if there are several.
func (m *model) onMachine() string {
	if len(m.machines) == 1 {
		return ""
	}
	return " on " + m.label()
}

// offerMachines gives a form the choice of a machine, ahead of one of its fields, if there is any. Self is
// the mode that the form is part of. From a choice on it belongs to that machine, with whose model moved is called.
func (f *form) offerMachines(m *model, self mode, before *formField, moved func(*model)) {
	if len(m.machines) == 1 || f.machine != nil {
		return
	}
	f.machine = choiceField("Machine", m.label())
	for _, each := range m.machines {
		f.machine.options = append(f.machine.options, each.label())
	}
	f.machine.advice = "← → where it runs"
	f.machine.edited = func(m *model) {
		m = m.machineLabelled(f.machine.chosen)
		m.owners[self] = m
		moved(m)
	}
	f.fields = slices.Insert(f.fields, slices.Index(f.fields, before), f.machine)
}

// chosenMachine returns the one that a form is set to.
func (f *form) chosenMachine(m *model) *model {
	if f.machine == nil {
		return m.local()
	}
	return m.machineLabelled(f.machine.chosen)
}

// likelyDir is where the board was opened and, on a far machine, the directory of the selected
// row, or the last that was used, or the home.
func (m *model) likelyDir() string {
	switch {
	case !m.isFar():
		return m.dir
	case m.selectedID() != nil:
		return board.Plain(m.abbreviate(m.list.selected.dir))
	case len(m.memory.Dirs) > 0:
		return m.memory.Dirs[0]
	}
	return "~"
}

// suggestDir is for a form that has turned to the machine.
func (m *model) suggestDir(e *formField) {
	e.set(m.likelyDir())
	e.placeholder = m.emptyDir()
}

// emptyDir says which directory it is if none is named.
func (m *model) emptyDir() string {
	if m.isFar() {
		return "your home on " + m.name
	}
	return "where the board was opened"
}
