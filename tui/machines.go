package tui

import (
	tea "charm.land/bubbletea/v2"

	"muster/board"
	"muster/internal/home"
)

// add makes the model of a machine, which has no rows yet.
func (c *common) add(name string, machine machine, terminal terminal, memory memory) *model {
	m := &model{
		common: c, name: name, machine: machine, terminal: terminal, memory: memory, state: board.NewState(board.Changes{}),
		unfolded: map[board.ItemID]bool{}, shown: shownItems{before: map[board.ItemID]superseded{}},
	}
	c.machines = append(c.machines, m)
	return m
}

// addFar puts another machine on the board.
func (m *model) addFar(name string, machine machine) *model {
	far := m.add(name, machine, nil, m.memory.of(name))
	far.terminal = farTerminal{m.terminal, far}
	return far
}

func (c *common) local() *model { return c.machines[0] }
func (m *model) isFar() bool    { return m.name != "" }

func (c *common) onEach(do func(*model)) {
	for _, m := range c.machines {
		do(m)
	}
}

// ofSelection returns the machine of the selected row, or else this one.
func (c *common) ofSelection() *model {
	if c.list.selected == nil {
		return c.local()
	}
	return c.list.selected.on
}

// front returns the machine that keys are for.
func (m *model) front() *model {
	if top := m.top(); top != nil {
		return m.owners[top]
	}
	return m.ofSelection()
}

// qualify puts a far machine's name before an id or a name of its own.
func (m *model) qualify(name string) string {
	if m.isFar() {
		return m.name + "/" + name
	}
	return name
}

// abbreviate knows only this machine's home directory.
func (m *model) abbreviate(path string) string {
	if m.isFar() {
		return path
	}
	return home.Abbreviate(path)
}

// addressed is an outcome for the model of the machine whose command it ends.
type addressed struct {
	to      *model
	outcome outcome
}

// address may be called from a command.
func (m *model) address(msg tea.Msg) tea.Msg {
	if o, ok := msg.(outcome); ok {
		return addressed{m, o}
	}
	return msg
}

// farTerminal is the terminal as a far machine's rows have it.
type farTerminal struct {
	terminal
	of *model
}

func (t farTerminal) Send(msg tea.Msg) { t.terminal.Send(t.of.address(msg)) }

// Page leaves the choice of the pager, and of its directory, to this side.
func (t farTerminal) Page(_, _, diff string) error { return t.terminal.Page("", ".", diff) }
