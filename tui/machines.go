package tui

import (
	"strings"

	tea "charm.land/bubbletea/v2"

	"muster/board"
	"muster/coordinator/api"
	"muster/internal/home"
	"muster/internal/machines"
)

// add makes the model of a machine, which has no rows yet.
func (c *common) add(name string, machine machine, terminal terminal, memory memory) *model {
	m := &model{
		common: c, name: name, machine: machine, terminal: terminal, memory: memory, state: board.NewState(board.Changes{}),
		unfolded: map[board.ItemID]bool{}, children: map[rowID][]board.ViewID{}, shown: shownItems{before: map[board.ItemID]superseded{}}, absent: absent{stirred: true},
	}
	memory.recoverTries()
	c.machines = append(c.machines, m)
	return m
}

// addFar puts another machine on the board, which does not wait for it.
func (m *model) addFar(name string, machine machine, link link) *model {
	far := m.add(name, machine, nil, m.memory.of(name))
	far.terminal, far.offline = farTerminal{m.terminal, far}, errUnheard
	far.link = connection{link: link, status: machines.Status{State: machines.Connecting}, unsubscribe: func() {}}
	far.keepLink()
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

// abbreviate puts "~" for the home directory on the machine.
func (m *model) abbreviate(path string) string {
	if !m.isFar() {
		return home.Abbreviate(path)
	}
	if rest, ok := strings.CutPrefix(path+"/", m.link.userHome+"/"); ok && len(m.link.userHome) > 1 {
		return strings.TrimSuffix("~/"+rest, "/")
	}
	return path
}

// addressed is an outcome for the model of the machine whose command it ends.
type addressed struct {
	to      *model
	outcome outcome
}

// concerned returns the machine whose rows a message is about.
func (m *model) concerned(msg tea.Msg) *model {
	switch msg := msg.(type) {
	case addressed:
		return msg.to
	case api.Update, outcome:
		return m
	}
	return m.front()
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
func (t farTerminal) Page(_, _, diff string) error {
	setting, _ := t.of.local().machine.Pager(t.of.ctx, "/") // then the next choice holds
	return t.terminal.Page(setting, ".", diff)
}
